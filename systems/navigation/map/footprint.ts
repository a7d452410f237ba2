import { clamp } from '../../../engine/math/scalar.js';
import type { Region } from '../../../engine/math/types.js';
import { EDGE_CELLS, type NavMap } from './nav-map.js';

/** An obstacle from above: its centre, and the two half-axes of its box or ellipse, in metres. */
export interface Footprint {
  round: boolean;
  x: number;
  y: number;
  z: number;
  sideX: number;
  sideZ: number;
  depthX: number;
  depthZ: number;
}

export function isSameFootprint(one: Footprint, other: Footprint): boolean {
  const samePlace = one.x === other.x && one.y === other.y && one.z === other.z && one.round === other.round;
  const sameSide = one.sideX === other.sideX && one.sideZ === other.sideZ;
  return samePlace && sameSide && one.depthX === other.depthX && one.depthZ === other.depthZ;
}

export function boundsOf({ x, z, sideX, sideZ, depthX, depthZ }: Footprint): Region {
  const reachX = Math.abs(sideX) + Math.abs(depthX);
  const reachZ = Math.abs(sideZ) + Math.abs(depthZ);
  return { minX: x - reachX, minZ: z - reachZ, maxX: x + reachX, maxZ: z + reachZ };
}

/** Whether a footprint overlaps a cell within its bounds. A thin wall thus leaves no gap to slip through. With `atCentre`, only the cell's centre counts. */
export function overlapsCell(
  footprint: Footprint,
  map: NavMap,
  column: number,
  row: number,
  atCentre = false,
): boolean {
  const { sideX, sideZ, depthX, depthZ } = footprint;
  const half = atCentre ? 0 : (0.5 - EDGE_CELLS) * map.cellSize;
  const x = map.x(column + 0.5) - footprint.x;
  const z = map.z(row + 0.5) - footprint.z;
  // In the footprint's own frame, scaled by `unit`, it is a square or a circle, and the cell is a parallelogram.
  const unit = Math.abs(sideX * depthZ - sideZ * depthX);
  const u = x * depthZ - z * depthX;
  const v = z * sideX - x * sideZ;
  if (Math.abs(u) > unit + half * (Math.abs(depthX) + Math.abs(depthZ))) return false;
  if (Math.abs(v) > unit + half * (Math.abs(sideX) + Math.abs(sideZ))) return false;
  if (!footprint.round || (Math.abs(x) <= half && Math.abs(z) <= half)) return true;
  const nearX = -Math.sign(x) * half;
  const nearZ = -Math.sign(z) * half;
  const toNearSide = squaredToSegment(u + nearX * depthZ, v - nearX * sideZ, -half * depthX, half * sideX);
  const toNearEnd = squaredToSegment(u - nearZ * depthX, v + nearZ * sideX, half * depthZ, -half * sideZ);
  return Math.min(toNearSide, toNearEnd) <= unit * unit;
}

/** From the origin to a segment that is given by its middle and half of its run. */
function squaredToSegment(middleU: number, middleV: number, runU: number, runV: number): number {
  const share = -(middleU * runU + middleV * runV) / (runU * runU + runV * runV) || 0;
  const along = clamp(share, -1, 1);
  const u = middleU + along * runU;
  const v = middleV + along * runV;
  return u * u + v * v;
}
