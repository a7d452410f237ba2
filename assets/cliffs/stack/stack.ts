import { ScarpError } from '../../../engine/errors.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { INSTANCE } from '../../geometry/instances.js';
import { joinFloats } from '../../geometry/join.js';
import { grownBy, holds } from '../../terrain/regions.js';
import { openStackContext, type StackContext, type StackSettings } from './context.js';
import { RockCover } from './cover.js';
import { faceRocks, tierBounds, tierMargins } from './face.js';
import { GAP_RADIUS, gapRocks } from './gaps.js';
import { instanceOf, type Rock } from './rock.js';
import { SCREE_REACH, screeRocks } from './scree.js';
import type { StackSurface } from './surface.js';

export interface StackOptions extends StackSettings {
  /** Where to place rocks. A rock belongs to the region that holds its centre. Default: everywhere. */
  readonly region?: Region;
  /** The point that positions are given from. Default: the world's origin. */
  readonly origin?: Vec3;
  /**
   * Gives only the larger rocks, exactly as a full run places them, and faster. A rock's size is the side, in metres,
   * of a square as large as its face.
   */
  readonly minSize?: number;
}

/** A large region is filled in squares of this many reaches a side, so that memory does not grow with it. */
const REACHES_PER_SQUARE = 12;
/** Scree and the rocks in gaps count as no larger than this, so that a coarse run can skip them. */
const SMALL_ROCK_DEPTHS = 2;
const COVER_CELL_DEPTHS = 4;
/** How far outside a region, in depths, the rocks in its gaps test for cover. */
const COVER_MARGIN = GAP_RADIUS + 1;

/** How far beyond a region, in metres, the surface can affect its rocks. No rock reaches farther out of it either. */
export function stackReach({ style, depth }: Pick<StackOptions, 'style' | 'depth'>): number {
  const bounds = tierBounds(style, depth);
  return Math.max(COVER_MARGIN * depth + tierMargins(bounds)[0] + bounds[0].radius, SCREE_REACH * depth);
}

function rocksIn(context: StackContext, region: Region, minSize: number): Rock[] {
  const { depth, style, overMesh } = context;
  const hasSmall = minSize <= SMALL_ROCK_DEPTHS * depth;
  const fillsGaps = hasSmall && !overMesh;
  const hasScree = hasSmall && style.scree > 0;
  const cover = new RockCover(COVER_CELL_DEPTHS * depth);
  const isLarge = ({ size }: Rock) => Math.sqrt(size[0] * size[1]) >= minSize;
  return [
    ...faceRocks(context, cover, {
      region: grownBy(region, COVER_MARGIN * depth),
      minSize,
      coverEverything: fillsGaps || hasScree,
    }),
    ...(fillsGaps ? gapRocks(context, cover, region).filter(isLarge) : []),
    ...(hasScree ? screeRocks(context, cover, region).filter(isLarge) : []),
  ].filter(({ centre }) => holds(region, centre[0], centre[2]));
}

/** The part of a region that rocks can be in, cut into squares. */
function* squaresOf(region: Region, within: Region, side: number): Generator<Region> {
  const endX = Math.min(region.maxX, within.maxX);
  const endZ = Math.min(region.maxZ, within.maxZ);
  for (let minZ = Math.max(region.minZ, within.minZ); minZ < endZ; minZ += side) {
    for (let minX = Math.max(region.minX, within.minX); minX < endX; minX += side) {
      yield { minX, minZ, maxX: Math.min(minX + side, endX), maxZ: Math.min(minZ + side, endZ) };
    }
  }
}

/** Sets rocks into the cliffs of a surface, and returns them in the layout of `INSTANCE`. */
export function stackRocks(surface: StackSurface, options: StackOptions): Float32Array {
  const { depth, origin = [0, 0, 0], minSize = 0 } = options;
  if (!(depth > 0 && depth < Infinity)) {
    throw new ScarpError(
      'bad-usage',
      `Rocks cannot be stacked at a depth of ${depth}. Give a positive number of metres.`,
    );
  }
  const context = openStackContext(surface, options);
  const reach = stackReach(options);
  const everywhere = grownBy(surface.extent, reach);
  const parts = Array.from(
    squaresOf(options.region ?? everywhere, everywhere, REACHES_PER_SQUARE * reach),
    (square) => {
      const rocks = rocksIn(context, square, minSize);
      const part = new Float32Array(rocks.length * INSTANCE.stride);
      for (const [index, rock] of rocks.entries()) part.set(instanceOf(rock, origin), index * INSTANCE.stride);
      return part;
    },
  );
  return joinFloats(parts);
}
