import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { boxOfPositions } from '../../geometry/bounds.js';
import {
  type Accessor,
  type BufferView,
  type Compression,
  FLOAT,
  MESHOPT,
  packGlb,
  padded,
  UNSIGNED_INT,
} from '../tileset/gltf.js';

export const VERTEX_TARGET = 34962;
export const INDEX_TARGET = 34963;
const NUMBER_BYTES = 4;
/** The exponential filter gives each number a signed 24-bit mantissa. */
const MAX_MANTISSA = 2 ** 23 - 1;
/** EXT_meshopt_compression allows only the first version of the vertex codec. */
const VERTEX_CODEC = 0;
/** The buffer that holds the compressed bytes, the one that stands for their decoded form, and the first shared one. */
const BUFFERS = { compressed: 0, decoded: 1, shared: 2 };

export function typeOf(width: number): string {
  return width === 1 ? 'SCALAR' : `VEC${width}`;
}

/**
 * Rounds to multiples of 2 to the power of `exponent`, in the form of meshopt's exponential filter. The library would
 * choose an exponent for each file, and neighbouring chunks would then round their common edge differently.
 */
function quantize(values: Float32Array, finestExponent: number): { words: Int32Array; rounded: Float32Array } {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  let exponent = finestExponent;
  while (largest > MAX_MANTISSA * 2 ** exponent) exponent++;
  const step = 2 ** exponent;
  const words = new Int32Array(values.length);
  const rounded = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) {
    const mantissa = Math.round(values[at] / step);
    words[at] = (exponent << 24) | (mantissa & 0xffffff);
    rounded[at] = mantissa * step;
  }
  return { words, rounded };
}

/** Collects the buffers, views and accessors of one compressed glb. `MeshoptEncoder` must be ready. */
export class GlbBuilder {
  readonly #views: BufferView[] = [];
  readonly #accessors: Accessor[] = [];
  readonly #shared: { uri: string; byteLength: number }[] = [];
  readonly #streams: [offset: number, bytes: Uint8Array][] = [];
  #compressedBytes = 0;
  #decodedBytes = 0;

  accessor(accessor: Accessor): number {
    return this.#accessors.push(accessor) - 1;
  }

  /** Returns the view, and the values as a reader will get them. */
  floatView(values: Float32Array, options: { width: number; exponent: number; target?: number }) {
    const { width, exponent, target } = options;
    const { words, rounded } = quantize(values, exponent);
    const bufferView = this.#compress(
      words,
      width * NUMBER_BYTES,
      { mode: 'ATTRIBUTES', filter: 'EXPONENTIAL' },
      target,
    );
    return { bufferView, rounded };
  }

  /** A view of numbers that are not rounded. */
  exactView(values: Float32Array, width: number): number {
    return this.#compress(new Int32Array(values.buffer), width * NUMBER_BYTES, { mode: 'ATTRIBUTES' }, undefined);
  }

  vertices(values: Float32Array, options: { width: number; exponent: number; bounded: boolean }): number {
    const { width, bounded } = options;
    const { bufferView, rounded } = this.floatView(values, { ...options, target: VERTEX_TARGET });
    const count = values.length / width;
    const extremes = bounded ? boxOfPositions(rounded) : {};
    return this.accessor({ bufferView, componentType: FLOAT, count, type: typeOf(width), ...extremes });
  }

  indices(indices: Uint32Array): number {
    const bufferView = this.#compress(indices, NUMBER_BYTES, { mode: 'TRIANGLES' }, INDEX_TARGET);
    return this.accessor({ bufferView, componentType: UNSIGNED_INT, count: indices.length, type: typeOf(1) });
  }

  /** A view of bytes as they are. */
  plainView(bytes: Uint8Array): number {
    const byteOffset = this.#compressedBytes;
    this.#streams.push([byteOffset, bytes]);
    this.#compressedBytes += padded(bytes.length);
    return this.#views.push({ buffer: BUFFERS.compressed, byteOffset, byteLength: bytes.length }) - 1;
  }

  /** A view of uncompressed bytes in a file that other chunks refer to as well. */
  sharedView(file: { uri: string; byteLength: number }, view: Omit<BufferView, 'buffer'>): number {
    if (!this.#shared.some(({ uri }) => uri === file.uri)) this.#shared.push(file);
    const buffer = BUFFERS.shared + this.#shared.findIndex(({ uri }) => uri === file.uri);
    return this.#views.push({ buffer, ...view }) - 1;
  }

  /** glTF allows no empty list, so those are left out. */
  pack(json: object): Uint8Array<ArrayBuffer> {
    const binary = new Uint8Array(this.#compressedBytes);
    for (const [offset, bytes] of this.#streams) binary.set(bytes, offset);
    const decoded = { byteLength: this.#decodedBytes, extensions: { [MESHOPT]: { fallback: true } } };
    const buffers = binary.length > 0 ? [{ byteLength: binary.length }, decoded, ...this.#shared] : [];
    const parts = Object.entries({ ...json, accessors: this.#accessors, bufferViews: this.#views, buffers });
    return packGlb(Object.fromEntries(parts.filter(([, part]) => part.length !== 0)), binary);
  }

  #compress(
    words: Int32Array | Uint32Array,
    byteStride: number,
    codec: Pick<Compression, 'mode' | 'filter'>,
    target: number | undefined,
  ): number {
    const count = words.byteLength / byteStride;
    const source = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
    const bytes = MeshoptEncoder.encodeGltfBuffer(source, count, byteStride, codec.mode, VERTEX_CODEC);
    const place = { buffer: BUFFERS.compressed, byteOffset: this.#compressedBytes, byteLength: bytes.length };
    const view: BufferView = {
      buffer: BUFFERS.decoded,
      byteOffset: this.#decodedBytes,
      byteLength: words.byteLength,
      target,
      extensions: { [MESHOPT]: { ...place, byteStride, count, ...codec } },
    };
    this.#streams.push([this.#compressedBytes, bytes]);
    this.#compressedBytes += padded(bytes.length);
    this.#decodedBytes += words.byteLength;
    return this.#views.push(view) - 1;
  }
}
