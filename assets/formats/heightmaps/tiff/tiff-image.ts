// Reads a TIFF's directories with geotiff, and lays its blocks out as a grid.
import { GeoTIFF, type GeoTIFFImage } from 'geotiff';
import { overlapOf, type SampleWindow } from '../../../terrain/window.js';
import { checkSampleCount } from '../../refusals.js';
import { blockDecoderFor } from './blocks.js';
import { packingOf } from './packing.js';

/** geotiff reads ahead by up to this much, whatever the size of the file. */
const READ_AHEAD_BYTES = 4096;
/** The flags of NewSubfileType. */
const SUBFILE = { overview: 1, mask: 4 } as const;
/** Room for a mask and every overview of both. It also ends a chain of directories that runs in a circle. */
const MOST_DIRECTORIES = 64;

export interface TiffImage {
  readonly image: GeoTIFFImage;
  /** The whole file. */
  readonly bytes: Uint8Array;
  readonly name: string;
}

/** The part of an image that is read. */
export interface TiffPart extends TiffImage {
  readonly window: SampleWindow;
}

interface Slice {
  readonly offset: number;
  readonly length: number;
}

/** The first image at full size, and the mask that is stored with it. */
export async function openTiff(bytes: Uint8Array, name: string): Promise<{ main: TiffImage; mask?: TiffImage }> {
  const images = await imagesIn(bytes);
  const kindOf = (image: GeoTIFFImage): number =>
    Number(image.getFileDirectory().getValue('NewSubfileType') ?? 0) & (SUBFILE.overview | SUBFILE.mask);
  const main = images.find((image) => kindOf(image) === 0) ?? images[0];
  const mask = images.find((image) => image !== main && kindOf(image) === SUBFILE.mask && sameSize(image, main));
  return { main: { image: main, bytes, name }, mask: mask && { image: mask, bytes, name } };
}

export function sameSize(a: GeoTIFFImage, b: GeoTIFFImage): boolean {
  return a.getWidth() === b.getWidth() && a.getHeight() === b.getHeight();
}

async function imagesIn(bytes: Uint8Array): Promise<GeoTIFFImage[]> {
  const copy = ({ offset, length }: Slice): ArrayBuffer => {
    const fits = offset < bytes.length && length <= 2 * bytes.length + READ_AHEAD_BYTES;
    if (!fits) throw new Error('it points past its end');
    return new Uint8Array(bytes.subarray(offset, offset + length)).buffer;
  };
  const source = { fetch: async (slices: Slice[]) => slices.map(copy) };
  const tiff = await GeoTIFF.fromSource(source as Parameters<typeof GeoTIFF.fromSource>[0]);
  // Tags that geotiff reads on demand are always taken as little-endian, and are allocated at whatever size they claim.
  // This, and the source above, rely on its internals, so package.json pins its version: check both before raising that.
  tiff.parser.eager = true;
  const images: GeoTIFFImage[] = [];
  do images.push(await tiff.getImage(images.length));
  while (images.length < MOST_DIRECTORIES && images.at(-1)?.getFileDirectory().nextIFDByteOffset);
  return images;
}

/**
 * The samples of some bands, pixel by pixel, in an array that `Grid` makes.
 * A sparse file stores no blocks for what is all `blank`.
 */
export async function readBands<Samples extends Float32Array | Uint16Array>(
  { image, bytes, name, window }: TiffPart,
  bands: readonly number[],
  Grid: new (length: number) => Samples,
  blank = 0,
): Promise<Samples> {
  const [width, height, blockHeight] = [image.getWidth(), image.getHeight(), image.getTileHeight()];
  checkSampleCount(name, window.columns, window.rows);
  checkSampleCount(name, image.getTileWidth(), blockHeight);
  if (Math.max(...bands) >= image.getSamplesPerPixel()) throw new Error('it has too few bands for its colours');
  const packing = await packingOf(image, name);
  const { blockWidth, stride } = packing;
  const across = Math.ceil(width / blockWidth);
  const perPlane = across * Math.ceil(height / blockHeight);
  const blocks = await blocksOf(image, bytes, (perPlane * image.getSamplesPerPixel()) / stride);
  const decode = await blockDecoderFor(image, packing, name);
  let grid: Samples | undefined;
  for (let block = across * Math.floor(window.row / blockHeight); block < perPlane; block++) {
    const [left, top] = [blockWidth * (block % across), blockHeight * Math.floor(block / across)];
    if (top >= window.row + window.rows) break;
    const rows = Math.min(blockHeight, height - top);
    const part = overlapOf({ column: left, row: top, columns: blockWidth, rows }, window);
    if (part.columns <= 0) continue;
    let samples: ArrayLike<number> | undefined;
    for (const [channel, band] of bands.entries()) {
      if (channel === 0 || stride === 1) {
        const packed = blocks[block + (stride === 1 ? band * perPlane : 0)];
        samples = packed.length > 0 ? await decode(packed, rows) : undefined;
      }
      // A header that claims more than the file holds has failed by now, before the whole grid is allocated.
      grid ??= new Grid(window.columns * window.rows * bands.length);
      for (let row = part.row; row < part.row + part.rows; row++) {
        const from = { first: ((row - top) * blockWidth + part.column - left) * stride + (band % stride), stride };
        const pixel = (row - window.row) * window.columns + part.column - window.column;
        copyRow(
          samples ?? blank,
          from,
          grid,
          { first: pixel * bands.length + channel, stride: bands.length },
          part.columns,
        );
      }
    }
  }
  return grid as Samples;
}

interface Run {
  readonly first: number;
  readonly stride: number;
}

function copyRow(
  source: ArrayLike<number> | number,
  from: Run,
  grid: Float32Array | Uint16Array,
  to: Run,
  count: number,
): void {
  for (let column = 0; column < count; column++) {
    grid[to.first + column * to.stride] =
      typeof source === 'number' ? source : source[from.first + column * from.stride];
  }
}

async function blocksOf(image: GeoTIFFImage, bytes: Uint8Array, count: number): Promise<Uint8Array[]> {
  const directory = image.getFileDirectory();
  const offsets = (await directory.loadValue(image.isTiled ? 'TileOffsets' : 'StripOffsets')) ?? [];
  const lengths = (await directory.loadValue(image.isTiled ? 'TileByteCounts' : 'StripByteCounts')) ?? [];
  if (!(offsets.length >= count)) throw new Error(`it lists fewer than its ${count} blocks`);
  return Array.from({ length: count }, (_, block) => {
    const end = offsets[block] + lengths[block];
    if (!(end <= bytes.length)) throw new Error(`block ${block + 1} lies past its end`);
    return bytes.subarray(offsets[block], end);
  });
}
