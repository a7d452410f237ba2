import { vec3 } from 'gl-matrix';
import type { Vec2 } from '../../../../engine/math/types.js';
import type { Crs } from '../crs/crs.js';
import { positionOn } from '../crs/ellipsoid.js';
import { globeOf } from '../crs/globe.js';
import { cellAt, type Georeference, planetScaleOf, pointAt } from '../georeference.js';
import { cannotJoin, type Layout } from './layout.js';
import type { Tile } from './tile-reader.js';

/** A tile's corners must lie this near the shared grid, in cells. */
const GRID_SLACK = 0.1;
/** Two texts name one projection if they put a point this near the same place, in metres. */
const SAME_PLACE_METRES = 1;
const REMEDY = 'Leave it out, or warp the tiles to one grid.';

type PlacedTile = Tile & { readonly place: Georeference };
type System = Crs['horizontal'];

/** The map coordinates of a cell's corner. Some files give those of its middle. */
function cornerOf({ transform, isOfMiddles }: Georeference, column: number, row: number): Vec2 {
  return isOfMiddles ? pointAt(transform, column - 0.5, row - 0.5) : pointAt(transform, column, row);
}

async function areAlike(a: NonNullable<System>, b: NonNullable<System>, point: Vec2): Promise<boolean> {
  if (JSON.stringify(a) === JSON.stringify(b)) return true;
  if (a.kind === 'geographic' && b.kind === 'geographic') {
    return a.degreesPerUnit === b.degreesPerUnit && Math.abs(planetScaleOf(a) / planetScaleOf(b) - 1) < 0.01;
  }
  if (a.kind !== 'planar' || b.kind !== 'planar') return false;
  const [first, second] = [await globeOf(a, point), await globeOf(b, point)];
  if (!first || !second) return !a.projection && !b.projection && a.metresPerUnit === b.metresPerUnit;
  const [here, there] = [first, second].map((globe) => positionOn(first, globe.toAngles(point)));
  return vec3.distance(here, there) < SAME_PLACE_METRES;
}

/** A tile that names no system is taken to be in that of the others. */
async function sharedCrs(tiles: readonly PlacedTile[]): Promise<Crs | undefined> {
  const named = tiles.filter(({ place }) => place.crs?.horizontal);
  const [first] = named;
  for (const tile of named) {
    const [own, usual] = [tile, first].map(({ place }) => place.crs?.horizontal as NonNullable<System>);
    if (await areAlike(own, usual, tile.place.transform.corner)) continue;
    throw cannotJoin(tile, first, `their coordinate systems differ. ${REMEDY}`);
  }
  return (first ?? tiles[0]).place.crs;
}

/** What to add to each longitude, so that a map across the date line is in one piece. */
function turnsOf(tiles: readonly PlacedTile[], system: System): number[] {
  const wests = tiles.map(({ place }) => place.transform.corner[0]);
  if (system?.kind !== 'geographic') return wests.map(() => 0);
  const turn = 360 / system.degreesPerUnit;
  const sorted = wests.toSorted((a, b) => a - b);
  const beforeGap = sorted.find((west, at) => sorted[at + 1] - west > turn / 2) ?? -Infinity;
  return wests.map((west) => (west <= beforeGap ? turn : 0));
}

export async function layOutByCoordinates(tiles: readonly PlacedTile[]): Promise<Layout> {
  const crs = await sharedCrs(tiles);
  const turns = turnsOf(tiles, crs?.horizontal);
  const [first] = tiles;
  const [west, north] = cornerOf(first.place, 0, 0);
  const transform = { ...first.place.transform, corner: [west + turns[0], north] as Vec2 };
  const offsets = tiles.map((tile, index): Vec2 => {
    const [start, across, down] = [
      [0, 0],
      [tile.width, 0],
      [0, tile.height],
    ].map(([column, row]) => {
      const [x, y] = cornerOf(tile.place, column, row);
      const cell = cellAt(transform, [x + turns[index], y]);
      return [cell[0] - column, cell[1] - row];
    });
    const offset: Vec2 = [Math.round(start[0]), Math.round(start[1])];
    const isNear = (a: readonly number[], b: readonly number[]): boolean =>
      Math.hypot(a[0] - b[0], a[1] - b[1]) <= GRID_SLACK;
    if (!start.every(Number.isFinite))
      throw cannotJoin(tile, first, 'one of them gives no coordinates for its corner.');
    if (!isNear(across, start) || !isNear(down, start)) {
      throw cannotJoin(tile, first, `their cells differ: ${cellsOf(tile)} and ${cellsOf(first)}. ${REMEDY}`);
    }
    if (isNear(start, offset)) return offset;
    const apart = Math.hypot(start[0] - offset[0], start[1] - offset[1]).toFixed(2);
    throw cannotJoin(tile, first, `its samples lie ${apart} of a cell off that one's grid. ${REMEDY}`);
  });
  return { offsets, place: { transform, crs } };
}

function cellsOf({ place: { transform } }: PlacedTile): string {
  const [across, down] = [transform.perColumn, transform.perRow].map(([x, y]) =>
    Number(Math.hypot(x, y).toPrecision(6)),
  );
  return `${across} × ${down}${transform.perColumn[1] ? ', rotated' : ''}`;
}
