// Points, lines and outlines on the ground, and how near a point is to them.
import { compareNumbers } from '../../engine/arrays.js';
import { clamp, mix, smoothstep } from '../../engine/math/scalar.js';
import type { Region, Vec2 } from '../../engine/math/types.js';
import { grownBy, overlaps, unionOf } from '../terrain/regions.js';

/** All within `radius` of a point, a line or a filled outline, in the world. */
export interface Outline {
  /** The x and z of each. */
  readonly points: readonly Vec2[];
  readonly filled: boolean;
  readonly radius: number;
  /** A radius for each point, in place of `radius`. */
  readonly radii?: readonly number[] | null;
  /** The metres beyond the radius over which it fades. */
  readonly feather: number;
}

/** Ground that is kept free of plants, as for a road or a house. They come back over its `feather`. */
export interface ClearedArea extends Outline {
  /** Whether smaller plants stay. `Habitat.cleared` then leaves it out. */
  readonly treesOnly?: boolean;
  readonly keepsGrass?: boolean;
}

/** Ground that one layer covers, as a `GroundMark` says. */
export interface MarkedArea extends Outline {
  readonly layer: string;
  readonly ruts?: number;
}

/** How a point lies to an outline. */
export class NearestPoint {
  /** From the nearest place on its line to the point. */
  awayX = 0;
  awayZ = 0;
  /** The radius at that place. */
  radius = 0;
  /** The metres by which the point is outside. It is negative inside. */
  beyond = 0;

  measure({ points, filled, radius, radii }: Outline, x: number, z: number): this {
    let least = Infinity;
    let isInside = false;
    for (let at = 0; at < (filled ? points.length : points.length - 1 || 1); at++) {
      const next = (at + 1) % points.length;
      const from = points[at];
      const to = points[next];
      const alongX = to[0] - from[0];
      const alongZ = to[1] - from[1];
      const along = ((x - from[0]) * alongX + (z - from[1]) * alongZ) / (alongX * alongX + alongZ * alongZ);
      const share = clamp(along || 0, 0, 1);
      const awayX = x - from[0] - share * alongX;
      const awayZ = z - from[1] - share * alongZ;
      if (from[1] > z !== to[1] > z && x < from[0] + ((z - from[1]) * alongX) / alongZ) isInside = !isInside;
      if (awayX * awayX + awayZ * awayZ >= least) continue;
      least = awayX * awayX + awayZ * awayZ;
      this.awayX = awayX;
      this.awayZ = awayZ;
      this.radius = radii ? mix(radii[at], radii[next], share) : radius;
    }
    this.beyond = (filled && isInside ? -1 : 1) * Math.sqrt(least) - this.radius;
    return this;
  }
}

const regionOfPoint = ([x, z]: Vec2): Region => ({ minX: x, minZ: z, maxX: x, maxZ: z });

export function regionOfOutline({ points, radius, radii, feather }: Outline): Region {
  const widest = radii ? radii.reduce((most, one) => Math.max(most, one), 0) : radius;
  return grownBy(points.map(regionOfPoint).reduce(unionOf), widest + feather);
}

/** A long line in short pieces, each of which is near few points. */
function piecesOf<Area extends Outline>(area: Area): Area[] {
  const { points, radii, filled } = area;
  if (filled || points.length <= 2) return [area];
  return points
    .slice(1)
    .map((point, at) => ({ ...area, points: [points[at], point], radii: radii?.slice(at, at + 2) }));
}

const BUCKETS = 16;

/** Gives, for a point of a region, the pieces of some areas that may come within `margin` metres of it. */
export function piecesNear<Area extends Outline>(
  areas: readonly Area[],
  region: Region,
  margin = 0,
): (x: number, z: number) => readonly Area[] {
  const boxOf = (area: Area): Region => grownBy(regionOfOutline(area), margin);
  const near = areas.filter((area) => overlaps(boxOf(area), region));
  if (near.length === 0) return () => near;
  const bucketOf = (at: number, low: number, high: number): number =>
    clamp(Math.floor((BUCKETS * (at - low)) / (high - low)) || 0, 0, BUCKETS - 1);
  const acrossOf = (x: number): number => bucketOf(x, region.minX, region.maxX);
  const downOf = (z: number): number => bucketOf(z, region.minZ, region.maxZ);
  const buckets: Area[][] = Array.from({ length: BUCKETS * BUCKETS }, () => []);
  for (const piece of near.flatMap(piecesOf)) {
    const box = boxOf(piece);
    if (!overlaps(box, region)) continue;
    for (let down = downOf(box.minZ); down <= downOf(box.maxZ); down++) {
      for (let across = acrossOf(box.minX); across <= acrossOf(box.maxX); across++)
        buckets[down * BUCKETS + across].push(piece);
    }
  }
  return (x, z) => buckets[downOf(z) * BUCKETS + acrossOf(x)];
}

const nearest = new NearestPoint();

/** How much some areas cover a point of a region, from 0 to 1. */
export function outlineWeight(areas: readonly Outline[], region: Region): (x: number, z: number) => number {
  const piecesAt = piecesNear(areas, region);
  return (x, z) => {
    let weight = 0;
    for (const area of piecesAt(x, z)) {
      const { beyond } = nearest.measure(area, x, z);
      weight = Math.max(weight, beyond <= 0 ? 1 : 1 - smoothstep(0, area.feather, beyond));
    }
    return weight;
  };
}

/** Filled ones come first, and then the wider, so that a track lies over a yard. */
export function compareOutlines(a: Outline, b: Outline): number {
  const byShape = Number(b.filled) - Number(a.filled) || b.radius - a.radius;
  return byShape || compareNumbers(a.points[0], b.points[0]) || (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
}
