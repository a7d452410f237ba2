import type { InstanceShape } from '../../geometry/instances.js';
import type { RockForm } from './form.js';

/** Rocks ready to be stacked. It is plain data, so it can be posted to a worker. An instance names its shape by index. */
export interface RockSet {
  readonly shapes: readonly InstanceShape[];
  /** What the placement knows of the shapes. */
  readonly forms: readonly RockForm[];
  /** How much of their boxes the shapes leave empty, seen from the front: 0 for blocks, and about 0.3 for balls. */
  readonly roundness: number;
  /** For shapes that should keep their width, such as columns: the length of their unit, as a multiple of the depth. */
  readonly grain?: number;
}
