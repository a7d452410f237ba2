import { viewOf } from '../../bytes.js';
import { fromHalfFloat } from '../../half-float.js';
import { badFile, damaged, quoted } from '../../refusals.js';
import { unpackB44 } from './b44.js';
import { unpackDwa } from './dwa.js';
import { type BlockShape, type Channel, type Compression, type ExrHeader, readHeader, rowBytesOf } from './header.js';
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

/** An OpenEXR image whose header has been read. */
export interface Exr {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue, or the only grey channel. */
  readonly colours: readonly Channel[];
  readonly alpha?: Channel;
  /** The samples of some channels, pixel by pixel, with the top row first. */
  read(channels: readonly Channel[]): Float32Array;
}

function guarded<Result>(name: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw damaged(name, 'EXR', cause);
  }
}

export function openExr(bytes: Uint8Array, name: string): Exr {
  const header = guarded(name, () => readHeader(bytes, name));
  return {
    width: header.width,
    height: header.height,
    ...pictureIn(header.channels, name),
    read: (channels) => guarded(name, () => readSamples(bytes, header, channels)),
  };
}

/** Channels outside any layer come first. Blender names a render's `ViewLayer.Combined.R`, and so on. */
function pictureIn(channels: readonly Channel[], file: string): Pick<Exr, 'colours' | 'alpha'> {
  const named = (name: string): Channel | undefined => channels.find((one) => one.name.toUpperCase() === name);
  const layers = channels.map(({ name }) => name.slice(0, name.lastIndexOf('.') + 1).toUpperCase());
  for (const layer of ['', ...layers.filter((name) => name.includes('COMBINED')), ...layers]) {
    const colours = [...'RGB'].flatMap((suffix) => named(layer + suffix) ?? []);
    const grey = named(`${layer}Y`);
    const alpha = named(`${layer}A`);
    if (colours.length === 3) return { colours, alpha };
    if (grey && !layer) return { colours: [grey], alpha };
  }
  const others = channels.length > 1 ? channels.filter((channel) => channel !== named('A')) : channels;
  if (others.length === 1) return { colours: others, alpha: channels.length > 1 ? named('A') : undefined };
  const names = quoted(channels.map(({ name }) => name).join(', '));
  throw badFile(file, `its channels are ${names}, so which to read is ambiguous. Save it as RGB or as one channel.`);
}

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

function readSamples(bytes: Uint8Array, header: ExrHeader, wanted: readonly Channel[]): Float32Array {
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
