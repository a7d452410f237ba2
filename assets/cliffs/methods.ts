import { triangleCount } from '../geometry/mesh.js';
import { Displacer } from './displace/subdivide.js';
import type { Covering } from './sheet/cover.js';
import { LIFT } from './sheet/sheet.js';
import type { CliffStyle } from './style/style.js';
import { TileFitter } from './tile/fit.js';
import type { Tile } from './tile/tile.js';

/** From this tolerance, as a share of the depth, relief is too small to see and is not built. */
const VANISHING_TOLERANCE = 1.25;
/** At full detail the simplifier stays within this share of the lift, so that the ground never shows through. */
const SHARE_OF_LIFT = 0.6;
/** How a tolerance is shared between a coarser tile and a looser fit to the ground. */
const TILE_SHARE = 0.5;
const FIT_SHARE = 0.25;
/** What cutting to the ground multiplies a tile's triangles by, and the triangles in the square of a longest edge. */
const CUT_GROWTH = 2;
const SUBDIVISION_DENSITY = 5;

const fitters = new WeakMap<Tile, TileFitter>();

function tileCovering(levels: readonly Tile[], size: number, depth: number, tolerance: number): Covering {
  const tile = levels.findLast(({ error }) => error * depth <= TILE_SHARE * tolerance) ?? levels[0];
  const fitter = fitters.get(tile) ?? new TileFitter(tile);
  fitters.set(tile, fitter);
  return {
    cover: (sheet) => fitter.cover(sheet),
    size,
    partCount: tile.parts.reduce((most, part) => Math.max(most, part)) + 1,
    uvs: tile.uvs !== undefined,
    colors: tile.colors !== undefined,
    error: Math.max(SHARE_OF_LIFT * LIFT * depth, FIT_SHARE * tolerance),
    uvWeight: tile.uvs ? size : 0,
    density: (CUT_GROWTH * triangleCount(tile)) / (size * size * tile.length),
  };
}

/** A style's mesh method, for a `tolerance` in metres. There is none if the style has none, or if it would not show. */
export function coveringFor({ relief, depth, tileSize }: CliffStyle, tolerance: number): Covering | undefined {
  if (!relief || tolerance >= VANISHING_TOLERANCE * depth) return undefined;
  if (relief.method === 'tile') return tileCovering(relief.levels, tileSize, depth, tolerance);
  if (relief.method === 'strata') {
    return { ...tileCovering(relief.levels, relief.period * depth, depth, tolerance), bedding: relief.bedding };
  }
  const longest = (tileSize / relief.subdivisions) * (1 + (4 * tolerance) / depth);
  const displacer = new Displacer(relief.map, longest);
  return {
    cover: (sheet) => displacer.cover(sheet),
    size: tileSize,
    partCount: 1,
    uvs: true,
    colors: true,
    error: 0,
    uvWeight: 0,
    density: SUBDIVISION_DENSITY / (longest * longest),
  };
}
