import { clamp } from '../../../engine/math/scalar.js';
import { cosDegrees } from '../../../engine/math/trig.js';
import { faceNormals, sumAtVertices } from '../../geometry/normals.js';
import type { CliffStyle } from '../style/style.js';
import { CEILING, type Chart, type Charted, FLOOR, fitChart, NO_CHART, type PatchSums } from './chart.js';
import { type Ground, lengthOf, NEXT_CORNER, normalizeAll, smoothDirections } from './ground.js';
import { CLIFF_EDGE } from './pick.js';
import { relaxCharts, type Slide } from './relax.js';

/**
 * The cliffs of some ground, flattened. Patches are sets of vertices, and each covers every triangle that touches one
 * of them. So a patch is a cell wider than its steep faces, and neighbours overlap by a triangle.
 */
export interface Patches extends Charted {
  readonly slide: Slide;
}

const [EAST, WEST, SOUTH, NORTH, UP, DOWN] = [0, 1, 2, 3, 4, 5];
const LYING_COSINE = cosDegrees(33);
/** A vertex keeps the label of its surroundings only while it really faces within this angle of it. */
const TRUE_LABEL_COSINE = cosDegrees(47);
/** A small patch joins a neighbour that faces within this angle of it. */
const MERGE_COSINE = cosDegrees(28);
const SMALL_PATCH_VERTICES = 24;

type Sizes = Pick<CliffStyle, 'depth' | 'tileSize'>;

function passesToSpread(metres: number, spacing: number, least: number, most: number): number {
  return clamp(Math.round((metres * metres) / (spacing * spacing)), least, most);
}

function labelPasses({ tileSize }: Sizes, spacing: number): number {
  return passesToSpread(tileSize / 8, spacing, 1, 12);
}

/** How many times the normals that relief is raised along are smoothed. */
export function normalPasses({ depth }: Sizes, spacing: number): number {
  return passesToSpread(1.5 * depth, spacing, 1, 8);
}

/** How many edges beyond a block can affect what is built in it. */
export function patchMargin(sizes: Sizes, spacing: number): number {
  return Math.max(labelPasses(sizes, spacing), normalPasses(sizes, spacing)) + 3;
}

function labelOf(x: number, y: number, z: number): number {
  if (Math.abs(y) > LYING_COSINE) return y > 0 ? UP : DOWN;
  if (Math.abs(x) > Math.abs(z)) return x > 0 ? EAST : WEST;
  return z > 0 ? SOUTH : NORTH;
}

function isTrueTo(label: number, x: number, y: number, z: number): boolean {
  const toward = [x, -x, z, -z, y, -y][label];
  if (label >= UP) return toward > TRUE_LABEL_COSINE;
  return toward > TRUE_LABEL_COSINE * lengthOf(x, 0, z);
}

function labelVertices(faces: Uint32Array, normals: Float64Array, passes: number): Int8Array {
  const trends = smoothDirections(faces, normals, passes);
  const labels = new Int8Array(normals.length / 3).fill(NO_CHART);
  for (const vertex of faces) {
    if (labels[vertex] !== NO_CHART) continue;
    const at = 3 * vertex;
    const [x, y, z] = [normals[at], normals[at + 1], normals[at + 2]];
    const label = labelOf(trends[at], trends[at + 1], trends[at + 2]);
    labels[vertex] = isTrueTo(label, x, y, z) ? label : labelOf(x, y, z);
  }
  return labels;
}

function eachEdgeInBlock(faces: Uint32Array, blocks: Int32Array, visit: (from: number, to: number) => void): void {
  for (let first = 0; first < faces.length; first += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const from = faces[first + corner];
      const to = faces[first + NEXT_CORNER[corner]];
      if (blocks[from] === blocks[to]) visit(from, to);
    }
  }
}

/** For each vertex, the first vertex of the connected patch with its label. */
function connect(faces: Uint32Array, blocks: Int32Array, labels: Int8Array): Int32Array {
  const parents = new Int32Array(labels.length).map((_, vertex) => vertex);
  const rootOf = (start: number) => {
    let vertex = start;
    while (parents[vertex] !== vertex) {
      parents[vertex] = parents[parents[vertex]];
      vertex = parents[vertex];
    }
    return vertex;
  };
  eachEdgeInBlock(faces, blocks, (from, to) => {
    if (labels[from] !== labels[to]) return;
    const [a, b] = [rootOf(from), rootOf(to)];
    parents[Math.max(a, b)] = Math.min(a, b);
  });
  return parents.map((_, vertex) => (labels[vertex] === NO_CHART ? NO_CHART : rootOf(vertex)));
}

function sumPatches(patchOf: Int32Array, normals: Float64Array): Map<number, PatchSums> {
  const patches = new Map<number, PatchSums>();
  patchOf.forEach((patch, vertex) => {
    if (patch === NO_CHART) return;
    const sums = patches.get(patch) ?? { count: 0, x: 0, y: 0, z: 0, steepness: 0 };
    patches.set(patch, sums);
    sums.count++;
    sums.x += normals[3 * vertex];
    sums.y += normals[3 * vertex + 1];
    sums.z += normals[3 * vertex + 2];
    sums.steepness += lengthOf(normals[3 * vertex], 0, normals[3 * vertex + 2]);
  });
  return patches;
}

function likeness(a: PatchSums, b: PatchSums): number {
  return (a.x * b.x + a.y * b.y + a.z * b.z) / (lengthOf(a.x, a.y, a.z) * lengthOf(b.x, b.y, b.z));
}

/** Joins each small patch to the larger neighbour that faces most nearly its way, unless that one moves too. */
function mergeSmall(faces: Uint32Array, blocks: Int32Array, patchOf: Int32Array, normals: Float64Array): Int32Array {
  const patches = sumPatches(patchOf, normals);
  const hosts = new Map<number, { host: number; cosine: number }>();
  const offer = (guest: number, host: number) => {
    const [small, large] = [patches.get(guest), patches.get(host)] as PatchSums[];
    if (small.count >= SMALL_PATCH_VERTICES || large.count <= small.count) return;
    const cosine = likeness(small, large);
    if (cosine > (hosts.get(guest)?.cosine ?? MERGE_COSINE)) hosts.set(guest, { host, cosine });
  };
  eachEdgeInBlock(faces, blocks, (from, to) => {
    if (patchOf[from] === patchOf[to]) return;
    offer(patchOf[from], patchOf[to]);
    offer(patchOf[to], patchOf[from]);
  });
  return patchOf.map((patch) => {
    const host = hosts.get(patch)?.host;
    return host === undefined || hosts.has(host) ? patch : host;
  });
}

function pickedFaces(indices: Uint32Array, cliffness: Float32Array): Uint32Array {
  const picked = new Uint32Array(indices.length);
  let count = 0;
  for (let face = 0; face < cliffness.length; face++) {
    if (cliffness[face] < CLIFF_EDGE) continue;
    for (let corner = 0; corner < 3; corner++) picked[count++] = indices[3 * face + corner];
  }
  return picked.subarray(0, count);
}

/**
 * Splits the picked faces into connected patches by the way that they face, and flattens each. `slabs` are each sized
 * to the ground under them, so their charts are not relaxed, and they share one vertical scale so that ledges run on.
 */
export function findPatches(ground: Ground, cliffness: Float32Array, sizes: Sizes, slabs: boolean): Patches {
  const { positions, blocks, spacing } = ground;
  const faces = pickedFaces(ground.indices, cliffness);
  const normals = normalizeAll(sumAtVertices(faces, faceNormals({ positions, indices: faces }), blocks.length));
  const labels = labelVertices(faces, normals, labelPasses(sizes, spacing));
  const patchOf = mergeSmall(faces, blocks, connect(faces, blocks, labels), normals);

  const charts: Chart[] = [];
  const chartIndices = new Map<string, number>();
  const chartOfPatch = new Map<number, number>();
  for (const [patch, sums] of sumPatches(patchOf, normals)) {
    const chart = labels[patch] < UP ? fitChart(sums, slabs) : [FLOOR, CEILING][labels[patch] - UP];
    const name = `${chart.along} ${chart.down}`;
    if (!chartIndices.has(name)) chartIndices.set(name, charts.push(chart) - 1);
    chartOfPatch.set(patch, chartIndices.get(name) as number);
  }
  const charted = {
    indices: ground.indices,
    charts,
    chartOf: patchOf.map((patch) => chartOfPatch.get(patch) ?? NO_CHART),
  };
  return { ...charted, slide: slabs ? () => 0 : relaxCharts(ground, charted) };
}
