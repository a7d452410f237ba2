// Works out a world's shaping from what a game and its biome ask for.
import { compareNumbers } from '../../../engine/arrays.js';
import { ScarpError } from '../../../engine/errors.js';
import { extentOf } from '../height-field.js';
import { type LevelWater, levelAt } from '../waters.js';
import { featureMapOf } from './feature-map.js';
import type { HeightAt } from './line.js';
import { type LandSettings, SHAPE_DEFAULTS, type ShapePlan, withDefaults } from './plans.js';
import { layRiver } from './river.js';
import { layPlot, layRoad } from './road.js';
import { ShapedGround } from './shaped-ground.js';
import { type Grid, type GroundFeature, isCoarse, type Land, type Shaping } from './shaping.js';
import type { SourceAt } from './smooth-source.js';

/** What plans are laid over. */
export interface Site {
  readonly grid: Grid;
  readonly sourceAt: SourceAt;
  /** Without the plans. */
  readonly shaping: Shaping;
  readonly waters: readonly Required<LevelWater>[];
}

export const UNSHAPED: Shaping = { erosion: null, drainage: null, features: [], lakes: [] };

const ORDER: readonly ShapePlan['kind'][] = ['river', 'plot', 'road'];
/** Snow lies in gullies this far below its line. */
const THAW_METRES = 200;
const MOST_KILOMETRES = 300;

/** A biome's settings as they apply to a grid. */
export function landOf(grid: Grid, settings: Partial<LandSettings> & { seed?: number; snowLine?: number }): Land {
  const { erosion, streams, lakes, seed = 1, snowLine = Number.MAX_VALUE } = settings;
  const drainage = {
    streams: streams ? withDefaults(SHAPE_DEFAULTS.streams, streams) : null,
    lakes: lakes ? withDefaults(SHAPE_DEFAULTS.lakes, lakes) : null,
    highest: snowLine - THAW_METRES,
  };
  return {
    erosion: erosion && isCoarse(grid) ? { ...withDefaults(SHAPE_DEFAULTS.erosion, erosion), seed } : null,
    drainage: streams || lakes ? drainage : null,
  };
}

const widthOf = (plan: ShapePlan): number =>
  plan.kind === 'plot' ? 0 : (plan.width ?? SHAPE_DEFAULTS[plan.kind].width);

/**
 * Rivers come first, since roads ford them, and then plots, since roads lead to them. Of a kind, the wider come first. The rest go
 * by their points, so that the ground does not depend on the order in which they were made or loaded.
 */
export function inLayingOrder(plans: readonly ShapePlan[]): ShapePlan[] {
  const keys = new Map(plans.map((plan) => [plan, [ORDER.indexOf(plan.kind), -widthOf(plan), ...plan.points.flat()]]));
  return [...plans].sort((a, b) => compareNumbers(keys.get(a) as number[], keys.get(b) as number[]));
}

/** The features of one plan. `earlier` has those of the plans before it. */
export function layPlan(plan: ShapePlan, site: Site, earlier: readonly GroundFeature[]): GroundFeature[] {
  checkLength(plan);
  const { grid, sourceAt, shaping, waters } = site;
  const ground = new ShapedGround(grid, sourceAt, { ...shaping, features: [] });
  const { maxX, maxZ } = extentOf(grid);
  const groundAt: HeightAt = (x, z) =>
    x >= 0 && z >= 0 && x <= maxX && z <= maxZ ? ground.surfaceAt(x, z) : Number.NaN;
  const crossed = [featureMapOf(earlier), featureMapOf(shaping.features)];
  if (plan.kind === 'plot') return layPlot(withDefaults(SHAPE_DEFAULTS.plot, plan), groundAt);
  if (plan.kind === 'road') return layRoad(withDefaults(SHAPE_DEFAULTS.road, plan), groundAt, crossed);
  const waterAt: HeightAt = (x, z) => Math.max(ground.lakeLevelAt(x, z), levelAt(waters, x, z));
  return layRiver(withDefaults(SHAPE_DEFAULTS.river, plan), { groundAt, waterAt }, crossed);
}

function checkLength({ kind, points }: ShapePlan): void {
  const metres = points.reduce(
    (sum, [x, z], at) => sum + (at && Math.hypot(x - points[at - 1][0], z - points[at - 1][1])),
    0,
  );
  if (metres <= 1000 * MOST_KILOMETRES) return;
  const cause = `A ${kind} is ${Math.round(metres / 1000)} km long, and the limit is ${MOST_KILOMETRES}`;
  throw new ScarpError('limit', `${cause}. Check its points, or cut it into several.`);
}
