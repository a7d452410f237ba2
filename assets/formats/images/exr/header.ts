// The layout of an OpenEXR file: https://openexr.com/en/latest/OpenEXRFileLayout.html
import { viewOf } from '../../bytes.js';
import { badFile, checkSampleCount } from '../../refusals.js';

/** By their numbers in a header, with the rows in a block of each. */
const COMPRESSIONS = [
  ['none', 1],
  ['RLE', 1],
  ['ZIPS', 1],
  ['ZIP', 16],
  ['PIZ', 32],
  ['PXR24', 16],
  ['B44', 32],
  ['B44A', 32],
  ['DWAA', 32],
  ['DWAB', 256],
] as const;
const SAMPLE_TYPES = ['uint', 'half', 'float'] as const;
const FLAG = { tiled: 0x200, deep: 0x800, multiPart: 0x1000 } as const;
const MAX_NAME_BYTES = 255;
const MAX_CHANNELS = 1024;

export type Compression = (typeof COMPRESSIONS)[number][0];

export interface Channel {
  readonly name: string;
  readonly type: (typeof SAMPLE_TYPES)[number];
  /** Of a sample. */
  readonly bytes: number;
  /** Whether lossy compression should take it as perceptually linear already. */
  readonly isLinear: boolean;
}

/** Some rows of pixels. Unpacked, each row has all of one channel's samples and then the next one's. */
export interface BlockShape {
  readonly columns: number;
  readonly rows: number;
  readonly channels: readonly Channel[];
}

export interface ExrHeader {
  readonly width: number;
  readonly height: number;
  /** The number of the first row. */
  readonly top: number;
  readonly channels: readonly Channel[];
  readonly compression: Compression;
  /** The size of a full block. */
  readonly block: { readonly columns: number; readonly rows: number };
  readonly isTiled: boolean;
  readonly isMultiPart: boolean;
  /** Where the table of the blocks' offsets starts. */
  readonly table: number;
  /** The blocks of all the parts, in a file that has several. */
  readonly blockCount: number;
}

export function rowBytesOf({ columns, channels }: BlockShape): number {
  return columns * channels.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** A name that ends in a zero byte. */
export function nameAt(bytes: Uint8Array, at: number): string {
  const text = bytes.subarray(at, at + MAX_NAME_BYTES + 1);
  if (!text.includes(0)) throw new Error('it ends within its header');
  return String.fromCharCode(...text.subarray(0, text.indexOf(0)));
}

function readAttributes(bytes: Uint8Array, start: number): { attributes: Map<string, Uint8Array>; end: number } {
  const attributes = new Map<string, Uint8Array>();
  let at = start;
  for (let key = nameAt(bytes, at); key; key = nameAt(bytes, at)) {
    at += key.length + 1;
    at += nameAt(bytes, at).length + 1;
    if (at + 4 > bytes.length) throw new Error('it ends within its header');
    const end = at + 4 + viewOf(bytes).getUint32(at, true);
    attributes.set(key, bytes.subarray(at + 4, end));
    at = end;
  }
  return { attributes, end: at + 1 };
}

function readChannels(list: Uint8Array, file: string): Channel[] {
  const view = viewOf(list);
  const channels: Channel[] = [];
  for (let at = 0, name = nameAt(list, 0); name; at += 16, name = nameAt(list, at)) {
    at += name.length + 1;
    const type = SAMPLE_TYPES[view.getUint32(at, true)];
    if (!type || channels.length === MAX_CHANNELS) throw new Error('its list of channels makes no sense');
    if (view.getInt32(at + 8, true) !== 1 || view.getInt32(at + 12, true) !== 1) {
      throw badFile(file, 'this EXR has subsampled channels, which Scarp does not read. Save it as RGB.');
    }
    channels.push({ name, type, bytes: type === 'half' ? 2 : 4, isLinear: list[at + 4] !== 0 });
  }
  if (channels.length === 0) throw new Error('it has no channels');
  return channels;
}

function blocksOf(attributes: ReadonlyMap<string, Uint8Array>): number {
  const count = attributes.get('chunkCount');
  return count ? viewOf(count).getUint32(0, true) : 0;
}

/** Of the file's first part. */
export function readHeader(bytes: Uint8Array, name: string): ExrHeader {
  const { attributes, end } = readAttributes(bytes, 8);
  const flags = viewOf(bytes).getUint32(4, true);
  const needed = (key: string): Uint8Array => {
    if (!attributes.has(key)) throw new Error(`its header has no ${key}`);
    return attributes.get(key) as Uint8Array;
  };
  const kind = new TextDecoder().decode(attributes.get('type'));
  if (kind ? kind.startsWith('deep') : flags & FLAG.deep) {
    throw badFile(name, 'this is a deep EXR, with many samples in a pixel. Save it as a flat image.');
  }
  const isMultiPart = (flags & FLAG.multiPart) !== 0;
  let [table, blockCount] = [end, blocksOf(attributes)];
  while (isMultiPart && bytes[table] !== 0) {
    const part = readAttributes(bytes, table);
    table = part.end;
    blockCount += blocksOf(part.attributes);
  }
  if (isMultiPart) table++;

  const [left, top, right, bottom] = [0, 4, 8, 12].map((at) => viewOf(needed('dataWindow')).getInt32(at, true));
  const [width, height] = [right - left + 1, bottom - top + 1];
  checkSampleCount(name, width, height);
  const [number] = needed('compression');
  if (!COMPRESSIONS[number]) {
    throw badFile(name, `this EXR uses compression number ${number}, which Scarp does not read. Save it with ZIP.`);
  }
  const [compression, blockRows] = COMPRESSIONS[number];
  const isTiled = isMultiPart ? kind === 'tiledimage' : (flags & FLAG.tiled) !== 0;
  const [columns, rows] = isTiled
    ? [0, 4].map((at) => viewOf(needed('tiles')).getUint32(at, true))
    : [width, blockRows];
  if (columns * rows === 0) throw new Error('its tiles have no size');
  const channels = readChannels(needed('channels'), name);
  const block = { columns, rows };
  return { width, height, top, channels, compression, block, isTiled, isMultiPart, table, blockCount };
}
