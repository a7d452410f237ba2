// Files that are nothing but samples: .r16 and .raw, .r32, and SRTM's .hgt.
import type { Vec2 } from '../../../engine/math/types.js';
import { viewOf } from '../bytes.js';
import { fileName } from '../file-kind.js';
import { badFile, checkSides, MAX_SIDE, pastLimit } from '../refusals.js';
import { setThe } from './advice.js';
import type { ReadHeightmapOptions } from './options.js';
import { degreesToMetres, markVoids, type Raster } from './raster.js';
import { oblongRowLength } from './row-length.js';

const SRTM_VOID = -32_768;
/** Enough neighbouring samples to tell ground from noise. */
const ORDER_PROBES = { fewest: 256, most: 65_536 } as const;
/** In the wrong byte order, neighbours differ by about a third of the 16-bit range; ground differs by far less. */
const NOISY_STEP_CODES = 6000;
/** In the wrong byte order most floats are absurd: too small for a height, or too large for one and too small for a void. */
const ABSURD_FLOATS = { below: 1e-12, above: 1e6, upTo: 1e30, share: 0.25 } as const;
const BIG_ENDIAN_HINT = `its samples are noise unless they are big-endian: ${setThe('byteOrder', 'big')}, or little.`;

export function decodeR16(bytes: Uint8Array, options: ReadHeightmapOptions): Raster {
  const size = gridSize(bytes.length, 2, options);
  const view = viewOf(bytes);
  if (!options.byteOrder && looksBigEndian(view)) throw badFile(options.name, BIG_ENDIAN_HINT);
  const littleEndian = options.byteOrder !== 'big';
  const grid = readGrid(size, (at) => view.getUint16(2 * at, littleEndian));
  checkIsSquare(grid.values, options);
  return { ...grid, unit: { maxCode: 0xffff } };
}

export function decodeR32(bytes: Uint8Array, options: ReadHeightmapOptions): Raster {
  const view = viewOf(bytes);
  const size = gridSize(bytes.length, 4, options);
  if (!options.byteOrder && floatsLookBigEndian(view)) throw badFile(options.name, BIG_ENDIAN_HINT);
  const littleEndian = options.byteOrder !== 'big';
  const grid = readGrid(size, (at) => view.getFloat32(4 * at, littleEndian));
  checkIsSquare(markVoids(grid.values), options);
  return { ...grid, unit: 'shares-or-lengths' };
}

/** A tile spans one degree each way, and is named after its south-west corner. */
export function decodeHgt(bytes: Uint8Array, options: ReadHeightmapOptions): Raster {
  const view = viewOf(bytes);
  const grid = readGrid(gridSize(bytes.length, 2, options), (at) => view.getInt16(2 * at));
  checkIsSquare(markVoids(grid.values, SRTM_VOID), options);
  const corner = /([NS])(\d\d)_?[EW]\d{3}/i.exec(fileName(options.name));
  if (!corner) {
    if (options.cellSize !== undefined) return { ...grid, unit: 'lengths', metresPerUnit: 1 };
    const fix = `Name it after its corner, as in N43E007.hgt, or ${setThe('cellSize')}.`;
    throw badFile(options.name, `its name has no latitude, so its cell size is unknown. ${fix}`);
  }
  const south = (corner[1].toUpperCase() === 'S' ? -1 : 1) * Number(corner[2]);
  const cellSize = degreesToMetres([1 / (grid.width - 1), 1 / (grid.height - 1)], south + 0.5);
  return { ...grid, unit: 'lengths', metresPerUnit: 1, cellSize };
}

/** The samples along x and z of a file of `length` bytes. */
export function gridSize(length: number, bytesPerSample: number, { name, rawSize }: ReadHeightmapOptions): Vec2 {
  const side = Math.floor(Math.sqrt(length / bytesPerSample));
  if (!rawSize && side > MAX_SIDE) {
    throw pastLimit(name, `it has more samples than the limit of ${MAX_SIDE} a side allows. Crop or resample it.`);
  }
  const [width, height] = rawSize ?? [side, side];
  if (rawSize) checkSides(name, width, height);
  const needed = width * height * bytesPerSample;
  if (length === needed) return [width, height];
  const samples = `${8 * bytesPerSample}-bit samples`;
  if (rawSize) throw badFile(name, `it has ${length} bytes, but ${width} × ${height} ${samples} take ${needed}.`);
  const fix = `It is cut off, or it is not square: then ${setThe('rawSize')}, in columns and rows.`;
  throw badFile(name, `its ${length} bytes are not a square grid of ${samples}. ${fix}`);
}

/** 2048 × 512 has as many samples as 1024 × 1024. */
function checkIsSquare(values: Float32Array, { name, rawSize }: ReadHeightmapOptions): void {
  const width = rawSize ? undefined : oblongRowLength(values);
  if (!width) return;
  const [height, side] = [values.length / width, Math.sqrt(values.length)];
  const fix = `${setThe('rawSize', `${width}x${height}`)}, or to ${side}x${side} if it is square`;
  throw badFile(name, `it has the samples of a square, but its rows join up as ${width} × ${height}: ${fix}.`);
}

function readGrid([width, height]: Vec2, sampleAt: (at: number) => number): Omit<Raster, 'unit'> {
  const values = new Float32Array(width * height);
  for (let at = 0; at < values.length; at++) values[at] = sampleAt(at);
  return { width, height, values };
}

function looksBigEndian(view: DataView): boolean {
  const pairs = view.byteLength / 2 - 1;
  if (pairs < ORDER_PROBES.fewest) return false;
  const stride = Math.ceil(pairs / ORDER_PROBES.most);
  const meanStep = (littleEndian: boolean): number => {
    let sum = 0;
    for (let at = 0; at < pairs; at += stride) {
      sum += Math.abs(view.getUint16(2 * at + 2, littleEndian) - view.getUint16(2 * at, littleEndian));
    }
    return (sum * stride) / pairs;
  };
  return meanStep(true) > Math.max(NOISY_STEP_CODES, 4 * meanStep(false));
}

function floatsLookBigEndian(view: DataView): boolean {
  const count = view.byteLength / 4;
  const stride = Math.ceil(count / ORDER_PROBES.most);
  const { below, above, upTo, share } = ABSURD_FLOATS;
  const absurdShare = (littleEndian: boolean): number => {
    let absurd = 0;
    for (let at = 0; at < count; at += stride) {
      const size = Math.abs(view.getFloat32(4 * at, littleEndian));
      if ((size > 0 && size < below) || (size > above && size < upTo)) absurd++;
    }
    return (absurd * stride) / count;
  };
  return absurdShare(true) > Math.max(share, 4 * absurdShare(false));
}
