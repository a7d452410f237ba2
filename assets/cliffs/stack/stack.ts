import type { Region, Vec3 } from '../../../engine/math/types.js';
import { faceRocks } from './face.js';
import type { Role } from './form.js';
import { Geology } from './geology.js';
import type { Quarry } from './quarry.js';
import { instanceOf, longestSide } from './rock.js';
import type { RockSet } from './rock-set.js';
import { screeRocks } from './scree.js';
import type { StackStyle } from './style.js';
import { grown, holds, type StackSurface } from './surface.js';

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
  const { region = EVERYWHERE, origin = [0, 0, 0], style, depth, seed, overMesh = false, minSize = 0 } = options;
  const formsFor = (role: Role) => options.rocks.forms.filter(({ roles }) => roles.includes(role));
  const forms = {
    buttress: formsFor('buttress'),
    block: formsFor('block'),
    filler: formsFor('filler'),
    boulder: formsFor('boulder'),
    rubble: formsFor('rubble'),
  };
  const quarry: Quarry = {
    surface,
    geology: new Geology(style, depth, seed),
    style,
    forms,
    lean: style.lean,
    depth,
    seed,
    overMesh,
  };
  const { rocks, cover } = faceRocks(quarry, region);
  const kept = [...rocks, ...screeRocks(quarry, grown(region, depth), cover)].filter(
    (rock) => holds(region, rock.centre) && longestSide(rock) >= minSize,
  );
  return new Float32Array(kept.flatMap((rock) => instanceOf(rock, origin)));
}
