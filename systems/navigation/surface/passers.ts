import { clamp } from '../../../engine/math/scalar.js';
import type { Footprint } from '../map/footprint.js';
import type { Surface } from './surface.js';

/** A disc on a floor, in metres. */
export interface Standing {
  readonly floor: number;
  readonly x: number;
  readonly z: number;
  readonly radius: number;
}

/** Keeps a disc out of the obstacles that are passing, which are in no floor's cells. */
export class Passers {
  /** The move that `bend` changes. */
  runX = 0;
  runZ = 0;

  /** Has the run end outside them. Returns whether that changed it. */
  bend(surface: Surface, disc: Standing): boolean {
    let isBent = false;
    for (const passer of surface.passers) {
      const { sideX, sideZ, depthX, depthZ } = passer;
      const x = disc.x + this.runX - passer.x;
      const z = disc.z + this.runZ - passer.z;
      if (Math.abs(x) > Math.abs(sideX) + Math.abs(depthX) + disc.radius) continue;
      if (Math.abs(z) > Math.abs(sideZ) + Math.abs(depthZ) + disc.radius) continue;
      const isOnFloor = surface.floorAt(disc.x, passer.y, disc.z, disc.radius) === disc.floor;
      if (isOnFloor && this.#leave(passer, x, z, disc.radius)) isBent = true;
    }
    return isBent;
  }

  /** A cylinder counts as a box with its corners fully rounded. */
  #leave({ sideX, sideZ, depthX, depthZ, round }: Footprint, x: number, z: number, radius: number): boolean {
    const side = Math.sqrt(sideX * sideX + sideZ * sideZ);
    const depth = Math.sqrt(depthX * depthX + depthZ * depthZ);
    const rounding = round ? Math.min(side, depth) : 0;
    const u = (x * sideX + z * sideZ) / side;
    const v = (x * depthX + z * depthZ) / depth;
    let awayU = u - clamp(u, rounding - side, side - rounding);
    let awayV = v - clamp(v, rounding - depth, depth - rounding);
    const gap = Math.sqrt(awayU * awayU + awayV * awayV);
    if (!(gap < radius + rounding)) return false;
    if (gap > 0) {
      awayU *= (radius + rounding - gap) / gap;
      awayV *= (radius + rounding - gap) / gap;
    } else if (side - Math.abs(u) < depth - Math.abs(v)) awayU = (u < 0 ? -1 : 1) * (side + radius) - u;
    else awayV = (v < 0 ? -1 : 1) * (depth + radius) - v;
    this.runX += (awayU * sideX) / side + (awayV * depthX) / depth;
    this.runZ += (awayU * sideZ) / side + (awayV * depthZ) / depth;
    return true;
  }
}
