export interface Poses {
  readonly position: Float64Array;
  readonly rotation: Float64Array;
  readonly scale: Float64Array;
}

interface ChangeList {
  readonly changed: Uint32Array;
  changedCount: number;
}

/** The pose that an entity's matrix was made from: its position, rotation and scale, side by side. */
export const POSE_FLOATS = 10;

/** Makes an entity count as changed, whatever its pose. */
export function invalidate(drawn: Float64Array, entity: number): void {
  drawn[POSE_FLOATS * entity] = Number.NaN;
}

/** Brings `drawn` up to date with the poses of some runs of entities, and lists those that differed. */
export function findChanged(runs: ArrayLike<number>, poses: Poses, drawn: Float64Array, list: ChangeList): void {
  const { position, rotation, scale } = poses;
  const { changed } = list;
  let count = list.changedCount;
  for (let run = 0; run < runs.length; run += 2) {
    // As signed integers, so that the index arithmetic stays out of floating point.
    for (let entity = runs[run] | 0, end = runs[run + 1] | 0; entity < end; entity++) {
      const at = POSE_FLOATS * entity;
      const vector = 3 * entity;
      const quaternion = 4 * entity;
      if (
        drawn[at] === position[vector] &&
        drawn[at + 1] === position[vector + 1] &&
        drawn[at + 2] === position[vector + 2] &&
        drawn[at + 3] === rotation[quaternion] &&
        drawn[at + 4] === rotation[quaternion + 1] &&
        drawn[at + 5] === rotation[quaternion + 2] &&
        drawn[at + 6] === rotation[quaternion + 3] &&
        drawn[at + 7] === scale[vector] &&
        drawn[at + 8] === scale[vector + 1] &&
        drawn[at + 9] === scale[vector + 2]
      ) {
        continue;
      }
      drawn[at] = position[vector];
      drawn[at + 1] = position[vector + 1];
      drawn[at + 2] = position[vector + 2];
      drawn[at + 3] = rotation[quaternion];
      drawn[at + 4] = rotation[quaternion + 1];
      drawn[at + 5] = rotation[quaternion + 2];
      drawn[at + 6] = rotation[quaternion + 3];
      drawn[at + 7] = scale[vector];
      drawn[at + 8] = scale[vector + 1];
      drawn[at + 9] = scale[vector + 2];
      changed[count++] = entity;
    }
  }
  list.changedCount = count;
}

/**
 * Makes the matrices of the listed entities, in which a parent comes before its children. The arithmetic is inline,
 * because a subarray for each entity, as gl-matrix needs, triples the time.
 */
export function compose(list: ChangeList, drawn: Float64Array, parents: Int32Array, matrices: Float64Array): void {
  const { changed, changedCount } = list;
  for (let i = 0; i < changedCount; i++) {
    const entity = changed[i] | 0;
    const from = POSE_FLOATS * entity;
    const at = 16 * entity;
    const x = drawn[from + 3];
    const y = drawn[from + 4];
    const z = drawn[from + 5];
    const w = drawn[from + 6];
    const scaleX = drawn[from + 7];
    const scaleY = drawn[from + 8];
    const scaleZ = drawn[from + 9];
    matrices[at] = (1 - 2 * (y * y + z * z)) * scaleX;
    matrices[at + 1] = 2 * (x * y + w * z) * scaleX;
    matrices[at + 2] = 2 * (x * z - w * y) * scaleX;
    matrices[at + 4] = 2 * (x * y - w * z) * scaleY;
    matrices[at + 5] = (1 - 2 * (x * x + z * z)) * scaleY;
    matrices[at + 6] = 2 * (y * z + w * x) * scaleY;
    matrices[at + 8] = 2 * (x * z + w * y) * scaleZ;
    matrices[at + 9] = 2 * (y * z - w * x) * scaleZ;
    matrices[at + 10] = (1 - 2 * (x * x + y * y)) * scaleZ;
    matrices[at + 12] = drawn[from];
    matrices[at + 13] = drawn[from + 1];
    matrices[at + 14] = drawn[from + 2];
    matrices[at + 15] = 1;
    if (parents[entity] !== 0) multiplyAffine(matrices, 16 * Math.abs(parents[entity]), at);
  }
}

/** Writes parent × child over the child's matrix. Both have 0, 0, 0, 1 as their last row. */
function multiplyAffine(matrices: Float64Array, parent: number, child: number): void {
  const rightX = matrices[parent];
  const rightY = matrices[parent + 1];
  const rightZ = matrices[parent + 2];
  const upX = matrices[parent + 4];
  const upY = matrices[parent + 5];
  const upZ = matrices[parent + 6];
  const backX = matrices[parent + 8];
  const backY = matrices[parent + 9];
  const backZ = matrices[parent + 10];
  for (let column = child; column < child + 16; column += 4) {
    const x = matrices[column];
    const y = matrices[column + 1];
    const z = matrices[column + 2];
    matrices[column] = rightX * x + upX * y + backX * z;
    matrices[column + 1] = rightY * x + upY * y + backY * z;
    matrices[column + 2] = rightZ * x + upZ * y + backZ * z;
  }
  matrices[child + 12] += matrices[parent + 12];
  matrices[child + 13] += matrices[parent + 13];
  matrices[child + 14] += matrices[parent + 14];
}
