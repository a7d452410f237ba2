// Boulders in a river's bed and along its edges. Steep water has most, and foams round them.
import { hash, hashUnit, seededRandom } from '../../../engine/math/hash.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { dot, unit } from '../../cliffs/stack/vector.js';
import type { InstanceShape } from '../../geometry/instances.js';
import type { MeshData } from '../../geometry/mesh.js';
import { vertexNormals } from '../../geometry/normals.js';
import { sphereMesh } from '../../geometry/shapes.js';
import { extentOf } from '../../terrain/height-field.js';
import { holds, intersectionOf } from '../../terrain/regions.js';
import { featureMapOf } from '../../terrain/shaping/feature-map.js';
import { POINT } from '../../terrain/shaping/shaping.js';
import { spacingOf } from '../grid.js';
import type { ChunkBuild } from './layer.js';

export const STONE_SHAPES = 6;
/** How many planes cut a stone, how far from its middle they are, how often its edges are sharpened, and its meshes' segments. */
const CUTS = {
  worn: { facets: 12, distances: [0.55, 0.9], sharpness: 3, scale: 1, segments: [20, 10, 6] },
  broken: { facets: 16, distances: [0.42, 0.72], sharpness: 6, scale: 1.45, segments: [40, 16, 8] },
} as const;
const ERRORS = [0, 0.04, 0.1];
/** Stones for each metre of a level river and of a steep one, and the slopes between them. */
const DENSITY = { level: 0.2, steep: 1.4, slopes: [0.002, 0.1] } as const;
/** Their lengths in metres. Few are large. */
const METRES = { least: 0.5, most: 1.9, mostOnSteep: 2.8 };
/** A chunk leaves out those that are shorter than this share of its spacing. */
const LEAST_SPACINGS = 0.22;
/** They lie up to this many metres beyond the water's edge, and this share of them lie in midstream. */
const BANK_METRES = 1.3;
const MIDSTREAM_SHARE = 0.35;

/** A ball 1 m long that planes have cut, with its edges rounded. */
function stoneMesh(seed: number, cut: keyof typeof CUTS, level: number): MeshData {
  const { facets, distances, sharpness, scale, segments } = CUTS[cut];
  const random = seededRandom(seed);
  const planes = Array.from({ length: facets }, () => ({
    normal: unit([2 * random() - 1, 2 * random() - 1, 2 * random() - 1]),
    distance: mix(distances[0], distances[1], random()),
  }));
  const stretch = [0.6, mix(0.32, 0.48, random()), mix(0.4, 0.52, random())];
  const surfaceAt = (direction: Vec3): Vec3 => {
    // A high norm is a smooth maximum.
    let sum = 1;
    for (const { normal, distance } of planes) {
      let power = Math.max(0, dot(normal, direction) / distance);
      for (let times = 0; times < sharpness; times++) power *= power;
      sum += power;
    }
    for (let times = 0; times < sharpness; times++) sum = Math.sqrt(sum);
    const reach = (1 / sum) * scale;
    return [direction[0] * stretch[0] * reach, direction[1] * stretch[1] * reach, direction[2] * stretch[2] * reach];
  };
  const { positions: ball, indices } = sphereMesh({ radius: 1, segments: segments[level] });
  const positions = new Float32Array(ball.length);
  for (let at = 0; at < ball.length; at += 3) positions.set(surfaceAt([ball[at], ball[at + 1], ball[at + 2]]), at);
  return { positions, indices, normals: vertexNormals(positions, indices) };
}

export function stoneShapes(cut: keyof typeof CUTS = 'worn'): InstanceShape[] {
  return Array.from({ length: STONE_SHAPES }, (_, shape) => ({
    levels: ERRORS.map((error, level) => ({ mesh: stoneMesh(shape, cut, level), error })),
  }));
}

/** The stones that a chunk holds of some rivers, each given by its points. */
export function stonesOf(chunk: ChunkBuild, rivers: readonly (readonly Float64Array[])[]): Float32Array {
  const least = LEAST_SPACINGS * spacingOf(chunk.field, chunk.address.level);
  const instances: number[] = [];
  for (const points of least < METRES.mostOnSteep ? rivers : []) {
    for (let at = 1; at < points.length; at++) addStones(instances, chunk, points[at - 1], points[at], least);
  }
  return new Float32Array(instances);
}

function addStones(instances: number[], chunk: ChunkBuild, from: Float64Array, to: Float64Array, least: number): void {
  const { field, origin } = chunk;
  const region = intersectionOf(chunk.region, extentOf(field));
  const features = featureMapOf(field.shaping?.features ?? []);
  const [east, south] = [to[POINT.x] - from[POINT.x], to[POINT.z] - from[POINT.z]];
  const run = Math.sqrt(east * east + south * south);
  const steepness = smoothstep(...DENSITY.slopes, (from[POINT.y] - to[POINT.y]) / run);
  const seed = hash(1, Math.round(8 * from[POINT.x]), Math.round(8 * from[POINT.z]));
  const count = Math.floor(run * mix(DENSITY.level, DENSITY.steep, steepness) + hashUnit(seed, -1));
  const halfWidth = from[POINT.halfWidth];
  for (let stone = 0; stone < count; stone++) {
    const random = seededRandom(hash(seed, stone));
    const [along, rank] = [random(), random()];
    const size = mix(METRES.least, mix(METRES.most, METRES.mostOnSteep, steepness), rank * rank * rank);
    const edge = (random() < 0.5 ? -1 : 1) * (halfWidth + BANK_METRES * (2 * random() - 1));
    const aside = (edge * (random() < MIDSTREAM_SHARE ? random() : 1)) / run;
    const [x, z] = [from[POINT.x] + along * east - aside * south, from[POINT.z] + along * south + aside * east];
    if (size < least || !holds(region, x, z)) continue;
    const isInWay = (kind: 'road' | 'plot'): boolean => (features.nearest(x, z, kind)?.beyond ?? size) < size;
    const y = chunk.heightAt(x, z) + 0.12 * size;
    if (Number.isNaN(y) || isInWay('road') || isInWay('plot')) continue;
    const [turn, shade] = [180 * random(), mix(0.6, 1, random())];
    instances.push(x - origin[0], y - origin[1], z - origin[2], 0, sinDegrees(turn), 0, cosDegrees(turn));
    instances.push(size, size, size, shade, shade, shade, Math.floor(STONE_SHAPES * random()));
  }
}
