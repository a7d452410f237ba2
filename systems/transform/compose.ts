export interface Motion {
  readonly position: Float64Array;
  readonly rotation: Float64Array;
}

export interface Poses extends Motion {
  readonly scale: Float64Array;
}

/** The poses before the latest step, and the share of the way from them at which entities are drawn. */
export interface Blend {
  readonly from: Motion;
  readonly alpha: number;
}

/** World matrices, and a list of those that changed. */
export interface Placement {
  readonly matrices: Float64Array;
  readonly changed: Uint32Array;
  changedCount: number;
}

/** What the matrices were made from. */
export interface Sources {
  /** Each entity's local position, rotation and scale, side by side. */
  readonly drawn: Float64Array;
  readonly parents: Int32Array;
}

export const POSE_FLOATS = 10;

/** Makes an entity count as changed, whatever its pose. */
export function invalidate(drawn: Float64Array, entity: number): void {
  drawn[POSE_FLOATS * entity + 3] = Number.NaN;
}

/**
 * Brings `drawn` up to date with the poses of some runs of entities, and lists those that differed. Memory sets this
 * loop's speed, so poses are blended, and an entity with no parent gets its matrix, in the same pass. An entity at rest
 * gets exactly its own pose at any `alpha`, so it is not seen as changed.
 */
export function takePoses(
  runs: ArrayLike<number>,
  poses: Poses,
  sources: Sources,
  out: Placement,
  blend?: Blend,
): void {
  const { position, rotation, scale } = poses;
  const { drawn, parents } = sources;
  const { position: oldPosition, rotation: oldRotation } = blend?.from ?? poses;
  const alpha = blend?.alpha ?? 1;
  const blends = blend !== undefined;
  const { matrices, changed } = out;
  let count = out.changedCount;
  for (let run = 0; run < runs.length; run += 2) {
    // As signed integers, so that the index arithmetic stays out of floating point.
    for (let entity = runs[run] | 0, end = runs[run + 1] | 0; entity < end; entity++) {
      const at = POSE_FLOATS * entity;
      let x = position[3 * entity];
      let y = position[3 * entity + 1];
      let z = position[3 * entity + 2];
      let turnX = rotation[4 * entity];
      let turnY = rotation[4 * entity + 1];
      let turnZ = rotation[4 * entity + 2];
      let turnW = rotation[4 * entity + 3];
      if (blends) {
        x = oldPosition[3 * entity] + (x - oldPosition[3 * entity]) * alpha;
        y = oldPosition[3 * entity + 1] + (y - oldPosition[3 * entity + 1]) * alpha;
        z = oldPosition[3 * entity + 2] + (z - oldPosition[3 * entity + 2]) * alpha;
        const oldX = oldRotation[4 * entity];
        const oldY = oldRotation[4 * entity + 1];
        const oldZ = oldRotation[4 * entity + 2];
        const oldW = oldRotation[4 * entity + 3];
        if (oldY !== turnY || oldW !== turnW || oldX !== turnX || oldZ !== turnZ) {
          // A normalised blend along the shorter arc. Over one step it is as good as a slerp.
          const sign = oldX * turnX + oldY * turnY + oldZ * turnZ + oldW * turnW < 0 ? -1 : 1;
          turnX = oldX + (sign * turnX - oldX) * alpha;
          turnY = oldY + (sign * turnY - oldY) * alpha;
          turnZ = oldZ + (sign * turnZ - oldZ) * alpha;
          turnW = oldW + (sign * turnW - oldW) * alpha;
          const inverseLength = 1 / Math.sqrt(turnX * turnX + turnY * turnY + turnZ * turnZ + turnW * turnW);
          turnX *= inverseLength;
          turnY *= inverseLength;
          turnZ *= inverseLength;
          turnW *= inverseLength;
        }
      }
      const scaleX = scale[3 * entity];
      const scaleY = scale[3 * entity + 1];
      const scaleZ = scale[3 * entity + 2];
      if (
        drawn[at + 3] !== turnX ||
        drawn[at + 4] !== turnY ||
        drawn[at + 5] !== turnZ ||
        drawn[at + 6] !== turnW ||
        drawn[at + 7] !== scaleX ||
        drawn[at + 8] !== scaleY ||
        drawn[at + 9] !== scaleZ
      ) {
        drawn[at + 3] = turnX;
        drawn[at + 4] = turnY;
        drawn[at + 5] = turnZ;
        drawn[at + 6] = turnW;
        drawn[at + 7] = scaleX;
        drawn[at + 8] = scaleY;
        drawn[at + 9] = scaleZ;
        if (parents[entity] === 0) writeAxes(matrices, 16 * entity, drawn, at);
      } else if (drawn[at] === x && drawn[at + 1] === y && drawn[at + 2] === z) {
        if (!blends) entity = firstChanged(entity + 1, end, poses, drawn) - 1;
        continue;
      }
      drawn[at] = x;
      drawn[at + 1] = y;
      drawn[at + 2] = z;
      matrices[16 * entity + 12] = x;
      matrices[16 * entity + 13] = y;
      matrices[16 * entity + 14] = z;
      changed[count++] = entity;
    }
  }
  out.changedCount = count;
}

/** Most entities stand still, and a loop that does nothing else passes over them sooner. */
function firstChanged(first: number, end: number, { position, rotation, scale }: Poses, drawn: Float64Array): number {
  for (let entity = first; entity < end; entity++) {
    const at = POSE_FLOATS * entity;
    const vector = 3 * entity;
    const turn = 4 * entity;
    if (drawn[at] !== position[vector] || drawn[at + 1] !== position[vector + 1]) return entity;
    if (drawn[at + 2] !== position[vector + 2] || drawn[at + 3] !== rotation[turn]) return entity;
    if (drawn[at + 4] !== rotation[turn + 1] || drawn[at + 5] !== rotation[turn + 2]) return entity;
    if (drawn[at + 6] !== rotation[turn + 3] || drawn[at + 7] !== scale[vector]) return entity;
    if (drawn[at + 8] !== scale[vector + 1] || drawn[at + 9] !== scale[vector + 2]) return entity;
  }
  return end;
}

/** Makes the matrices of the listed entities that have a parent. In the list, a parent comes before its children. */
export function placeChildren({ drawn, parents }: Sources, { matrices, changed, changedCount }: Placement): void {
  for (let i = 0; i < changedCount; i++) {
    const entity = changed[i] | 0;
    if (parents[entity] === 0) continue;
    const from = POSE_FLOATS * entity;
    const at = 16 * entity;
    writeAxes(matrices, at, drawn, from);
    matrices[at + 12] = drawn[from];
    matrices[at + 13] = drawn[from + 1];
    matrices[at + 14] = drawn[from + 2];
    multiplyAffine(matrices, 16 * Math.abs(parents[entity]), at);
  }
}

/** All of a matrix but its translation. It is written out, since gl-matrix's subarray for each entity triples the time. */
function writeAxes(matrices: Float64Array, at: number, drawn: Float64Array, from: number): void {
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
  matrices[at + 15] = 1;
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
