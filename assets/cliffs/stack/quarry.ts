import type { RockForm, Role } from './form.js';
import type { Geology } from './geology.js';
import type { StackStyle } from './style.js';
import type { StackSurface } from './surface.js';

/** Everything that stays the same during one run. */
export interface Quarry {
  readonly surface: StackSurface;
  readonly geology: Geology;
  readonly style: StackStyle;
  readonly forms: Readonly<Record<Role, readonly RockForm[]>>;
  /** The style's lean, or more for rocks too round to make steps. */
  readonly lean: number;
  readonly depth: number;
  readonly seed: number;
  readonly overMesh: boolean;
}
