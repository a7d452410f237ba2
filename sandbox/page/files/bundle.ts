// Packs everything that was done to a terrain as the files that `scarp bake` takes.
import { encode } from 'fast-png';
import { strToU8, zipSync } from 'fflate';
import type { HeightField } from 'scarp';
import { type CliffSettings, loadCliffStyle } from 'scarp/cliffs';
import { fileKind, packModel } from 'scarp/formats';
import { nameOf } from './locations.js';
import { type Mask, paintedMasks } from './painted-masks.js';
import { relocate } from './style-files.js';

const BAKE_COMMAND = 'scarp bake heights.asc --style style.json --out world';
const NO_DATA = -99999;
/** Enough to give back the same 32-bit float. */
const FLOAT_DIGITS = 9;
/** The grid has no place on Earth. This far north cannot be a latitude, so no reader takes small cells for degrees. */
const SOUTH_EDGE = 1000;

export interface Work {
  readonly field: HeightField;
  readonly settings: CliffSettings;
  /** A code for each sample, if any was painted. */
  readonly paint?: Uint8Array;
}

/** An ESRI ASCII grid, which alone among the plain formats holds metres, voids and its own cell size. */
async function encodeHeights(field: HeightField): Promise<Uint8Array> {
  const {
    width,
    height,
    cellSize: [x, z],
    heights,
    heightStep = 0,
  } = field;
  const cells = x === z ? `cellsize ${x}` : `dx ${x}\ndy ${z}`;
  // The key is Scarp's own, so it is written only where the steps could pass for cliffs.
  const steps = heightStep >= Math.min(x, z) ? `heightstep ${heightStep}\n` : '';
  const header = `ncols ${width}\nnrows ${height}\nxllcorner 0\nyllcorner ${SOUTH_EDGE}\n${cells}\nNODATA_value ${NO_DATA}\n${steps}`;
  const word = (metres: number): number => (Number.isNaN(metres) ? NO_DATA : Number(metres.toPrecision(FLOAT_DIGITS)));
  const rows = Array.from(
    { length: height },
    (_, row) => `${Array.from(heights.subarray(row * width, (row + 1) * width), word).join(' ')}\n`,
  );
  return new Uint8Array(await new Blob([header, ...rows]).arrayBuffer());
}

function encodeMask({ width, height, values }: Mask): Uint8Array {
  return encode({ width, height, data: values.map((value) => 255 * value), channels: 1 });
}

async function download(location: string | URL): Promise<Uint8Array> {
  const response = await fetch(location);
  if (!response.ok) throw new Error(`${location}: the server answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function packForBake({ field, settings, paint }: Work): Promise<Blob> {
  const files = new Map([['heights.asc', await encodeHeights(field)]]);
  const { mask, include, exclude, ...unmasked } = settings;
  const style = await relocate<CliffSettings>(paint ? unmasked : settings, async (location, setting) => {
    const { bytes, zipped } =
      fileKind(location) === 'model' ? await packModel(location) : { bytes: await download(location), zipped: false };
    // A count keeps apart two files of one name.
    const name = `${setting}-${files.size}-${nameOf(location).replace(/^\w+-\d+-/, '')}${zipped ? '.zip' : ''}`;
    files.set(name, bytes);
    return name;
  });
  if (paint) {
    const { masks } = await loadCliffStyle({ method: 'stack', mask, include, exclude });
    for (const [setting, merged] of Object.entries(paintedMasks(masks, field, paint))) {
      files.set(`${setting}.png`, encodeMask(merged));
      Object.assign(style, { [setting]: `${setting}.png` });
    }
  }
  files.set('style.json', strToU8(`${JSON.stringify(style, null, 2)}\n`));
  files.set('README.txt', strToU8(`To bake this world, run this in its folder:\n\n  ${BAKE_COMMAND}\n`));
  return new Blob([zipSync(Object.fromEntries(files)) as BlobPart], { type: 'application/zip' });
}
