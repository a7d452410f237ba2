import type { Vec2 } from '../../../engine/math/types.js';
import { badFile, checkIsSize, checkSampleCount, quoted } from '../refusals.js';
import { WordScanner } from '../word-scanner.js';
import { crsOfPrj } from './crs/prj.js';
import type { GeoTransform } from './georeference.js';
import { applyMetadata, readAuxXml } from './metadata.js';
import type { ReadHeightmapOptions } from './options.js';
import { markVoids } from './raster.js';
import { decodedWhole, type RasterFile } from './raster-file.js';
import type { SidecarReader } from './sidecars.js';

const KEYS = [
  'ncols',
  'nrows',
  'xllcorner',
  'yllcorner',
  'xllcenter',
  'yllcenter',
  'cellsize',
  'dx',
  'dy',
  'nodata_value',
  // Scarp's own, for a sculpted map in whose heights the steps of its source can no longer be found.
  'heightstep',
] as const;
type Header = Partial<Record<(typeof KEYS)[number], number>>;

/** Reads an ESRI ASCII grid, whose units are in its sidecars. Line breaks mean nothing in one, so its rows may be wrapped. */
export async function openEsriAscii(
  bytes: Uint8Array,
  options: ReadHeightmapOptions,
  sidecar: SidecarReader,
): Promise<RasterFile> {
  const { name } = options;
  const { header, width, height } = readEsriHeader(bytes, name);
  const [prj, auxXml] = await Promise.all([sidecar('projection'), sidecar('metadata')]);
  const aux = readAuxXml(auxXml);
  const read = decodedWhole(() => {
    const values = markVoids(readHeights(bytes, name), header.nodata_value ?? aux.band.noData);
    return applyMetadata({ width, height, values, unit: 'lengths', heightStep: header.heightstep }, aux.band, options);
  });
  const file = { name, width, height, read };
  const transform = transformOf(header, height);
  if (!transform) return file;
  const cellSize: Vec2 = [transform.perColumn[0], -transform.perRow[1]];
  // What is not a size is refused later, unless the user gives one.
  if (!cellSize.every((size) => size > 0)) return { ...file, cellSize };
  return { ...file, place: { transform, crs: crsOfPrj(prj, options) ?? aux.crs } };
}

function readHeights(bytes: Uint8Array, name: string): Float32Array {
  const { scanner, width, height } = readEsriHeader(bytes, name);
  checkSampleCount(name, width, height);
  const promise = `its header promises ${width} × ${height} heights`;
  const cutOff = `${promise}, but the file ends before them. It is cut off: export or download it again.`;
  // Each height takes a digit and a space at least.
  if (scanner.bytesLeft + 1 < 2 * width * height) throw badFile(name, cutOff);
  const values = new Float32Array(width * height);
  for (let at = 0; at < values.length; at++) {
    if (scanner.done) throw badFile(name, cutOff);
    values[at] = scanner.takeNumber();
  }
  if (!scanner.done) throw scanner.refusal(`${promise}, but more follows them. Check ncols and nrows.`);
  return values;
}

interface OpenGrid {
  /** At the first height. */
  readonly scanner: WordScanner;
  readonly header: Header;
  readonly width: number;
  readonly height: number;
}

/** Reads and checks the header, which needs only the start of the file. */
export function readEsriHeader(bytes: Uint8Array, name: string): OpenGrid {
  if (bytes.subarray(0, 4).includes(0))
    throw badFile(name, 'this is UTF-16 or binary. Save it as ASCII or UTF-8 text.');
  const scanner = new WordScanner(bytes, name);
  const header = readHeader(scanner);
  const { ncols: width, nrows: height } = header;
  if (width === undefined || height === undefined) {
    throw badFile(name, 'its header lacks ncols or nrows, so this is not an ESRI ASCII grid.');
  }
  checkIsSize(name, width, height);
  const { heightstep = 1 } = header;
  if (!(heightstep > 0 && heightstep < Infinity))
    throw badFile(name, `its heightstep is ${heightstep}. Give metres above 0, or none.`);
  return { scanner, header, width, height };
}

function readHeader(scanner: WordScanner): Header {
  const header: Header = {};
  while (/^(?!nan$)[^-+.\d]/i.test(scanner.word)) {
    const word = scanner.word.toLowerCase();
    const key = KEYS.find((known) => known === word);
    if (!key) throw scanner.refusal(`${quoted(scanner.word)} is not a key of an ESRI ASCII grid (${KEYS.join(', ')}).`);
    if (key in header) throw scanner.refusal(`${key} is given twice. Keep one.`);
    scanner.next();
    header[key] = scanner.takeNumber();
  }
  return header;
}

/** Undefined without a cell size. A grid that gives no corner lies nowhere, so its cells are never taken for degrees. */
function transformOf(header: Header, rows: number): GeoTransform | undefined {
  const { cellsize, dx = cellsize, dy = cellsize } = header;
  if (dx === undefined || dy === undefined) return undefined;
  const west = header.xllcorner ?? (header.xllcenter ?? Number.NaN) - dx / 2;
  const south = header.yllcorner ?? (header.yllcenter ?? Number.NaN) - dy / 2;
  return { corner: [west, south + rows * dy], perColumn: [dx, 0], perRow: [0, -dy] };
}
