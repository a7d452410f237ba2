// The levels of detail that `scarp pack` leaves in a primitive's extras.
import type { Accessor, GLTF } from '@gltf-transform/core';
import * as v from 'valibot';
import type { MeshLevel } from '../../../geometry/levels.js';
import type { MeshData } from '../../../geometry/mesh.js';
import { amount, whole } from './schemas.js';

export const LEVELS_KEY = 'scarpLevels';

const LEVELS = v.pipe(v.array(v.object({ indices: whole, error: amount })), v.maxLength(7));

/** Each names an accessor by its index. */
export function listedLevels(extras: GLTF.IMeshPrimitive['extras']): v.InferOutput<typeof LEVELS> | undefined {
  const result = v.safeParse(LEVELS, extras?.[LEVELS_KEY]);
  return result.success ? result.output : undefined;
}

/** Undefined unless they fit the mesh. Another tool keeps extras, but may drop or renumber what they name. */
export function storedLevels(
  extras: GLTF.IMeshPrimitive['extras'],
  accessors: readonly Accessor[],
  mesh: MeshData,
): MeshLevel[] | undefined {
  const levels = listedLevels(extras)?.map(({ indices, error }) => ({ accessor: accessors[indices], error }));
  let finer = mesh.indices.length;
  const fits = levels?.every(({ accessor }) => {
    const isSpare = accessor?.listParents().length === 1 && accessor.getType() === 'SCALAR';
    const indices: ArrayLike<number> = (isSpare && accessor.getArray()) || [];
    const isCoarser = indices.length > 0 && indices.length < finer && indices.length % 3 === 0;
    finer = indices.length;
    return isCoarser && Array.prototype.every.call(indices, (index) => index >= 0 && 3 * index < mesh.positions.length);
  });
  return fits
    ? levels?.map(({ accessor, error }) => ({ indices: new Uint32Array(accessor.getArray() ?? []), error }))
    : undefined;
}
