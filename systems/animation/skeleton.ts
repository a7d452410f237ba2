import { mat4 } from 'gl-matrix';
import type { Skin } from '../../assets/formats/models/deformation.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { JOINT_FLOATS, type PoseTable } from './pose-table.js';

const rootFromWorld = new Float64Array(16);

/** One copy's joint matrices for one skin, in the space of the model's root, so that Float32 is enough far out. */
export class Skeleton {
  /** Where its matrices lie in the table. */
  readonly start: number;
  /** Whether the last `update` changed them. */
  changed = false;
  /** Whether its root's matrix had no inverse when they were last made. */
  isSingular = false;
  readonly #table: PoseTable;
  readonly #root: EntityHandle;
  readonly #inverseBinds: Float32Array;
  readonly #joints: readonly (EntityHandle | null)[];
  #frame = -1;

  constructor(table: PoseTable, skin: Skin, root: EntityHandle, nodes: readonly EntityHandle[]) {
    this.#table = table;
    this.#root = root;
    this.#inverseBinds = skin.inverseBinds;
    this.#joints = skin.joints.map((node) => nodes[node]);
    this.start = table.allocate(JOINT_FLOATS * skin.joints.length);
    table.floats.fill(0, this.start, this.start + JOINT_FLOATS * skin.joints.length);
  }

  /** Each of its parts asks, and the first in a frame does the work. */
  update(frame: number, matrices: Float64Array, moved: Uint8Array): void {
    if (frame === this.#frame) return;
    const joints = this.#joints;
    let changed = this.#frame < 0 || moved[this.#root.entity] === 1;
    for (let joint = 0; joint < joints.length && !changed; joint++) changed = moved[joints[joint]?.entity ?? 0] === 1;
    this.#frame = frame;
    this.changed = changed && this.#root.alive;
    if (!this.changed) return;

    for (let at = 0; at < 16; at++) rootFromWorld[at] = matrices[16 * this.#root.entity + at];
    this.isSingular = !mat4.invert(rootFromWorld, rootFromWorld);
    for (let joint = 0; joint < joints.length; joint++) {
      const handle = joints[joint];
      if (handle?.alive) this.#place(joint, matrices, 16 * handle.entity);
    }
    this.#table.noteChange(this.start, JOINT_FLOATS * joints.length);
  }

  dispose(): void {
    this.#table.free(this.start, JOINT_FLOATS * this.#joints.length);
  }

  /** Writes rootFromWorld × the joint's world matrix × its inverse bind matrix, a row at a time. */
  #place(joint: number, matrices: Float64Array, world: number): void {
    const { floats } = this.#table;
    const binds = this.#inverseBinds;
    for (let row = 0; row < 3; row++) {
      const a = rootFromWorld[row];
      const b = rootFromWorld[row + 4];
      const c = rootFromWorld[row + 8];
      const x = a * matrices[world] + b * matrices[world + 1] + c * matrices[world + 2];
      const y = a * matrices[world + 4] + b * matrices[world + 5] + c * matrices[world + 6];
      const z = a * matrices[world + 8] + b * matrices[world + 9] + c * matrices[world + 10];
      const w =
        a * matrices[world + 12] + b * matrices[world + 13] + c * matrices[world + 14] + rootFromWorld[row + 12];
      const to = this.start + JOINT_FLOATS * joint + 4 * row;
      for (let column = 0, at = 16 * joint; column < 4; column++, at += 4) {
        floats[to + column] = x * binds[at] + y * binds[at + 1] + z * binds[at + 2] + w * binds[at + 3];
      }
    }
  }
}
