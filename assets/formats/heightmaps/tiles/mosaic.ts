// Many tiles as one map. Only the part of one tile is decoded at a time, straight into the window that is asked for.
import { overlapOf, type SampleWindow } from '../../../terrain/window.js';
import { badFile } from '../../refusals.js';
import { type Georeference, movedTo } from '../georeference.js';
import type { ReadHeightmapOptions } from '../options.js';
import type { Raster } from '../raster.js';
import type { RasterFile } from '../raster-file.js';
import { layOutByCoordinates } from './by-coordinates.js';
import { layOutByNames } from './by-names.js';
import { cannotJoin, type Layout } from './layout.js';
import type { TileIndex } from './names.js';
import { openTiles, type Tile } from './tile-reader.js';
import { checkTwins } from './twins.js';

/** The two kinds of foot differ by less than this share. */
const SAME_UNIT_SLACK = 1e-5;
/** Tiles that lie further apart than this, in samples, are no one map. */
const MAX_SPAN = 2 ** 21;

const isPlaced = (tile: Tile): tile is Tile & { place: Georeference } => tile.place !== undefined;
const isNamed = (tile: Tile): tile is Tile & { index: TileIndex } => tile.index !== undefined;

function layOut(tiles: readonly Tile[]): Promise<Layout> | Layout {
  if (tiles.length === 1 && (isPlaced(tiles[0]) || !isNamed(tiles[0])))
    return { offsets: [[0, 0]], place: tiles[0].place };
  // Tools that export an .asc for each tile may start them all at the origin.
  const corners = new Set(tiles.map(({ place }) => String(place?.transform.corner)));
  if (tiles.every(isPlaced) && !(corners.size === 1 && tiles.every(isNamed))) return layOutByCoordinates(tiles);
  if (tiles.every(isNamed)) return layOutByNames(tiles);
  const lost = tiles.find((tile) => !isPlaced(tile) && !isNamed(tile));
  if (lost) {
    const fix = 'Give it a world file, name it as in hill_x0_y0.png or 12/2125/1457.png, or leave it out.';
    throw badFile(lost.name, `neither coordinates nor its name say where this tile goes. ${fix}`);
  }
  const [named, placed] = [tiles.find((tile) => !isPlaced(tile)), tiles.find((tile) => !isNamed(tile))] as Tile[];
  throw cannotJoin(named, placed, 'that is placed by its coordinates, and this has none.');
}

/** What a tile's values mean. Tiles must agree on it. */
function meaningOf({ unit, metresPerUnit }: Raster, { place }: Tile): { kind: string; metres: number } {
  if (typeof unit !== 'string') return { kind: `codes up to ${unit.maxCode}`, metres: 1 };
  const metres = metresPerUnit ?? Math.abs(place?.crs?.metresPerHeightUnit ?? 1);
  return { kind: metres === 1 ? 'heights' : `heights in units of ${metres.toPrecision(4)} m`, metres };
}

/** A void lets what is under it show. */
function paste({ values }: Raster, part: SampleWindow, into: Float32Array, window: SampleWindow): void {
  for (let row = 0, from = 0; row < part.rows; row++) {
    let to = (part.row + row - window.row) * window.columns + part.column - window.column;
    for (let column = 0; column < part.columns; column++, from++, to++) {
      if (!Number.isNaN(values[from])) into[to] = values[from];
    }
  }
}

/** Where tiles overlap, the later one in the list lies on top. What no tile covers is void. */
export async function openMosaic(
  locations: readonly (string | URL)[],
  options: ReadHeightmapOptions,
  signal?: AbortSignal,
): Promise<RasterFile> {
  const tiles = await openTiles(locations, options, signal);
  const { offsets, place } = await layOut(tiles);
  const [left, top] = [0, 1].map((axis) => offsets.reduce((least, offset) => Math.min(least, offset[axis]), Infinity));
  const windows = tiles.map(({ width, height }, index): SampleWindow => {
    const window = { column: offsets[index][0] - left, row: offsets[index][1] - top, columns: width, rows: height };
    if (Math.max(...offsets[index].map((offset, axis) => Math.abs(offset - offsets[0][axis]))) <= MAX_SPAN)
      return window;
    throw cannotJoin(tiles[index], tiles[0], `they lie over ${MAX_SPAN} samples apart. Leave one out.`);
  });
  await checkTwins(tiles, windows, options);
  let first: { tile: Tile; raster: Omit<Raster, 'values'>; meaning: ReturnType<typeof meaningOf> } | undefined;

  async function read(window: SampleWindow): Promise<Raster> {
    const values = new Float32Array(window.columns * window.rows).fill(Number.NaN);
    for (const [index, tile] of tiles.entries()) {
      const own = windows[index];
      const part = overlapOf(own, window);
      const isUsed = part.columns > 0 && part.rows > 0;
      if (isUsed) {
        const raster = await tile.read({ ...part, column: part.column - own.column, row: part.row - own.row });
        const { values: _, ...header } = raster;
        const meaning = meaningOf(raster, tile);
        first ??= { tile, raster: header, meaning };
        const { kind, metres } = first.meaning;
        if (meaning.kind !== kind || Math.abs(meaning.metres / metres - 1) > SAME_UNIT_SLACK) {
          throw cannotJoin(tile, first.tile, `it holds ${meaning.kind} and that holds ${kind}. Export them alike.`);
        }
        paste(raster, part, values, window);
      }
      // Windows are read from the north down, so a tile that ends in this one is done with.
      if (isUsed && own.row + own.rows <= window.row + window.rows) tile.close();
    }
    return { unit: 'lengths', ...first?.raster, width: window.columns, height: window.rows, values };
  }

  return {
    name: options.name,
    width: windows.reduce((most, { column, columns }) => Math.max(most, column + columns), 0),
    height: windows.reduce((most, { row, rows }) => Math.max(most, row + rows), 0),
    place: place ? movedTo(place, [left, top], [1, 1]) : tiles[0].place,
    cellSize: tiles.length === 1 ? tiles[0].cellSize : undefined,
    read,
  };
}
