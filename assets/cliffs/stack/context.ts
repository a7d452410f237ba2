import { hash } from '../../../engine/math/hash.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import type { RockForm, Role } from './form.js';
import { Geology } from './geology.js';
import type { RockSet } from './rock-set.js';
import type { StackStyle } from './style.js';
import type { StackSurface } from './surface.js';

export interface StackSettings {
  readonly style: StackStyle;
  readonly rocks: RockSet;
  /** About how far a middling rock stands out, in metres. Every size follows from it. */
  readonly depth: number;
  readonly seed: number;
  /** Set when a mesh method covers the same faces. Rocks are then fewer, and stand clear of its relief. */
  readonly overMesh?: boolean;
}

/** Everything that stays the same during one run. */
export interface StackContext {
  readonly surface: StackSurface;
  readonly geology: Geology;
  readonly style: StackStyle;
  readonly forms: Readonly<Record<Role, readonly RockForm[]>>;
  /** `RockSet.grain` in metres. */
  readonly grain: number | undefined;
  /** The style's lean, or more for rocks too round to make steps. */
  readonly lean: number;
  /** From 0 for angular rocks to 1 for boulders. */
  readonly roundness: number;
  readonly depth: number;
  readonly seed: number;
  readonly overMesh: boolean;
}

/** Round rocks that stand upright look like eggs in rows. Laid back on the slope, they merge into slabs. */
const ROUND_ROCK_LEAN_DEGREES = 40;

export function openStackContext(
  surface: StackSurface,
  { style, rocks, depth, seed, overMesh }: StackSettings,
): StackContext {
  const formsFor = (role: Role) => rocks.forms.filter(({ roles }) => roles.includes(role));
  const roundness = smoothstep(0.05, 0.2, rocks.roundness);
  return {
    surface,
    geology: new Geology(style, depth, seed),
    style,
    forms: {
      buttress: formsFor('buttress'),
      block: formsFor('block'),
      filler: formsFor('filler'),
      boulder: formsFor('boulder'),
      rubble: formsFor('rubble'),
    },
    grain: rocks.grain === undefined ? undefined : rocks.grain * depth,
    lean: Math.max(style.lean, mix(style.lean, ROUND_ROCK_LEAN_DEGREES, roundness)),
    roundness,
    depth,
    seed: hash(seed, 1),
    overMesh: overMesh ?? false,
  };
}
