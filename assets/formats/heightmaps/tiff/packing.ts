// How a TIFF stores its samples. The numbers are codes from TIFF 6.0 and its registered extensions.
import type { GeoTIFFImage } from 'geotiff';
import type { ScarpError } from '../../../../engine/errors.js';
import { badFile } from '../../refusals.js';

export const COMPRESSION = {
  none: 1,
  lzw: 5,
  jpeg: 7,
  deflate: 8,
  packBits: 32_773,
  oldDeflate: 32_946,
  lerc: 34_887,
  zstd: 50_000,
} as const;
export const PREDICTOR = { none: 1, horizontal: 2, floatingPoint: 3 } as const;
export const FORMAT = { unsigned: 1, signed: 2, float: 3, unspecified: 4 } as const;
export const INTERPRETATION = {
  whiteIsZero: 0,
  blackIsZero: 1,
  rgb: 2,
  palette: 3,
  mask: 4,
  cmyk: 5,
  yCbCr: 6,
} as const;

const UNREAD_COMPRESSIONS: Readonly<Record<number, string>> = {
  2: 'CCITT RLE',
  3: 'CCITT Fax 3',
  4: 'CCITT Fax 4',
  6: 'old-style JPEG',
  32909: 'PixarLog',
  34661: 'JBIG',
  34676: 'SGILog',
  34712: 'JPEG 2000',
  34925: 'LZMA',
  50001: 'WebP',
  50002: 'JPEG XL',
  52546: 'JPEG XL',
};
const COMPLEX_FORMATS = [5, 6];
const REVERSED_FILL_ORDER = 2;
/** The compressions after which a predictor's tag has a meaning. */
const PREDICTED: readonly number[] = [COMPRESSION.lzw, COMPRESSION.deflate, COMPRESSION.oldDeflate, COMPRESSION.zstd];

export interface Packing {
  readonly compression: number;
  readonly predictor: number;
  readonly format: number;
  readonly bits: number;
  readonly littleEndian: boolean;
  /** The samples of each pixel in one block: all the bands', or one if each band has blocks of its own. */
  readonly stride: number;
  /** In pixels. */
  readonly blockWidth: number;
}

/** For a file that may well be sound. */
export function unreadPacking(name: string, packing: string): ScarpError {
  const fix = 'Save it as one band of integers or 32-bit floats, compressed with Deflate, LZW or Zstandard.';
  return badFile(name, `this TIFF uses ${packing}, which Scarp does not read. ${fix}`);
}

export async function packingOf(image: GeoTIFFImage, name: string): Promise<Packing> {
  const directory = image.getFileDirectory();
  const compression = directory.getValue('Compression') ?? COMPRESSION.none;
  const format = image.getSampleFormat();
  const packing = {
    compression,
    predictor: (PREDICTED.includes(compression) && (await directory.loadValue('Predictor'))) || PREDICTOR.none,
    format: format === FORMAT.unspecified ? FORMAT.unsigned : format,
    bits: image.getBitsPerSample() || 1,
    littleEndian: image.littleEndian,
    stride: image.planarConfiguration === 1 ? image.getSamplesPerPixel() : 1,
    blockWidth: image.getTileWidth(),
  };
  const unread = unreadCompression(packing) ?? unreadSamples(packing) ?? (await unreadLayout(image, packing));
  if (unread) throw unreadPacking(name, unread);
  return packing;
}

function unreadCompression({ compression, predictor, bits }: Packing): string | undefined {
  if (!Object.values<number>(COMPRESSION).includes(compression)) {
    const known = UNREAD_COMPRESSIONS[compression];
    return known ? `${known} compression` : `compression number ${compression}`;
  }
  if (compression === COMPRESSION.jpeg && bits !== 8) return `${bits}-bit JPEG compression`;
  if (!Object.values<number>(PREDICTOR).includes(predictor)) return `predictor ${predictor}`;
  if (predictor !== PREDICTOR.none && ![8, 16, 32, 64].includes(bits)) return `a predictor on ${bits}-bit samples`;
  return undefined;
}

function unreadSamples({ format, bits }: Packing): string | undefined {
  if (COMPLEX_FORMATS.includes(format)) return 'complex samples';
  if (format === FORMAT.float) return [16, 32, 64].includes(bits) ? undefined : `${bits}-bit floats`;
  if (format !== FORMAT.unsigned && format !== FORMAT.signed) return `sample format ${format}`;
  return bits <= 32 || bits === 64 ? undefined : `${bits}-bit integers`;
}

async function unreadLayout(image: GeoTIFFImage, { compression, bits }: Packing): Promise<string | undefined> {
  const directory = image.getFileDirectory();
  if (Array.from(directory.getValue('BitsPerSample') ?? []).some((each) => each !== bits)) {
    return 'bands of different sizes';
  }
  if ((await directory.loadValue('FillOrder')) === REVERSED_FILL_ORDER) return 'reversed bit order (FillOrder 2)';
  const interpretation = interpretationOf(image);
  if (!Object.values<number>(INTERPRETATION).includes(interpretation)) {
    return `photometric interpretation ${interpretation}`;
  }
  if (interpretation !== INTERPRETATION.yCbCr || compression === COMPRESSION.jpeg) return undefined;
  const subsampling = (await directory.loadValue('YCbCrSubSampling')) ?? [2, 2];
  return Array.from(subsampling).every((factor) => factor === 1) ? undefined : 'subsampled YCbCr';
}

export function interpretationOf(image: GeoTIFFImage): number {
  return image.getFileDirectory().getValue('PhotometricInterpretation') ?? INTERPRETATION.blackIsZero;
}
