export interface Poses {
  readonly position: Float64Array;
  readonly rotation: Float64Array;
  readonly scale: Float64Array;
}

export interface ChangeList {
  readonly changed: Uint32Array;
  changedCount: number;
}

/** An entity's shape is its rotation and then its scale. */
export const SHAPE_STRIDE = 7;

/**
 * Brings matrices up to date with poses, and lists the entities that differed. One that has only moved gets only a new
 * translation. The arithmetic is inline, because a subarray for each entity, as gl-matrix needs, triples the time, and
 * even a helper call for the rotation measures slower.
 */
export function composeChanged(
  entities: Readonly<Uint32Array>,
  { position, rotation, scale }: Poses,
  shapes: Float64Array,
  matrices: Float64Array,
  list: ChangeList,
): void {
  const { changed } = list;
  let count = list.changedCount;
  for (let i = 0; i < entities.length; i++) {
    // As a signed integer, so that the index arithmetic stays out of floating point.
    const entity = entities[i] | 0;
    const matrix = 16 * entity;
    const shape = SHAPE_STRIDE * entity;
    const x = rotation[4 * entity];
    const y = rotation[4 * entity + 1];
    const z = rotation[4 * entity + 2];
    const w = rotation[4 * entity + 3];
    const scaleX = scale[3 * entity];
    const scaleY = scale[3 * entity + 1];
    const scaleZ = scale[3 * entity + 2];

    const reshaped =
      shapes[shape] !== x ||
      shapes[shape + 1] !== y ||
      shapes[shape + 2] !== z ||
      shapes[shape + 3] !== w ||
      shapes[shape + 4] !== scaleX ||
      shapes[shape + 5] !== scaleY ||
      shapes[shape + 6] !== scaleZ;
    if (reshaped) {
      shapes[shape] = x;
      shapes[shape + 1] = y;
      shapes[shape + 2] = z;
      shapes[shape + 3] = w;
      shapes[shape + 4] = scaleX;
      shapes[shape + 5] = scaleY;
      shapes[shape + 6] = scaleZ;

      matrices[matrix] = (1 - 2 * (y * y + z * z)) * scaleX;
      matrices[matrix + 1] = 2 * (x * y + w * z) * scaleX;
      matrices[matrix + 2] = 2 * (x * z - w * y) * scaleX;
      matrices[matrix + 4] = 2 * (x * y - w * z) * scaleY;
      matrices[matrix + 5] = (1 - 2 * (x * x + z * z)) * scaleY;
      matrices[matrix + 6] = 2 * (y * z + w * x) * scaleY;
      matrices[matrix + 8] = 2 * (x * z + w * y) * scaleZ;
      matrices[matrix + 9] = 2 * (y * z - w * x) * scaleZ;
      matrices[matrix + 10] = (1 - 2 * (x * x + y * y)) * scaleZ;
      matrices[matrix + 15] = 1;
    }

    const east = position[3 * entity];
    const up = position[3 * entity + 1];
    const south = position[3 * entity + 2];
    if (reshaped || matrices[matrix + 12] !== east || matrices[matrix + 13] !== up || matrices[matrix + 14] !== south) {
      matrices[matrix + 12] = east;
      matrices[matrix + 13] = up;
      matrices[matrix + 14] = south;
      changed[count++] = entity;
    }
  }
  list.changedCount = count;
}
