import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { unknownKey } from '../../../engine/check/spelling.js';
import { ScarpError } from '../../../engine/errors.js';
import { type HeightField, sampleAt } from '../height-field.js';
import { checkedRange } from '../validate.js';
import { inStandardForm, isWaters, type LevelWater } from '../waters.js';
import { claimsOf } from './claims.js';
import { findDrainage } from './drainage.js';
import { inLayingOrder, landOf, layPlan } from './lay-out.js';
import { LAND_CHECKS, type LandSettings, PLAN_CHECKS, SHAPE_DEFAULTS, type ShapePlan, withDefaults } from './plans.js';
import { type GroundFeature, unlessEmpty } from './shaping.js';

/** What `shapeTerrain` takes. */
export interface ShapeOptions extends Partial<LandSettings> {
  /** From `resolveBiome`. It gives whichever of the others are absent, as they are in a game with that `Biome`. */
  readonly biome?: Omit<ShapeOptions, 'biome' | 'shapes' | 'waters'> & { readonly ground?: object };
  /** For the erosion. Default: 1. */
  readonly seed?: number;
  /** Streams and lakes begin 200 m below it. Default: none. */
  readonly snowLine?: number;
  readonly shapes?: readonly ShapePlan[];
  /** Those that the game will have. Rivers and streams end in them, and no lake is found over one. */
  readonly waters?: readonly LevelWater[];
}

const isKind = is.object({ kind: is.choice(Object.keys(PLAN_CHECKS)) }, { required: ['kind'], open: true });
const LAND = { ...LAND_CHECKS, seed: is.integer(), snowLine: is.number() };
const OPTIONS = is.object<ShapeOptions>({
  ...LAND,
  biome: is.object(LAND, { open: true }),
  shapes: is.anything,
  waters: isWaters,
});

/** Gives back a list of roads, rivers and plots, as from a file, or throws for the first fault, such as a layer that the biome lacks. */
export function checkShapes(shapes: unknown, biome: ShapeOptions['biome'] = {}): ShapePlan[] {
  check('shapes', shapes, is.list(isKind));
  const plans = shapes as ShapePlan[];
  const layers = Object.keys(biome.ground ?? {});
  for (const [at, plan] of plans.entries()) {
    check(`shapes[${at}]`, plan, PLAN_CHECKS[plan.kind]);
    const { kind, layer } = plan;
    // A biome need not have the default layers.
    if (layer == null || layer === SHAPE_DEFAULTS[kind].layer || layers.length === 0 || layers.includes(layer))
      continue;
    throw new ScarpError('bad-usage', `shapes[${at}] names a layer: ${unknownKey('biome.ground', layer, layers)}`);
  }
  return plans;
}

/** The same heights with erosion, streams, lakes, roads, rivers and plots over them, for `bakeWorld` or a `Terrain`. */
export function shapeTerrain(field: HeightField, options: ShapeOptions): HeightField {
  check('shapeTerrain()', options, OPTIONS);
  const { shapes = [] } = options;
  checkShapes(shapes, options.biome);
  checkedRange(field, 'The terrain');
  const land = landOf(field, withDefaults(options.biome ?? {}, options));
  const waters = inStandardForm(options.waters ?? []);
  const shaping = { ...land, ...findDrainage(field, land, claimsOf(waters, shapes)) };
  const sourceAt = (column: number, row: number): number => sampleAt(field, column, row);
  let laid: GroundFeature[] = [];
  for (const plan of inLayingOrder(shapes)) {
    laid = [...laid, ...layPlan(plan, { grid: field, sourceAt, shaping, waters }, laid)];
  }
  return { ...field, shaping: unlessEmpty({ ...shaping, features: [...shaping.features, ...laid] }) };
}
