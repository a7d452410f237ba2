// Ground that is kept free of plants, as for a road or a house.
import { clamp, smoothstep } from '../../engine/math/scalar.js';
import type { Region, Vec2 } from '../../engine/math/types.js';
import { grownBy, overlaps, unionOf } from '../terrain/regions.js';

/** All within `radius` of a point, a line or a filled outline, in the world. */
export interface ClearedArea {
  /** The x and z of each. */
  readonly points: readonly Vec2[];
  readonly filled: boolean;
  /** Whether smaller plants stay. `Habitat.cleared` then leaves it out. */
  readonly treesOnly?: boolean;
  readonly radius: number;
  /** The metres beyond that in which plants come back. */
  readonly feather: number;
}

const regionOfPoint = ([x, z]: Vec2): Region => ({ minX: x, minZ: z, maxX: x, maxZ: z });

export function regionCleared({ points, radius, feather }: ClearedArea): Region {
  return grownBy(points.map(regionOfPoint).reduce(unionOf), radius + feather);
}

function distanceTo({ points, filled }: ClearedArea, x: number, z: number): number {
  let nearest = Infinity;
  let isInside = false;
  for (let at = 0; at < points.length; at++) {
    const from = points[at];
    const to = points[at + 1] ?? (filled ? points[0] : from);
    const alongX = to[0] - from[0];
    const alongZ = to[1] - from[1];
    const share = clamp(
      ((x - from[0]) * alongX + (z - from[1]) * alongZ) / (alongX * alongX + alongZ * alongZ) || 0,
      0,
      1,
    );
    const awayX = x - from[0] - share * alongX;
    const awayZ = z - from[1] - share * alongZ;
    nearest = Math.min(nearest, awayX * awayX + awayZ * awayZ);
    if (from[1] > z !== to[1] > z && x < from[0] + ((z - from[1]) * alongX) / alongZ) isInside = !isInside;
  }
  return filled && isInside ? 0 : Math.sqrt(nearest);
}

/** A long line in short pieces, each of which is near few points. */
function piecesOf(area: ClearedArea): ClearedArea[] {
  if (area.filled || area.points.length <= 2) return [area];
  return area.points.slice(1).map((point, at) => ({ ...area, points: [area.points[at], point] }));
}

const BUCKETS = 16;

/** How cleared a point of a region is, from 0 to 1. */
export function clearedWeight(areas: readonly ClearedArea[], region: Region): (x: number, z: number) => number {
  const bucketOf = (at: number, low: number, high: number): number =>
    clamp(Math.floor((BUCKETS * (at - low)) / (high - low)) || 0, 0, BUCKETS - 1);
  const acrossOf = (x: number): number => bucketOf(x, region.minX, region.maxX);
  const downOf = (z: number): number => bucketOf(z, region.minZ, region.maxZ);
  const buckets: ClearedArea[][] = Array.from({ length: BUCKETS * BUCKETS }, () => []);
  for (const piece of areas.filter((area) => overlaps(regionCleared(area), region)).flatMap(piecesOf)) {
    const box = regionCleared(piece);
    if (!overlaps(box, region)) continue;
    for (let down = downOf(box.minZ); down <= downOf(box.maxZ); down++) {
      for (let across = acrossOf(box.minX); across <= acrossOf(box.maxX); across++)
        buckets[down * BUCKETS + across].push(piece);
    }
  }
  return (x, z) => {
    let weight = 0;
    for (const area of buckets[downOf(z) * BUCKETS + acrossOf(x)]) {
      const beyond = distanceTo(area, x, z) - area.radius;
      weight = Math.max(weight, beyond <= 0 ? 1 : 1 - smoothstep(0, area.feather, beyond));
    }
    return weight;
  };
}
