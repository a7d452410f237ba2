import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { type HeightField, sampleAt } from '../height-field.js';
import { checkedRange } from '../validate.js';
import { findDrainage } from './drainage.js';
import { inLayingOrder, landOf, layPlan } from './lay-out.js';
import { LAND_CHECKS, type LandSettings, PLAN_CHECKS, type ShapePlan } from './plans.js';
import { type GroundFeature, unlessEmpty } from './shaping.js';

/** What `shapeTerrain` takes. A biome's settings have all but `shapes`. */
export interface ShapeOptions extends Partial<LandSettings> {
  /** For the erosion. Default: 1. */
  readonly seed?: number;
  readonly shapes?: readonly ShapePlan[];
}

const isKind = is.object({ kind: is.choice(Object.keys(PLAN_CHECKS)) }, { required: ['kind'], open: true });
const OPTIONS = is.object<ShapeOptions>({ ...LAND_CHECKS, seed: is.integer(), shapes: is.list(isKind) });

/** The same heights with erosion, streams, lakes, roads, rivers and plots over them, for `bakeWorld` or a `Terrain`. */
export function shapeTerrain(field: HeightField, options: ShapeOptions): HeightField {
  check('shapeTerrain()', options, OPTIONS);
  const { seed = 1, shapes = [] } = options;
  for (const [at, plan] of shapes.entries()) check(`shapeTerrain(): shapes[${at}]`, plan, PLAN_CHECKS[plan.kind]);
  checkedRange(field, 'The terrain');
  const land = landOf(field, options, seed);
  const shaping = { ...land, ...findDrainage(field, land) };
  const sourceAt = (column: number, row: number): number => sampleAt(field, column, row);
  let laid: GroundFeature[] = [];
  for (const plan of inLayingOrder(shapes)) {
    laid = [...laid, ...layPlan(plan, { grid: field, sourceAt, shaping, waters: [] }, laid)];
  }
  return { ...field, shaping: unlessEmpty({ ...shaping, features: [...shaping.features, ...laid] }) };
}
