// Boulders in a river's bed and along its edges. Steep water has most, and foams round them.
import { hash, hashUnit, seededRandom } from '../../../engine/math/hash.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import { carve } from '../../cliffs/stack/sets/carve.js';
import { fallen } from '../../cliffs/stack/sets/fallen.js';
import type { InstanceShape } from '../../geometry/instances.js';
import { extentOf } from '../../terrain/height-field.js';
import { holds, intersectionOf } from '../../terrain/regions.js';
import { featureMapOf } from '../../terrain/shaping/feature-map.js';
import { POINT } from '../../terrain/shaping/shaping.js';
import { spacingOf } from '../grid.js';
import type { ChunkBuild } from './layer.js';

const SETS = 2;
const SHAPES = 3 * SETS;
const FLATNESS = 0.62;
/** Stones for each metre of a level river and of a steep one, and the slopes between them. */
const DENSITY = { level: 0.12, steep: 0.9, slopes: [0.005, 0.12] } as const;
/** Their lengths in metres. Few are large. */
const METRES = { least: 0.45, most: 1.6, mostOnSteep: 2.6 };
/** A chunk leaves out those that are shorter than this share of its spacing. */
const LEAST_SPACINGS = 0.22;
/** They lie up to this many metres beyond the water's edge, and this share of them lie in midstream. */
const BANK_METRES = 1.3;
const MIDSTREAM_SHARE = 0.35;

export function stoneShapes(): InstanceShape[] {
  const random = seededRandom(5);
  return Array.from({ length: SETS }, () => fallen(random, FLATNESS).map(carve)).flat();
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
    instances.push(size, size, size, shade, shade, shade, Math.floor(SHAPES * random()));
  }
}
