import { type Accessor, MathUtils } from '../gltf-transform.js';

/** Many tracks and morph targets may use one accessor. */
const converted = new WeakMap<Accessor, Float32Array>();

/** An accessor's numbers, with normalised integers turned into their fractions. It may be the accessor's own array. */
export function floatsOf(accessor: Accessor): Float32Array {
  const array = accessor.getArray() ?? new Float32Array(0);
  if (array instanceof Float32Array) return array;
  let floats = converted.get(accessor);
  if (floats) return floats;
  floats = new Float32Array(array);
  const type = accessor.getComponentType();
  if (accessor.getNormalized()) floats = floats.map((code) => MathUtils.decodeNormalizedInt(code, type));
  converted.set(accessor, floats);
  return floats;
}
