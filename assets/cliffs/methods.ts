import type { Vec3 } from '../../engine/math/types.js';
import { type MeshData, triangleCount } from '../geometry/mesh.js';
import { Displacer } from './displace/subdivide.js';
import type { Footing } from './patches/footing.js';
import { coverPatches } from './sheet/cover.js';
import { laySlabs } from './slabs/lay.js';
import type { CliffStyle, Relief } from './style/style.js';
import { TileFitter } from './tile/fit.js';
import type { Tile } from './tile/tile.js';

export interface Placement {
  readonly origin: Vec3;
  /** 1 for each triangle of the ground to cover. Default: all. */
  readonly inside?: Uint8Array;
  readonly skirts: boolean;
  readonly solid: boolean;
}

/** A mesh method at one level of detail, ready to run. */
export interface Method {
  /** About how many triangles it makes of a square metre. */
  readonly density: number;
  /** Whether it lays separate slabs, and not a sheet. */
  readonly slabs: boolean;
  /** Gives one mesh for each of the style's materials. Any may be empty. */
  build(footing: Footing, placement: Placement): Promise<MeshData[]>;
}

type ReliefOf<Name> = Extract<Relief, { method: Name }>;

/** From this tolerance, as a share of the depth, relief is too small to see and is not built. */
const VANISHING_TOLERANCE = 1.25;
/** At full detail a tile may move this share of the depth, to save triangles on uneven ground. It is less than the lift. */
const TILE_LEEWAY = 0.05;
/** How a tolerance is shared between a coarser tile and a looser fit to the ground. */
const TILE_SHARE = 0.5;
const FIT_SHARE = 0.25;
/** From each tolerance, as a share of the depth, slabs are plain and those under a height are left to the ground. */
const SLAB_LEVELS = [
  { tolerance: 0, plain: false, lowest: 0 },
  { tolerance: 0.15, plain: true, lowest: 0 },
  { tolerance: 0.35, plain: true, lowest: 0.42 },
  { tolerance: 0.7, plain: true, lowest: 0.56 },
] as const;
/** For estimates: what cutting multiplies a tile's triangles by, a slab's, and those in the square of a longest edge. */
const CUT_GROWTH = 2.5;
const SLAB_TRIANGLES = 14;
const SUBDIVISION_DENSITY = 5;
/** A walk crosses about this many triangles in each edge's length, and up to this many in all. */
const STEPS_IN_EDGE = 2.5;
const MOST_STEPS = 96;

const fitters = new WeakMap<Tile, TileFitter>();

function tileMethod({ levels, materials }: ReliefOf<'tile'>, style: CliffStyle, tolerance: number): Method {
  const { depth, tileSize, seed } = style;
  const tile = levels.findLast(({ error }) => error * depth <= TILE_SHARE * tolerance) ?? levels[0];
  const fitter = fitters.get(tile) ?? new TileFitter(tile);
  fitters.set(tile, fitter);
  const look = { partCount: materials.length, uvs: tile.uvs !== undefined, colors: tile.colors !== undefined };
  const error = Math.max(TILE_LEEWAY * depth, FIT_SHARE * tolerance);
  return {
    density: (CUT_GROWTH * triangleCount(tile)) / (tileSize * tileSize * tile.length),
    slabs: false,
    build: (footing, placement) =>
      coverPatches(footing, fitter, { ...placement, ...look, depth, tileSize, seed, error }),
  };
}

function displaceMethod({ map, subdivisions }: ReliefOf<'displace'>, style: CliffStyle, tolerance: number): Method {
  const { depth, tileSize, seed } = style;
  const longest = tileSize / subdivisions + 3 * tolerance;
  const options = { depth, tileSize, seed, partCount: 1, uvs: true, colors: true, error: 0 };
  return {
    density: SUBDIVISION_DENSITY / (longest * longest),
    slabs: false,
    build: (footing, placement) => coverPatches(footing, new Displacer(map, longest), { ...placement, ...options }),
  };
}

/** How many triangles of the ground, with edges of `spacing` metres, a style's relief may reach across. */
export function reliefSteps({ relief }: CliffStyle, spacing: number): number {
  if (relief?.method !== 'slabs') return 0;
  const { pattern, size } = relief;
  const longest = pattern.slabs.reduce((most, { width, length }) => Math.max(most, width, length), 0);
  return Math.min(MOST_STEPS, Math.ceil((STEPS_IN_EDGE * longest * size) / (2 * pattern.period * spacing)) + 2);
}

function slabMethod(relief: ReliefOf<'slabs'>, style: CliffStyle, tolerance: number): Method {
  const { pattern, size, bedding } = relief;
  const { depth, seed } = style;
  const { plain, lowest } = SLAB_LEVELS.findLast((level) => level.tolerance * depth <= tolerance) ?? SLAB_LEVELS[0];
  return {
    density: (SLAB_TRIANGLES * pattern.slabs.length) / (size * size),
    slabs: true,
    build: async (footing, placement) => {
      const maxSteps = reliefSteps(style, footing.spacing);
      return [laySlabs(footing, { ...placement, pattern, size, bedding, plain, lowest, maxSteps, seed, depth })];
    },
  };
}

/** A style's mesh method, for a `tolerance` in metres. There is none if the style has none, or if it would not show. */
export function methodFor(style: CliffStyle, tolerance: number): Method | undefined {
  const { relief, depth } = style;
  if (!relief || tolerance >= VANISHING_TOLERANCE * depth) return undefined;
  if (relief.method === 'slabs') return slabMethod(relief, style, tolerance);
  return relief.method === 'tile' ? tileMethod(relief, style, tolerance) : displaceMethod(relief, style, tolerance);
}
