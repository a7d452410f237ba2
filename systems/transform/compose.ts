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
 * translation. The arithmetic is inline, because a subarray for each entity, as gl-matrix needs, triples the time.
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
    const entity = entities[i];
    const matrix = 16 * entity;
    const shape = SHAPE_STRIDE * entity;
    const x = position[3 * entity];
    const y = position[3 * entity + 1];
    const z = position[3 * entity + 2];
    const sameShape =
      shapes[shape] === rotation[4 * entity] &&
      shapes[shape + 1] === rotation[4 * entity + 1] &&
      shapes[shape + 2] === rotation[4 * entity + 2] &&
      shapes[shape + 3] === rotation[4 * entity + 3] &&
      shapes[shape + 4] === scale[3 * entity] &&
      shapes[shape + 5] === scale[3 * entity + 1] &&
      shapes[shape + 6] === scale[3 * entity + 2];
    if (!sameShape) reshape(entity, rotation, scale, shapes, matrices);
    else if (matrices[matrix + 12] === x && matrices[matrix + 13] === y && matrices[matrix + 14] === z) continue;
    matrices[matrix + 12] = x;
    matrices[matrix + 13] = y;
    matrices[matrix + 14] = z;
    changed[count++] = entity;
  }
  list.changedCount = count;
}

function reshape(
  entity: number,
  rotation: Float64Array,
  scale: Float64Array,
  shapes: Float64Array,
  matrices: Float64Array,
): void {
  const x = rotation[4 * entity];
  const y = rotation[4 * entity + 1];
  const z = rotation[4 * entity + 2];
  const w = rotation[4 * entity + 3];
  const scaleX = scale[3 * entity];
  const scaleY = scale[3 * entity + 1];
  const scaleZ = scale[3 * entity + 2];

  const shape = SHAPE_STRIDE * entity;
  shapes[shape] = x;
  shapes[shape + 1] = y;
  shapes[shape + 2] = z;
  shapes[shape + 3] = w;
  shapes[shape + 4] = scaleX;
  shapes[shape + 5] = scaleY;
  shapes[shape + 6] = scaleZ;

  const matrix = 16 * entity;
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
