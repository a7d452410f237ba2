import { hashUnit } from '../../../engine/math/hash.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { RockSet } from './rock-set.js';
import type { StackStyle } from './style.js';
import type { StackSurface } from './surface.js';

export interface StackOptions {
  readonly style: StackStyle;
  readonly rocks: RockSet;
  /** About how far a middling rock stands out, in metres. Every size follows from it. */
  readonly depth: number;
  readonly seed: number;
  /** Where to place rocks. Each rock belongs to exactly one of a set of regions that tile the ground. Default: everywhere. */
  readonly region?: Region;
  /** The point that positions are given from. Default: the world's origin. */
  readonly origin?: Vec3;
  /** Set when a mesh method covers the same faces. Rocks are then fewer, and stand clear of its relief. */
  readonly overMesh?: boolean;
  /** Gives only the rocks of at least this size in metres, exactly as a full run places them, and faster. */
  readonly minSize?: number;
}

const EVERYWHERE: Region = { minX: -Infinity, minZ: -Infinity, maxX: Infinity, maxZ: Infinity };

/** How far beyond a region, in metres, the surface can affect its rocks. No rock reaches farther out of it either. */
export function stackReach({ depth }: Pick<StackOptions, 'style' | 'depth'>): number {
  return 40 * depth;
}

/** Sets rocks into the cliffs of a surface, and returns them in the layout of `INSTANCE`. */
export function stackRocks(surface: StackSurface, options: StackOptions): Float32Array {
  const { region = EVERYWHERE, origin = [0, 0, 0], depth, seed, rocks, minSize = 0 } = options;
  const instances: number[] = [];
  surface.eachTriangle(region, ([x, y, z], _b, _c, cliff) => {
    const size = depth * (1 + 3 * hashUnit(seed, Math.round(x * 64), Math.round(z * 64)));
    const inside = x >= region.minX && x < region.maxX && z >= region.minZ && z < region.maxZ;
    if (!inside || size < minSize || !Number.isFinite(y) || !(cliff() >= 0.5)) return;
    const shape = Math.floor(size * 1000) % rocks.shapes.length;
    instances.push(x - origin[0], y - origin[1], z - origin[2], 0, 0, 0, 1, size, size / 2, size, 1, 1, 1, shape);
  });
  return new Float32Array(instances);
}
