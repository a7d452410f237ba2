// glTF Transform reads an interleaved accessor through a call for each number, which takes longer than all else in a load.
import type { Document, GLTF, JSONDocument } from '@gltf-transform/core';
import { Accessor, GLB_BUFFER } from '../gltf-transform.js';

const WORD_BYTES = 4;

/**
 * Copies out a checked file's interleaved floats, and empties their accessors in its JSON. Returns the function that
 * gives them to the document which is read from that.
 */
export function takeInterleaved({ json, resources }: JSONDocument): (document: Document) => void {
  const taken = new Map<number, Float32Array<ArrayBuffer>>();
  json.accessors = json.accessors?.map((accessor, index) => {
    const floats = interleavedFloats(accessor, { json, resources });
    if (!floats) return accessor;
    taken.set(index, floats);
    return { ...accessor, bufferView: undefined, count: 0 };
  });
  return (document) => {
    const accessors = document.getRoot().listAccessors();
    for (const [index, floats] of taken) accessors[index].setSparse(false).setArray(floats);
  };
}

function interleavedFloats(
  { bufferView = -1, byteOffset = 0, componentType, count, sparse, type }: GLTF.IAccessor,
  { json, resources }: JSONDocument,
): Float32Array<ArrayBuffer> | undefined {
  const view = json.bufferViews?.[bufferView];
  if (!view?.byteStride || view.extensions || sparse || componentType !== Accessor.ComponentType.FLOAT)
    return undefined;
  const bytes = resources[json.buffers?.[view.buffer].uri ?? GLB_BUFFER];
  const width = Accessor.getElementSize(type);
  const stride = view.byteStride / WORD_BYTES;
  const start = bytes && bytes.byteOffset + (view.byteOffset ?? 0) + byteOffset;
  if (!bytes || count === 0 || stride <= width || !Number.isInteger(stride) || start % WORD_BYTES !== 0)
    return undefined;
  const words = new Int32Array(bytes.buffer, start, (count - 1) * stride + width);
  return new Float32Array(pack(words, { count, width, stride }).buffer);
}

function pack(words: Int32Array, { count, width, stride }: Record<string, number>): Int32Array<ArrayBuffer> {
  const packed = new Int32Array(count * width);
  // Unrolled, since most elements are too short to pay for an inner loop.
  for (let to = 0, from = 0; to < packed.length; to += width, from += stride) {
    packed[to] = words[from];
    if (width > 1) packed[to + 1] = words[from + 1];
    if (width > 2) packed[to + 2] = words[from + 2];
    for (let part = 3; part < width; part++) packed[to + part] = words[from + part];
  }
  return packed;
}
