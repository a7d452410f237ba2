// TIFF 6.0, section 13. geotiff has its own, but one wrong byte can send that round a loop until memory runs out.

const CLEAR = 256;
const END = 257;
const FIRST_STRING = 258;
const FEWEST_BITS = 9;
const MOST_BITS = 12;

/** Unpacks at most `capacity` bytes. A string in the table is a stretch of what has been unpacked already. */
export function unpackLzw(packed: Uint8Array, capacity: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.min(capacity, packed.length * 2 ** MOST_BITS));
  // The string of code n runs from starts[n] to starts[n + 1], and takes that last byte too.
  const starts = new Uint32Array((1 << MOST_BITS) + 1);
  let next = FIRST_STRING;
  let width = FEWEST_BITS;
  let length = 0;
  for (let bit = 0; bit + width <= 8 * packed.length && length < bytes.length; ) {
    const code = readCode(packed, bit, width);
    bit += width;
    if (code === END) break;
    if (code === CLEAR) {
      next = FIRST_STRING;
      width = FEWEST_BITS;
      continue;
    }
    if (code >= next) throw new Error('its LZW data names a string that it has not defined');
    if (next < starts.length) starts[next++] = length;
    if (code < CLEAR) bytes[length++] = code;
    else for (let from = starts[code]; from <= starts[code + 1]; from++) bytes[length++] = bytes[from];
    if (next === 1 << width && width < MOST_BITS) width++;
  }
  return length < bytes.length ? bytes.slice(0, length) : bytes;
}

/** The most significant bit comes first. */
function readCode(packed: Uint8Array, bit: number, width: number): number {
  const at = Math.floor(bit / 8);
  const window = (packed[at] << 16) | (packed[at + 1] << 8) | packed[at + 2];
  return (window >> (24 - width - (bit % 8))) & ((1 << width) - 1);
}
