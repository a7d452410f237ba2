// Makes the levels of detail of a model's part, with meshoptimizer.
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { MeshLevel } from '../../geometry/levels.js';
import type { MeshData } from '../../geometry/mesh.js';
import { type Deformation, JOINTS_PER_VERTEX } from './deformation.js';

export interface SimplifyJob {
  readonly mesh: MeshData;
  readonly deformation?: Pick<Deformation, 'fileVertices' | 'influences' | 'targets'>;
}

const MOST_LEVELS = 5;
const COARSEST_TRIANGLES = 48;
/** Each level aims at this share of the last one's triangles, and is kept only under `WORTHWHILE_SHARE`. */
const LEVEL_SHARE = 0.3;
const WORTHWHILE_SHARE = 0.7;
/** Surface that is lost beyond this share counts as a square hole, or fences and twigs would thin out with distance. */
const SPARE_AREA = 0.1;
/** The simplifier's error is a mean round each vertex, and the worst place is about this many times as far off. */
const WORST_OVER_MEAN = 2;

/** A change of 1 in an attribute counts as straying by this many times the width of the triangles that it crosses. */
const WEIGHTS = { normals: 0.5, uvs: 4, uvs2: 4, colors: 1, motion: 1 } as const;
const MOTION_WIDTH = 4;
/** meshoptimizer's mark for a seam that it must keep. */
const PROTECTED = 2;

/** Ever coarser triangles over the same vertices. Open edges are kept, so that leaves stay whole and parts still meet. */
export async function simplify({ mesh, deformation }: SimplifyJob): Promise<MeshLevel[]> {
  await MeshoptSimplifier.ready;
  const { positions } = mesh;
  const { values, weights } = interleave({ ...mesh, motion: deformation && motionOf(mesh, deformation) });
  const scale = MeshoptSimplifier.getScale(positions, 3);
  const area = areaOf(positions, mesh.indices);
  const seams = textureSeams(mesh);
  const levels: MeshLevel[] = [];
  let { indices } = mesh;
  let strayedInAll = 0;
  while (levels.length < MOST_LEVELS && indices.length * LEVEL_SHARE >= 3 * COARSEST_TRIANGLES) {
    const [coarser, strayed] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      positions,
      3,
      values,
      weights.length,
      weights,
      seams,
      3 * Math.floor((indices.length * LEVEL_SHARE) / 3),
      1,
      // Without Permissive, the seams of flat shading lock every vertex.
      ['LockBorder', 'Permissive', 'ErrorClamped'],
    );
    if (coarser.length === 0 || coarser.length > WORTHWHILE_SHARE * indices.length) break;
    indices = coarser;
    strayedInAll += WORST_OVER_MEAN * strayed * scale;
    const hole = Math.sqrt(Math.max(0, (1 - SPARE_AREA) * area - areaOf(positions, indices)));
    levels.push({ indices, error: Math.max(strayedInAll, hole, levels.at(-1)?.error ?? 0) });
  }
  return levels;
}

/** Marks the vertices at which a texture is cut, where it would tear. */
function textureSeams({ positions, uvs, uvs2 }: MeshData): Uint8Array {
  const first = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const seams = new Uint8Array(first.length);
  for (const set of [uvs, uvs2].filter((given) => given !== undefined)) {
    for (const [vertex, other] of first.entries()) {
      if (set[2 * vertex] !== set[2 * other] || set[2 * vertex + 1] !== set[2 * other + 1]) seams[vertex] = PROTECTED;
    }
  }
  return seams;
}

function interleave(mesh: MeshData & { readonly motion?: Float32Array }): { values: Float32Array; weights: number[] } {
  const count = mesh.positions.length / 3;
  const given = Object.entries(WEIGHTS).flatMap(([name, weight]) => {
    const array = mesh[name as keyof typeof WEIGHTS];
    return array ? { array, weight, width: array.length / count } : [];
  });
  const weights = given.flatMap(({ weight, width }) => Array<number>(width).fill(weight));
  const values = new Float32Array(count * weights.length);
  for (let vertex = 0, to = 0; vertex < count; vertex++) {
    for (const { array, width } of given)
      for (let part = 0; part < width; part++) values[to++] = array[vertex * width + part];
  }
  return { values, weights };
}

/** Numbers that differ between vertices which move differently, so that a straight limb keeps its elbow. */
function motionOf(
  mesh: MeshData,
  { fileVertices, influences, targets }: NonNullable<SimplifyJob['deformation']>,
): Float32Array {
  const count = mesh.positions.length / 3;
  const motion = new Float32Array(MOTION_WIDTH * count);
  const morphing = new Float32Array(count);
  let mostMorphing = 0;
  for (let vertex = 0; vertex < count; vertex++) {
    const own = fileVertices?.[vertex] ?? vertex;
    for (const { joints, weights } of influences) {
      for (let at = JOINTS_PER_VERTEX * own; at < JOINTS_PER_VERTEX * (own + 1); at++) {
        // Each joint stands for a point of its own, on a curve that never repeats.
        for (let part = 0; part < 3; part++) {
          motion[MOTION_WIDTH * vertex + part] += weights[at] * Math.sin(joints[at] * Math.sqrt(2 + 3 * part) + part);
        }
      }
    }
    for (const { positions: moves } of targets) {
      if (moves) morphing[vertex] += Math.hypot(moves[3 * own], moves[3 * own + 1], moves[3 * own + 2]);
    }
    mostMorphing = Math.max(mostMorphing, morphing[vertex]);
  }
  for (let vertex = 0; vertex < count; vertex++)
    motion[MOTION_WIDTH * vertex + 3] = morphing[vertex] / (mostMorphing || 1);
  return motion;
}

function areaOf(positions: Float32Array, indices: Uint32Array): number {
  let area = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const edge = (corner: number, axis: number): number =>
      positions[3 * indices[at + corner] + axis] - positions[3 * indices[at] + axis];
    const across = (a: number, b: number): number => edge(1, a) * edge(2, b) - edge(1, b) * edge(2, a);
    area += Math.sqrt(across(1, 2) ** 2 + across(2, 0) ** 2 + across(0, 1) ** 2) / 2;
  }
  return area;
}
