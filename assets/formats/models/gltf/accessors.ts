import { type Accessor, MathUtils } from '@gltf-transform/core';

/** An accessor's numbers, with normalised integers turned into their fractions. It may be the accessor's own array. */
export function floatsOf(accessor: Accessor): Float32Array {
  const array = accessor.getArray() ?? new Float32Array(0);
  if (array instanceof Float32Array) return array;
  const floats = new Float32Array(array);
  if (!accessor.getNormalized()) return floats;
  const type = accessor.getComponentType();
  return floats.map((code) => MathUtils.decodeNormalizedInt(code, type));
}
