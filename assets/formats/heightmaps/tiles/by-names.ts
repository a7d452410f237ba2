import type { Vec2 } from '../../../../engine/math/types.js';
import type { Georeference } from '../georeference.js';
import { cannotJoin, type Layout } from './layout.js';
import type { TileIndex } from './names.js';
import { readSeams } from './seams.js';
import type { Tile } from './tile-reader.js';

const WEB_MERCATOR = {
  metres: 2 * Math.PI * 6_378_137,
  projection: '+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0=0 +x_0=0 +y_0=0 +k=1 +units=m',
} as const;
/** Some web tiles repeat up to two samples of each neighbour. */
const MOST_PADDING = 4;

type NamedTile = Tile & { readonly index: TileIndex };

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

/** Numbers a web map's columns on across the date line, where that puts it in one piece. */
function acrossDateLine(tiles: readonly NamedTile[]): readonly NamedTile[] {
  const { zoom } = tiles[0].index;
  if (zoom === undefined) return tiles;
  const turn = 2 ** zoom;
  const columns = tiles.map(({ index }) => index.x).sort((a, b) => a - b);
  const beforeGap = columns.find((x, at) => columns[at + 1] - x > turn / 2) ?? -Infinity;
  return tiles.map((tile) =>
    tile.index.x <= beforeGap ? { ...tile, index: { ...tile.index, x: tile.index.x + turn } } : tile,
  );
}

export async function layOutByNames(given: readonly NamedTile[]): Promise<Layout> {
  const tiles = acrossDateLine(given);
  const found = byIndex(tiles);
  const [width, height] = fullSizeOf(tiles);
  const neighboursAlong = (across: number, down: number): [Tile, Tile][] =>
    tiles.flatMap((tile) => {
      const next = found.get(`${tile.index.x + across} ${tile.index.y + down}`);
      return next ? [[tile, next]] : [];
    });
  const seams = await readSeams(neighboursAlong(1, 0), neighboursAlong(0, 1));
  const { zoom } = tiles[0].index;
  const spare = width - 2 ** Math.floor(Math.log2(width));
  // On level ground only the size can tell: tiles that share edges have one sample more than a power of two.
  const sharesEdges = seams.sharesEdges ?? spare === 1;
  const overlap = zoom !== undefined && spare <= MOST_PADDING ? spare : Number(sharesEdges);
  // TMS counts a web map's rows from the south.
  const rowCount = zoom === undefined ? 0 : 2 ** zoom;
  const offsets = tiles.map(({ index: { x, y }, height: own }): Vec2 => {
    const row = seams.countsUp ? (rowCount - 1 - y) * (height - overlap) + height - own : y * (height - overlap);
    return [x * (width - overlap), row];
  });
  return { offsets, place: zoom === undefined || width !== height ? undefined : webPlace(zoom, width, overlap) };
}
