export interface Poses {
  readonly position: Float64Array;
  readonly rotation: Float64Array;
  readonly scale: Float64Array;
}

interface ChangeList {
  readonly changed: Uint32Array;
  changedCount: number;
}

/** Makes an entity count as changed, whatever its pose: a matrix that has been composed ends in 1. */
export function invalidate(matrices: Float64Array, entity: number): void {
  matrices[16 * entity + 15] = 0;
}

/**
 * Brings matrices up to date with poses, and lists the entities that differed. Memory sets this loop's speed, so
 * working each matrix out and comparing it is quicker than keeping a copy of each pose to compare with. The arithmetic
 * is inline, because a subarray for each entity, as gl-matrix needs, triples the time.
 */
export function composeChanged(
  entities: Readonly<Uint32Array>,
  { position, rotation, scale }: Poses,
  matrices: Float64Array,
  list: ChangeList,
): void {
  const { changed } = list;
  let count = list.changedCount;
  for (let i = 0; i < entities.length; i++) {
    // As a signed integer, so that the index arithmetic stays out of floating point.
    const entity = entities[i] | 0;
    const at = 16 * entity;
    const x = rotation[4 * entity];
    const y = rotation[4 * entity + 1];
    const z = rotation[4 * entity + 2];
    const w = rotation[4 * entity + 3];
    const scaleX = scale[3 * entity];
    const scaleY = scale[3 * entity + 1];
    const scaleZ = scale[3 * entity + 2];
    const rightX = (1 - 2 * (y * y + z * z)) * scaleX;
    const rightY = 2 * (x * y + w * z) * scaleX;
    const rightZ = 2 * (x * z - w * y) * scaleX;
    const upX = 2 * (x * y - w * z) * scaleY;
    const upY = (1 - 2 * (x * x + z * z)) * scaleY;
    const upZ = 2 * (y * z + w * x) * scaleY;
    const backX = 2 * (x * z + w * y) * scaleZ;
    const backY = 2 * (y * z - w * x) * scaleZ;
    const backZ = (1 - 2 * (x * x + y * y)) * scaleZ;

    const reshaped =
      matrices[at] !== rightX ||
      matrices[at + 1] !== rightY ||
      matrices[at + 2] !== rightZ ||
      matrices[at + 4] !== upX ||
      matrices[at + 5] !== upY ||
      matrices[at + 6] !== upZ ||
      matrices[at + 8] !== backX ||
      matrices[at + 9] !== backY ||
      matrices[at + 10] !== backZ ||
      matrices[at + 15] !== 1;
    if (reshaped) {
      matrices[at] = rightX;
      matrices[at + 1] = rightY;
      matrices[at + 2] = rightZ;
      matrices[at + 4] = upX;
      matrices[at + 5] = upY;
      matrices[at + 6] = upZ;
      matrices[at + 8] = backX;
      matrices[at + 9] = backY;
      matrices[at + 10] = backZ;
      matrices[at + 15] = 1;
    }

    const originX = position[3 * entity];
    const originY = position[3 * entity + 1];
    const originZ = position[3 * entity + 2];
    if (reshaped || matrices[at + 12] !== originX || matrices[at + 13] !== originY || matrices[at + 14] !== originZ) {
      matrices[at + 12] = originX;
      matrices[at + 13] = originY;
      matrices[at + 14] = originZ;
      changed[count++] = entity;
    }
  }
  list.changedCount = count;
}
