import type { InstanceShape } from '../../geometry/instances.js';
import type { RockForm } from './form.js';

/** Rocks ready to be stacked. It is plain data, so it can be posted to a worker. An instance names its shape by index. */
export interface RockSet {
  readonly shapes: readonly InstanceShape[];
  /** What the placement knows of the shapes. */
  readonly forms: readonly RockForm[];
}
