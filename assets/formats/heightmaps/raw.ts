// Files that are nothing but samples: .r8, .r16, .r32 and .raw, and SRTM's .hgt.
import type { Vec2 } from '../../../engine/math/types.js';
import { viewOf } from '../bytes.js';
import { fileName } from '../file-kind.js';
import { badFile } from '../refusals.js';
import { setThe } from './advice.js';
import type { ReadHeightmapOptions } from './options.js';
import { degreesToMetres, heightOrVoid, type Raster } from './raster.js';
import type { RasterFile } from './raster-file.js';
import { BYTES_OF_TYPE, rawLayoutOf } from './raw-layout.js';
import { oblongRowLength, type Samples } from './row-length.js';

const SRTM_VOID = -32_768;
/** Enough neighbouring samples to tell ground from noise. */
const ORDER_PROBES = { fewest: 256, most: 65_536 } as const;
/** In the wrong byte order, neighbours differ by about a third of the 16-bit range; ground differs by far less. */
const NOISY_STEP_CODES = 6000;
/** In the wrong byte order most floats are absurd: too small for a height, or too large for one and too small for a void. */
const ABSURD_FLOATS = { below: 1e-12, above: 1e6, upTo: 1e30, share: 0.25 } as const;
const BIG_ENDIAN_HINT = `its samples are noise unless they are big-endian: ${setThe('byteOrder', 'big')}, or little.`;

/** How a file's samples are read. */
interface Reading extends Pick<Raster, 'unit' | 'metresPerUnit'> {
  /** NaN for a void. */
  sampleAt(at: number): number;
}

export function openRaw(bytes: Uint8Array, options: ReadHeightmapOptions): RasterFile {
  const { type, size } = rawLayoutOf(bytes, options);
  const view = viewOf(bytes);
  const isBigEndian = { uint8: undefined, uint16: looksBigEndian, float32: floatsLookBigEndian }[type];
  if (!options.byteOrder && isBigEndian?.(view)) throw badFile(options.name, BIG_ENDIAN_HINT);
  const littleEndian = options.byteOrder !== 'big';
  if (type === 'float32') {
    const sampleAt = (at: number): number => heightOrVoid(view.getFloat32(4 * at, littleEndian));
    return openGrid(size, { sampleAt, unit: 'shares-or-lengths' }, options);
  }
  const sampleAt = type === 'uint8' ? (at: number) => bytes[at] : (at: number) => view.getUint16(2 * at, littleEndian);
  return openGrid(size, { sampleAt, unit: { maxCode: 256 ** BYTES_OF_TYPE[type] - 1 } }, options);
}

/** A tile spans one degree each way, and is named after its south-west corner. */
export function openHgt(bytes: Uint8Array, options: ReadHeightmapOptions): RasterFile {
  const view = viewOf(bytes);
  const reading: Reading = {
    sampleAt: (at) => (view.getInt16(2 * at) === SRTM_VOID ? Number.NaN : view.getInt16(2 * at)),
    unit: 'lengths',
    metresPerUnit: 1,
  };
  const file = openGrid(rawLayoutOf(bytes, options).size, reading, options);
  const corner = /([NS])(\d\d)_?([EW])(\d{3})/i.exec(fileName(options.name));
  if (!corner) {
    if (options.cellSize !== undefined) return file;
    const fix = `Name it after its corner, as in N43E007.hgt, or ${setThe('cellSize')}.`;
    throw badFile(options.name, `its name has no latitude, so its cell size is unknown. ${fix}`);
  }
  const [south, west] = [1, 3].map((at) => (/[SW]/i.test(corner[at]) ? -1 : 1) * Number(corner[at + 1]));
  const [across, down] = [1 / (file.width - 1), 1 / (file.height - 1)];
  return {
    ...file,
    cellSize: degreesToMetres([across, down], south + 0.5),
    place: {
      transform: { corner: [west - across / 2, south + 1 + down / 2], perColumn: [across, 0], perRow: [0, -down] },
      crs: { horizontal: { kind: 'geographic', degreesPerUnit: 1 } },
    },
  };
}

function openGrid([width, height]: Vec2, { sampleAt, ...meaning }: Reading, options: ReadHeightmapOptions): RasterFile {
  const length = width * height;
  const at = (index: number): number => (index >= 0 && index < length ? sampleAt(index) : Number.NaN);
  if (!options.rawSize) checkIsSquare({ length, at }, options.name);
  return {
    name: options.name,
    width,
    height,
    async read({ column, row, columns, rows }) {
      const values = new Float32Array(columns * rows);
      for (let line = 0, to = 0; line < rows; line++) {
        const first = (row + line) * width + column;
        for (let from = first; from < first + columns; from++) values[to++] = sampleAt(from);
      }
      return { ...meaning, width: columns, height: rows, values };
    },
  };
}

/** 2048 × 512 has as many samples as 1024 × 1024. */
function checkIsSquare(samples: Samples, name: string): void {
  const width = oblongRowLength(samples);
  if (!width) return;
  const [height, side] = [samples.length / width, Math.sqrt(samples.length)];
  const fix = `${setThe('rawSize', `${width}x${height}`)}, or to ${side}x${side} if it is square`;
  throw badFile(name, `it has the samples of a square, but its rows join up as ${width} × ${height}: ${fix}.`);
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
