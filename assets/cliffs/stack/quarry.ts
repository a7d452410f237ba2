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
  readonly depth: number;
  readonly seed: number;
  readonly overMesh: boolean;
}
