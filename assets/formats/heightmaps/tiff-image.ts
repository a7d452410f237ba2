// Opens a TIFF with geotiff, and steers round the files that it would misread or allocate too much for.
import { GeoTIFF, type GeoTIFFImage, getDecoder, type Pool } from 'geotiff';
import { badFile, checkSides } from '../refusals.js';
import { unpackLzw } from './lzw.js';

/** geotiff reads ahead by up to this much, whatever the size of the file. */
const READ_AHEAD_BYTES = 4096;
const PREDICTOR = { none: 1, horizontal: 2 } as const;
const COMPRESSION = { lzw: 5, lerc: 34_887, zstd: 50_000 } as const;
/** Zstandard spends at least four bytes on a run of 128 KiB. */
const MAX_ZSTD_RATIO = 32_768;

export interface TiffImage {
  readonly image: GeoTIFFImage;
  /** To be given to each read. */
  readonly pool: Pool;
  /** The bytes in each tile or strip, row by row. A sparse file has none in those that hold no data. */
  readonly blockLengths: ArrayLike<number>;
}

interface Slice {
  readonly offset: number;
  readonly length: number;
}

export async function openTiff(bytes: Uint8Array, name: string): Promise<TiffImage> {
  const copy = ({ offset, length }: Slice): ArrayBuffer => {
    const fits = offset < bytes.length && length <= 2 * bytes.length + READ_AHEAD_BYTES;
    if (!fits) throw new Error('it points past its end');
    return new Uint8Array(bytes.subarray(offset, offset + length)).buffer;
  };
  const source = { fetch: async (slices: Slice[]) => slices.map(copy) };
  const tiff = await GeoTIFF.fromSource(source as Parameters<typeof GeoTIFF.fromSource>[0]);
  // Tags that geotiff reads on demand are always taken as little-endian, and are allocated at whatever size they claim.
  tiff.parser.eager = true;
  const image = await tiff.getImage();
  const blockLengths = await checkedBlocks(image, bytes.length, name);
  // geotiff drops LERC's mask, which would turn such voids into ground at 0 m.
  if (image.getFileDirectory().getValue('Compression') === COMPRESSION.lerc && Number.isNaN(image.getGDALNoData())) {
    throw badFile(name, 'LERC compression with NaN for voids cannot be read. Save it with DEFLATE, LZW or ZSTD.');
  }
  const pool = await decodersFor(image);
  // A header that claims more than the file holds fails on its last sample, before the whole grid is allocated.
  const [right, bottom] = [image.getWidth(), image.getHeight()];
  await image.readRasters({ window: [right - 1, bottom - 1, right, bottom], samples: [0], pool });
  return { image, pool, blockLengths };
}

async function checkedBlocks(image: GeoTIFFImage, fileBytes: number, name: string): Promise<ArrayLike<number>> {
  checkSides(name, image.getWidth(), image.getHeight());
  checkSides(name, image.getTileWidth(), image.getTileHeight());
  const directory = image.getFileDirectory();
  const offsets = (await directory.loadValue(image.isTiled ? 'TileOffsets' : 'StripOffsets')) ?? [];
  const lengths = (await directory.loadValue(image.isTiled ? 'TileByteCounts' : 'StripByteCounts')) ?? [];
  const blocks =
    Math.ceil(image.getWidth() / image.getTileWidth()) * Math.ceil(image.getHeight() / image.getTileHeight());
  if (!(offsets.length >= blocks)) throw new Error(`it lists fewer than its ${blocks} blocks`);
  for (let block = 0; block < offsets.length; block++) {
    if (!(offsets[block] + lengths[block] <= fileBytes)) throw new Error(`block ${block + 1} lies past its end`);
  }
  return lengths;
}

/** geotiff's decoders, but for LZW, Zstandard and big-endian files. It takes them in the shape of a worker pool. */
async function decodersFor(image: GeoTIFFImage): Promise<Pool> {
  const predictor = (await image.getFileDirectory().loadValue('Predictor')) ?? PREDICTOR.none;
  // geotiff undoes a predictor as if the file were little-endian. The floating-point one has one order in every file.
  const mustSwap = !image.littleEndian && predictor === PREDICTOR.horizontal;
  if (predictor !== PREDICTOR.none) image.littleEndian = true;
  const blockBytes = image.getTileWidth() * image.getTileHeight() * image.getBytesPerPixel();
  const bindParameters = (...[compression, parameters]: Parameters<typeof getDecoder>) => ({
    async decode(block: ArrayBuffer) {
      const decoder = await getDecoder(compression, parameters);
      const unpack = (await ownUnpacker(compression, blockBytes)) ?? decoder.decodeBlock.bind(decoder);
      decoder.decodeBlock = async (packed) => {
        const samples = await unpack(packed);
        return mustSwap ? swapBytes(samples, image.getSampleByteSize(0)) : samples;
      };
      return decoder.decode(block);
    },
  });
  return { bindParameters } as unknown as Pool;
}

type Unpacker = (packed: ArrayBufferLike) => ArrayBufferLike;

async function ownUnpacker(compression: number, blockBytes: number): Promise<Unpacker | undefined> {
  if (compression === COMPRESSION.lzw) return (packed) => unpackLzw(new Uint8Array(packed), blockBytes).buffer;
  if (compression !== COMPRESSION.zstd) return undefined;
  const zstd = new (await import('zstddec')).ZSTDDecoder();
  await zstd.init();
  // Given no size, as by geotiff, zstddec streams, and never stops on a damaged block.
  return (packed) =>
    zstd.decode(new Uint8Array(packed), Math.min(blockBytes, MAX_ZSTD_RATIO * packed.byteLength)).buffer;
}

function swapBytes(block: ArrayBufferLike, sampleBytes: number): ArrayBuffer {
  const bytes = new Uint8Array(block);
  return bytes.map((_, at) => bytes[at + sampleBytes - 1 - 2 * (at % sampleBytes)]).buffer;
}
