import { ScarpError } from '../../engine/errors.js';
import type { Region } from '../../engine/math/types.js';

export const EVERYWHERE: Region = { minX: -Infinity, minZ: -Infinity, maxX: Infinity, maxZ: Infinity };

/** Regions that only touch count as overlapping. */
export function overlaps(a: Region, b: Region): boolean {
  return a.minX <= b.maxX && b.minX <= a.maxX && a.minZ <= b.maxZ && b.minZ <= a.maxZ;
}

export function contains(outer: Region, inner: Region): boolean {
  return outer.minX <= inner.minX && outer.minZ <= inner.minZ && outer.maxX >= inner.maxX && outer.maxZ >= inner.maxZ;
}

export function holds({ minX, minZ, maxX, maxZ }: Region, x: number, z: number): boolean {
  return x >= minX && x < maxX && z >= minZ && z < maxZ;
}

export function grownBy({ minX, minZ, maxX, maxZ }: Region, metres: number): Region {
  return { minX: minX - metres, minZ: minZ - metres, maxX: maxX + metres, maxZ: maxZ + metres };
}

export function unionOf(a: Region, b: Region): Region {
  return {
    minX: Math.min(a.minX, b.minX),
    minZ: Math.min(a.minZ, b.minZ),
    maxX: Math.max(a.maxX, b.maxX),
    maxZ: Math.max(a.maxZ, b.maxZ),
  };
}

export function intersectionOf(a: Region, b: Region): Region {
  return {
    minX: Math.max(a.minX, b.minX),
    minZ: Math.max(a.minZ, b.minZ),
    maxX: Math.min(a.maxX, b.maxX),
    maxZ: Math.min(a.maxZ, b.maxZ),
  };
}

export function checkRegion(region: Region): void {
  if (region?.minX <= region?.maxX && region.minZ <= region.maxZ) return;
  const form = '{ minX, minZ, maxX, maxZ }, with each minimum no larger than its maximum';
  throw new ScarpError('bad-usage', `A region is ${form}, not ${JSON.stringify(region)}.`);
}
