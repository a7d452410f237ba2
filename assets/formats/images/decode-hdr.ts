// Radiance pictures: Greg Ward, "Real Pixels", Graphics Gems II. A pixel is three mantissas and a shared exponent.

import type { RadiancePixels } from '../../geometry/material.js';
import { startsWith } from '../bytes.js';
import { badFile, checkSides, damaged, quoted } from '../refusals.js';

const MAX_HEADER_BYTES = 65_536;
/** The exponent's bias of 128, and the mantissa's eight bits. */
const EXPONENT_OFFSET = 136;
/** A count above this starts a run; any other starts that many separate bytes. */
const RUN_FLAG = 128;
const MAX_RUN = 127;
const ROW_MARK = 2;

/** Decodes a Radiance `.hdr` to linear radiance. `name` is for messages. */
export function decodeHdr(bytes: Uint8Array, name = 'The sky'): RadiancePixels {
  const { width, height, bottomFirst, exposure, start } = readHeader(bytes, name);
  const fewestRowBytes = Math.min(4 * width, 4 + 8 * Math.ceil(width / MAX_RUN));
  if (bytes.length - start < height * fewestRowBytes) throw damaged(name, 'HDR', `it is too short for ${height} rows`);
  const scales = Array.from({ length: 256 }, (_, code) => (code === 0 ? 0 : 2 ** (code - EXPONENT_OFFSET) / exposure));
  const data = new Float32Array(3 * width * height);
  const codes = new Uint8Array(4 * width);
  for (let row = 0, at = start; row < height; row++) {
    at = readRow(bytes, at, codes);
    if (at > bytes.length) throw damaged(name, 'HDR', `row ${row + 1} of ${height} is incomplete`);
    const first = (bottomFirst ? height - 1 - row : row) * width;
    for (let column = 0; column < width; column++) {
      const scale = scales[codes[4 * column + 3]];
      const to = 3 * (first + column);
      for (let channel = 0; channel < 3; channel++) data[to + channel] = scale * codes[4 * column + channel];
    }
  }
  return { width, height, data };
}

interface Header {
  readonly width: number;
  readonly height: number;
  readonly bottomFirst: boolean;
  /** What the radiance was multiplied by before it was stored. */
  readonly exposure: number;
  /** Where the pixels begin. */
  readonly start: number;
}

function readHeader(bytes: Uint8Array, name: string): Header {
  if (!startsWith(bytes, '#?')) throw badFile(name, 'this is not a Radiance .hdr picture. Save it as one.');
  const text = new TextDecoder('latin1').decode(bytes.subarray(0, MAX_HEADER_BYTES));
  const size = /\n\r?\n([-+])Y (\d+) \+X (\d+)\r?\n/.exec(text);
  if (!size) throw damaged(name, 'HDR', 'its header has no size of the form "-Y rows +X columns"');
  const settings = text.slice(0, size.index);
  const format = /^FORMAT=(\S*)/m.exec(settings)?.[1];
  if (format && format !== '32-bit_rle_rgbe') throw badFile(name, `its format is ${quoted(format)}. Save it as RGBE.`);
  const exposure = [...settings.matchAll(/^EXPOSURE=(.*)/gm)].reduce((product, line) => product * Number(line[1]), 1);
  if (!(exposure > 0)) throw damaged(name, 'HDR', 'its EXPOSURE is not a positive number');
  const [height, width] = size.slice(2).map(Number);
  checkSides(name, width, height);
  return { width, height, bottomFirst: size[1] === '+', exposure, start: size.index + size[0].length };
}

/** Fills `codes`, and returns where the next row starts: past the end of the file if this one is broken. */
function readRow(bytes: Uint8Array, start: number, codes: Uint8Array): number {
  const width = codes.length / 4;
  const marked = bytes[start] === ROW_MARK && bytes[start + 1] === ROW_MARK;
  if (!marked || 256 * bytes[start + 2] + bytes[start + 3] !== width) {
    codes.set(bytes.subarray(start, start + codes.length));
    return start + codes.length;
  }
  let at = start + 4;
  for (let channel = 0; channel < 4; channel++) {
    for (let column = 0; column < width; ) {
      const isRun = bytes[at] > RUN_FLAG;
      const count = isRun ? bytes[at] - RUN_FLAG : bytes[at];
      if (!(count > 0 && column + count <= width)) return Infinity;
      for (let step = 0; step < count; step++) codes[4 * column++ + channel] = bytes[at + 1 + (isRun ? 0 : step)];
      at += 1 + (isRun ? 1 : count);
    }
  }
  return at;
}
