// A name gives a tile's column and row, but not whether rows count up or down, or whether neighbours share an edge.
// The heights along the seams tell.
import type { Vec2 } from '../../../../engine/math/types.js';
import { readWindow } from '../../../terrain/window.js';
import type { Georeference } from '../georeference.js';
import { allOf } from '../raster-file.js';
import { cannotJoin, type Layout } from './layout.js';
import type { TileIndex } from './names.js';
import type { Tile } from './tile-reader.js';

/** Seams along each axis that are looked at, of those that are not level. */
const MOST_SEAMS = 4;
/** Rows count upwards if the seams are then at most this share as rough. */
const CLEARLY_SMOOTHER = 0.5;
/** Neighbours share an edge if they differ across it by at most this share of the step from one sample to the next. */
const SAME_EDGE = 0.1;
const WEB_MERCATOR = {
  metres: 2 * Math.PI * 6_378_137,
  projection: '+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0=0 +x_0=0 +y_0=0 +k=1 +units=m',
} as const;
/** Some web tiles repeat up to two samples of each neighbour. */
const MOST_PADDING = 4;

type NamedTile = Tile & { readonly index: TileIndex };

/** Sums of differences, over some seams along one axis. */
interface Seams {
  /** Across a seam, with the tile of the higher number after the other, and before it. */
  forwards: number;
  backwards: number;
  /** From each tile's edge to the samples next to it. */
  within: number;
}

function differenceOf(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, at) => sum + (Math.abs(value - b[at]) || 0), 0);
}

/** The two first and the two last columns, and the same of the rows. */
type Edges = readonly (readonly Float32Array[])[];

async function readEdges(tile: Tile): Promise<Edges> {
  const { width, height, values } = await tile.read(allOf(tile));
  const linesOf = (length: number): number[] => [0, Math.min(1, length - 1), Math.max(0, length - 2), length - 1];
  return [
    linesOf(width).map((column) => readWindow(values, width, { column, row: 0, columns: 1, rows: height })),
    linesOf(height).map((row) => values.slice(row * width, (row + 1) * width)),
  ];
}

async function seamsAlong(
  axis: number,
  tiles: ReadonlyMap<string, NamedTile>,
  known: Map<Tile, Edges>,
): Promise<Seams> {
  const edgesOf = async (tile: Tile): Promise<readonly Float32Array[]> => {
    const edges = known.get(tile) ?? (await readEdges(tile));
    known.set(tile, edges);
    return edges[axis];
  };
  const seams = { forwards: 0, backwards: 0, within: 0 };
  let count = 0;
  for (const tile of tiles.values()) {
    const next = tiles.get(`${tile.index.x + 1 - axis} ${tile.index.y + axis}`);
    if (!next) continue;
    const [low, high] = [await edgesOf(tile), await edgesOf(next)];
    const within = [low, high].map((edges) => differenceOf(edges[0], edges[1]) + differenceOf(edges[2], edges[3]));
    seams.forwards += differenceOf(low[3], high[0]);
    seams.backwards += differenceOf(high[3], low[0]);
    seams.within += (within[0] + within[1]) / 4;
    if (within[0] + within[1] > 0 && ++count === MOST_SEAMS) break;
  }
  return seams;
}

/** Tiles in the last column or row may be smaller than the rest. */
function fullSizeOf(tiles: readonly NamedTile[]): Vec2 {
  const sides = [
    ['x', 'width'],
    ['y', 'height'],
  ] as const;
  const [width, height] = sides.map(([axis, side]) => {
    const sorted = tiles.toSorted((a, b) => a.index[axis] - b.index[axis]);
    const [first, last] = [sorted[0], sorted[sorted.length - 1]];
    const mayBeShort = ({ index }: NamedTile): boolean =>
      index.zoom === undefined && index[axis] === last.index[axis] && index[axis] > first.index[axis];
    const odd = sorted.find((tile) => tile[side] > first[side] || (tile[side] < first[side] && !mayBeShort(tile)));
    if (!odd) return first[side];
    throw cannotJoin(
      odd,
      first,
      `it has ${odd.width} × ${odd.height} samples and that has ${first.width} × ${first.height}.`,
    );
  });
  return [width, height];
}

function byIndex(tiles: readonly NamedTile[]): Map<string, NamedTile> {
  const found = new Map<string, NamedTile>();
  for (const tile of tiles) {
    const { x, y, zoom } = tile.index;
    if (zoom !== tiles[0].index.zoom)
      throw cannotJoin(tile, tiles[0], 'their zoom levels differ. Give the tiles of one.');
    const twin = found.get(`${x} ${y}`);
    if (twin) throw cannotJoin(tile, twin, 'their names give the same place. Leave one out.');
    found.set(`${x} ${y}`, tile);
  }
  return found;
}

function webPlace(zoom: number, side: number, overlap: number): Georeference {
  const cell = WEB_MERCATOR.metres / 2 ** zoom / (side - overlap);
  const edge = WEB_MERCATOR.metres / 2 + (cell * overlap) / 2;
  return {
    transform: { corner: [-edge, edge], perColumn: [cell, 0], perRow: [0, -cell] },
    crs: { horizontal: { kind: 'planar', metresPerUnit: 1, projection: WEB_MERCATOR.projection } },
  };
}

export async function layOutByNames(tiles: readonly NamedTile[]): Promise<Layout> {
  const found = byIndex(tiles);
  const [width, height] = fullSizeOf(tiles);
  const edges = new Map<Tile, Edges>();
  const [across, down] = [await seamsAlong(0, found, edges), await seamsAlong(1, found, edges)];
  const countsUp = down.backwards < CLEARLY_SMOOTHER * down.forwards;
  const { zoom } = tiles[0].index;
  const spare = width - 2 ** Math.floor(Math.log2(width));
  const [step, within] = [across.forwards + (countsUp ? down.backwards : down.forwards), across.within + down.within];
  // On level ground only the size can tell: tiles that share edges have one sample more than a power of two.
  const sharesEdges = within > 0 ? step <= SAME_EDGE * within : step === 0 && spare === 1;
  const overlap = zoom !== undefined && spare <= MOST_PADDING ? spare : Number(sharesEdges);
  // TMS counts a web map's rows from the south.
  const rowCount = zoom === undefined ? 0 : 2 ** zoom;
  const offsets = tiles.map(({ index: { x, y }, height: own }): Vec2 => {
    const row = countsUp ? (rowCount - 1 - y) * (height - overlap) + height - own : y * (height - overlap);
    return [x * (width - overlap), row];
  });
  return { offsets, place: zoom === undefined || width !== height ? undefined : webPlace(zoom, width, overlap) };
}
