// What a game or a biome may ask to have shaped.
import { is } from '../../../engine/check/is.js';
import type { Vec2 } from '../../../engine/math/types.js';

/** Detail below a coarse map's resolution. */
export interface ErosionSettings {
  /** How deep gullies cut into slopes, from 0 to 2. Default: 1. */
  readonly gullies?: number;
  /** How jagged the crests and walls of steep mountains are, from 0 to 2. Default: 1. */
  readonly crags?: number;
  /** How far steep ground breaks into ledges and walls, as layered rock does, from 0 to 1. Default: 0.25. */
  readonly terraces?: number;
  /** How uneven gentle ground is, from 0 to 2. Default: 1. */
  readonly hummocks?: number;
}

/** Where a map's rain gathers into streams. */
export interface StreamSettings {
  /** The square kilometres of land that start a stream. Default: 0.5. */
  readonly catchment?: number;
  /** The metres across a stream that drains one square kilometre. It grows with nearly the square root of the area. Default: 2. */
  readonly width?: number;
  /** The ground layer of their beds. Default: `riverbed`. */
  readonly layer?: string | null;
}

/** Which hollows of a map hold water. */
export interface LakeSettings {
  /** The least depth at the deepest place, in metres. Default: 4. */
  readonly depth?: number;
  /** The least area, in hectares. Default: 1. */
  readonly area?: number;
}

/** What a biome does to the shape of the ground. Each is off where it is false. */
export interface LandSettings {
  readonly erosion: ErosionSettings | false;
  readonly streams: StreamSettings | false;
  readonly lakes: LakeSettings | false;
}

/** A `Road`, with its points in the world. */
export interface RoadPlan {
  readonly kind: 'road';
  readonly points: readonly Vec2[];
  readonly width?: number;
  readonly maxSlope?: number;
  readonly maxCut?: number;
  readonly layer?: string | null;
}

/** A `River`, with its points in the world. */
export interface RiverPlan {
  readonly kind: 'river';
  readonly points: readonly Vec2[];
  readonly width?: number;
  readonly depth?: number;
  readonly layer?: string | null;
}

/** A `Footprint`, with its outline and its height in the world. */
export interface PlotPlan {
  readonly kind: 'plot';
  readonly points: readonly Vec2[];
  readonly level: number;
  readonly layer?: string | null;
}

/** A road, a river or a plot. */
export type ShapePlan = RoadPlan | RiverPlan | PlotPlan;

export const SHAPE_DEFAULTS = {
  erosion: { gullies: 1, crags: 1, terraces: 0.25, hummocks: 1 },
  streams: { catchment: 0.5, width: 2, layer: 'riverbed' },
  lakes: { depth: 4, area: 1 },
  road: { width: 5, maxSlope: 10, maxCut: 4, layer: 'road' },
  river: { width: 8, depth: 1.2, layer: 'riverbed' },
  plot: { layer: 'dirt' },
} as const;

const layer = is.anyOf(is.string, is.null);
const width = is.number({ min: 1, max: 200 });
const strength = is.number({ min: 0, max: 2 });
const off = is.where('false', (value) => value === false);

export const SHAPE_CHECKS = {
  layer,
  points: is.list(is.vector(2), { min: 2 }),
  outline: is.list(is.vector(2), { min: 3 }),
};

export const LAND_CHECKS = {
  erosion: is.anyOf(
    is.object<ErosionSettings>({
      gullies: strength,
      crags: strength,
      terraces: is.number({ min: 0, max: 1 }),
      hummocks: strength,
    }),
    off,
  ),
  streams: is.anyOf(
    is.object<StreamSettings>({ catchment: is.number({ above: 0 }), width: is.number({ above: 0, max: 20 }), layer }),
    off,
  ),
  lakes: is.anyOf(is.object<LakeSettings>({ depth: is.number({ min: 0 }), area: is.number({ min: 0 }) }), off),
};

const { points, outline } = SHAPE_CHECKS;
const kind = is.string;

export const PLAN_CHECKS = {
  road: is.object<RoadPlan>(
    { kind, points, width, maxSlope: is.number({ min: 0, max: 60 }), maxCut: is.number({ min: 0, max: 30 }), layer },
    { required: ['points'] },
  ),
  river: is.object<RiverPlan>(
    { kind, points, width, depth: is.number({ min: 0.1, max: 30 }), layer },
    { required: ['points'] },
  ),
  plot: is.object<PlotPlan>({ kind, points: outline, level: is.number(), layer }, { required: ['points', 'level'] }),
};

/** Those that are absent or undefined take their defaults. */
export function withDefaults<Given extends object>(defaults: Partial<Given>, given: Given): Required<Given> {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(defined) } as Required<Given>;
}
