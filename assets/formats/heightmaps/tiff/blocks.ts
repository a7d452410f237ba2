// Decompresses a TIFF's tiles or strips.
import { type GeoTIFFImage, getDecoder } from 'geotiff';
import { unpackLzw } from './lzw.js';
import { COMPRESSION, type Packing, unreadPacking } from './packing.js';
import { samplesOf } from './samples.js';

/** Zstandard spends at least four bytes on a run of 128 KiB. */
const MAX_ZSTD_RATIO = 32_768;
/** What may be wrapped round a LERC block, by the second of its parameters. */
const LERC_WRAPPINGS = [COMPRESSION.none, COMPRESSION.deflate, COMPRESSION.zstd];
/** A LERC block is at worst its raw samples, a mask and a header. */
const LERC_GROWTH = { factor: 2, bytes: 4096 } as const;

/** Gives the samples of a block's first `rows` rows, pixel by pixel. */
export type BlockDecoder = (packed: Uint8Array, rows: number) => Promise<ArrayLike<number>>;
type Decompressor = (packed: Uint8Array) => Promise<Uint8Array<ArrayBuffer>>;

export async function blockDecoderFor(image: GeoTIFFImage, packing: Packing, name: string): Promise<BlockDecoder> {
  const { compression, blockWidth, stride, bits } = packing;
  const blockBytes = image.getTileHeight() * Math.ceil((blockWidth * stride * bits) / 8);
  if (compression !== COMPRESSION.lerc) {
    const decompress = await decompressorFor(image, compression, blockBytes);
    return async (packed, rows) => {
      if (compression === COMPRESSION.lzw && isOldLzw(packed)) throw unreadPacking(name, 'old-style LZW compression');
      return samplesOf(await decompress(packed), packing, rows);
    };
  }
  const [, wrapping = 0] = ((await image.getFileDirectory().loadValue('LercParameters')) ?? []) as number[];
  if (!LERC_WRAPPINGS[wrapping]) throw unreadPacking(name, `LERC with added compression number ${wrapping}`);
  const capacity = LERC_GROWTH.factor * blockBytes + LERC_GROWTH.bytes;
  const unwrap = await decompressorFor(image, LERC_WRAPPINGS[wrapping], capacity);
  const { unpackLerc } = await import('./lerc.js');
  return async (packed, rows) => unpackLerc(await unwrap(packed), packing, rows);
}

/** Before TIFF 6.0 the codes were written lowest bit first, which shows in the clear code that starts a block. */
function isOldLzw(packed: Uint8Array): boolean {
  return packed[0] === 0 && (packed[1] & 1) === 1;
}

/** Its result is a new array, which may be changed. */
async function decompressorFor(image: GeoTIFFImage, compression: number, capacity: number): Promise<Decompressor> {
  if (compression === COMPRESSION.none) return async (packed) => new Uint8Array(packed);
  if (compression === COMPRESSION.lzw) return async (packed) => unpackLzw(packed, capacity);
  if (compression === COMPRESSION.zstd) {
    const zstd = new (await import('zstddec')).ZSTDDecoder();
    await zstd.init();
    // Given no size, as by geotiff, zstddec streams, and never stops on a damaged block.
    return async (packed) =>
      zstd.decode(packed, Math.min(capacity, MAX_ZSTD_RATIO * packed.length)) as Uint8Array<ArrayBuffer>;
  }
  const parameters = { JPEGTables: await image.getFileDirectory().loadValue('JPEGTables') };
  const decoder = await getDecoder(compression, parameters as unknown as Parameters<typeof getDecoder>[1]);
  return async (packed) => new Uint8Array((await decoder.decodeBlock(new Uint8Array(packed).buffer)) as ArrayBuffer);
}
