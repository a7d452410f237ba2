// Turns a block's decompressed bytes into numbers. geotiff's own step misreads big-endian predictors and odd bit depths,
// and has no 64-bit integers or predictor.
import { fromHalfFloat } from '../../half-float.js';
import { FORMAT, type Packing, PREDICTOR } from './packing.js';

type Bytes = Uint8Array<ArrayBuffer>;

/** The samples of the first `rows` rows. It may work in place. Typed arrays are little-endian on every host. */
export function samplesOf(block: Bytes, packing: Packing, rows: number): ArrayLike<number> {
  const { bits, predictor, littleEndian } = packing;
  const rowSamples = packing.blockWidth * packing.stride;
  const length = rows * Math.ceil((rowSamples * bits) / 8);
  if (block.length < length) throw new Error('a block holds too few samples');
  const bytes = block.subarray(0, length);
  if (![8, 16, 32, 64].includes(bits)) return unpackBits(bytes, packing, rows);
  if (predictor === PREDICTOR.floatingPoint) undoFloatPredictor(bytes, packing);
  else if (!littleEndian) swapBytes(bytes, bits / 8);
  if (predictor === PREDICTOR.horizontal) accumulate(wordsOf(bytes, bits), rowSamples, packing.stride);
  return numbersOf(bytes, packing);
}

function swapBytes(bytes: Bytes, size: number): void {
  for (let first = 0; first < bytes.length; first += size) {
    for (let low = first, high = first + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

type Words = Uint8Array | Uint16Array | Uint32Array | BigUint64Array;

function wordsOf({ buffer, byteOffset, length }: Bytes, bits: number): Words {
  const Type = { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array }[bits] ?? BigUint64Array;
  return new Type(buffer, byteOffset, (8 * length) / bits);
}

/** Each word holds its difference from the one `stride` before it in its row. Sums wrap round, as the array's do. */
function accumulate(words: Words, rowLength: number, stride: number): void {
  // Addition is written the same for numbers and for BigInts.
  const sums = words as Uint32Array;
  for (let first = 0; first < sums.length; first += rowLength) {
    for (let at = first + stride; at < first + rowLength; at++) sums[at] += sums[at - stride];
  }
}

/** TIFF Technical Note 3: a row holds the top byte of every sample, then the next, and so on, as differences. */
function undoFloatPredictor(bytes: Bytes, { bits, blockWidth, stride }: Packing): void {
  const size = bits / 8;
  const rowSamples = blockWidth * stride;
  const planes = new Uint8Array(size * rowSamples);
  for (let first = 0; first < bytes.length; first += planes.length) {
    planes.set(bytes.subarray(first, first + planes.length));
    for (let at = stride; at < planes.length; at++) planes[at] += planes[at - stride];
    for (let plane = 0, from = 0; plane < size; plane++) {
      for (let to = first + size - 1 - plane; to < first + planes.length; to += size) bytes[to] = planes[from++];
    }
  }
}

function numbersOf(bytes: Bytes, { format, bits }: Packing): ArrayLike<number> {
  const view = [bytes.buffer, bytes.byteOffset, (8 * bytes.length) / bits] as const;
  if (format === FORMAT.float) {
    if (bits === 16) return Float32Array.from(new Uint16Array(...view), fromHalfFloat);
    return bits === 32 ? new Float32Array(...view) : new Float64Array(...view);
  }
  const signed = format === FORMAT.signed;
  if (bits === 64) return Float64Array.from(signed ? new BigInt64Array(...view) : new BigUint64Array(...view), Number);
  if (!signed) return wordsOf(bytes, bits) as ArrayLike<number>;
  return bits === 8 ? new Int8Array(...view) : bits === 16 ? new Int16Array(...view) : new Int32Array(...view);
}

/** The most significant bit comes first, and each row starts on a byte. */
function unpackBits(bytes: Bytes, packing: Packing, rows: number): ArrayLike<number> {
  const { bits, format } = packing;
  // libtiff and GDAL store three whole bytes with the lowest first in a big-endian file, and the reverse.
  if (bits === 24 && !packing.littleEndian) swapBytes(bytes, 3);
  const rowSamples = packing.blockWidth * packing.stride;
  const samples = new Int32Array(rows * rowSamples);
  const spareBits = 32 - bits;
  for (let row = 0, at = 0; row < rows; row++) {
    const first = row * (bytes.length / rows);
    for (let bit = 0; bit < rowSamples * bits; at++) {
      let value = 0;
      for (const end = bit + bits; bit < end; bit++) {
        value = (value << 1) | ((bytes[first + (bit >> 3)] >> (7 - (bit & 7))) & 1);
      }
      samples[at] = format === FORMAT.signed ? (value << spareBits) >> spareBits : value;
    }
  }
  return samples;
}
