import { viewOf } from '../../bytes.js';
import { fromHalfFloat } from '../../half-float.js';
import { unpackB44 } from './b44.js';
import { unpackDwa } from './dwa.js';
import { type BlockShape, type Channel, type Compression, type ExrHeader, rowBytesOf } from './header.js';
import { unpackPiz } from './piz.js';
import { expandRuns, inflate, undoPrediction, unpackPxr24 } from './zip.js';

type Unpacker = (packed: Uint8Array, shape: BlockShape, length: number) => Uint8Array;

const unpackZip: Unpacker = (packed, _, length) => undoPrediction(inflate(packed, length));
const UNPACKERS: Readonly<Record<Compression, Unpacker>> = {
  none: (packed) => packed,
  RLE: (packed, _, length) => undoPrediction(expandRuns(packed, length)),
  ZIPS: unpackZip,
  ZIP: unpackZip,
  PIZ: unpackPiz,
  PXR24: unpackPxr24,
  B44: unpackB44,
  B44A: unpackB44,
  DWAA: unpackDwa,
  DWAB: unpackDwa,
};
/** No compression packs a block smaller by more than this. DWA comes nearest, with a flat one. */
const MAX_RATIO = 2 ** 17;
const MAX_BLOCK_BYTES = 2 ** 30;

interface Block extends BlockShape {
  readonly left: number;
  readonly top: number;
  readonly packed: Uint8Array;
}

/** Of the full-size level, whose offsets are first in the table. */
function blocksIn(bytes: Uint8Array, header: ExrHeader): Block[] {
  const { width, height, block, channels, table, isTiled } = header;
  const view = viewOf(bytes);
  const across = Math.ceil(width / block.columns);
  const count = across * Math.ceil(height / block.rows);
  if (table + 8 * count > bytes.length) throw new Error('it ends within its table of blocks');
  let end = table + 8 * Math.max(count, header.blockCount);
  return Array.from({ length: count }, (_, index) => {
    // Some writers, exrmultipart among them, leave the table blank.
    const at = (Number(view.getBigUint64(table + 8 * index, true)) || end) + (header.isMultiPart ? 4 : 0);
    const start = at + (isTiled ? 20 : 8);
    end = start <= bytes.length ? start + view.getUint32(start - 4, true) : Infinity;
    if (end > bytes.length) throw new Error(`block ${index + 1} of ${count} lies past its end`);
    const [column, row] = [index % across, Math.floor(index / across)];
    const [left, top] = [column * block.columns, row * block.rows];
    const place = isTiled ? [column, row, 0, 0] : [header.top + top];
    if (place.some((number, field) => view.getInt32(at + 4 * field, true) !== number)) {
      throw new Error(`block ${index + 1} is not where its table says`);
    }
    const shape = {
      columns: Math.min(block.columns, width - left),
      rows: Math.min(block.rows, height - top),
      channels,
    };
    if (shape.rows * rowBytesOf(shape) > Math.min(MAX_RATIO * (end - start), MAX_BLOCK_BYTES)) {
      throw new Error(`block ${index + 1} cannot hold its pixels`);
    }
    return { ...shape, left, top, packed: bytes.subarray(start, end) };
  });
}

/** The samples of some channels, pixel by pixel, with the top row first. */
export function readSamples(bytes: Uint8Array, header: ExrHeader, wanted: readonly Channel[]): Float32Array {
  let samples: Float32Array | undefined;
  for (const block of blocksIn(bytes, header)) {
    const { columns, rows, channels, packed } = block;
    const rowBytes = rowBytesOf(block);
    // A block that would not shrink is stored as it is.
    const unpack = UNPACKERS[packed.length === rows * rowBytes ? 'none' : header.compression];
    const view = viewOf(unpack(packed, block, rows * rowBytes));
    if (view.byteLength !== rows * rowBytes) throw new Error('a block unpacks to the wrong size');
    // A header that claims more than the file holds has failed by now, before the whole image is allocated.
    samples ??= new Float32Array(header.width * header.height * wanted.length);
    for (const [slot, channel] of wanted.entries()) {
      const before = rowBytesOf({ columns, rows, channels: channels.slice(0, channels.indexOf(channel)) });
      for (let row = 0; row < rows; row++) {
        let from = row * rowBytes + before;
        let to = ((block.top + row) * header.width + block.left) * wanted.length + slot;
        for (let column = 0; column < columns; column++, from += channel.bytes, to += wanted.length) {
          samples[to] = sampleAt(view, from, channel);
        }
      }
    }
  }
  return samples as Float32Array;
}

function sampleAt(view: DataView, at: number, { type }: Channel): number {
  if (type === 'half') return fromHalfFloat(view.getUint16(at, true));
  return type === 'float' ? view.getFloat32(at, true) : view.getUint32(at, true);
}
