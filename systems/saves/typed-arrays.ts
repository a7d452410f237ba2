// Large typed arrays as text: their bytes, grouped by significance, deflated, and in base 64.
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { TYPED_ARRAYS, type TypedArrayName } from '../../assets/typed-arrays.js';

type TypedArray = InstanceType<(typeof TYPED_ARRAYS)[TypedArrayName]>;

/** Neighbouring numbers mostly share their high bytes, which deflate only finds once they lie together. */
function transposed(bytes: Uint8Array, rows: number): Uint8Array<ArrayBuffer> {
  const columns = bytes.length / rows;
  const result = new Uint8Array(bytes.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = bytes[row * columns + column];
  }
  return result;
}

export function pack({ buffer, byteOffset, byteLength, length }: TypedArray): string {
  const planes = transposed(new Uint8Array(buffer, byteOffset, byteLength), length);
  return btoa(strFromU8(deflateSync(planes), true));
}

export function unpack(name: TypedArrayName, text: string): TypedArray {
  const Type = TYPED_ARRAYS[name];
  return new Type(transposed(inflateSync(strToU8(atob(text), true)), Type.BYTES_PER_ELEMENT).buffer);
}
