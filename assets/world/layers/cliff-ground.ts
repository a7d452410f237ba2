// Cliffs on shaped ground: they are built on a field of its heights, and keep off its roads, rivers and plots.

import type { Vec3 } from '../../../engine/math/types.js';
import { type ActiveArea, type CliffLayout, cliffReach } from '../../cliffs/layout.js';
import { SCREE_REACH } from '../../cliffs/stack/scree.js';
import { INSTANCE } from '../../geometry/instances.js';
import type { HeightField } from '../../terrain/height-field.js';
import { grownBy } from '../../terrain/regions.js';
import { featureMapOf } from '../../terrain/shaping/feature-map.js';
import { type ShapedGround, shapedGroundOf } from '../../terrain/shaping/shaped-ground.js';
import { halved, shapes } from '../../terrain/shaping/shaping.js';
import { windowIn } from '../../terrain/window.js';
import { halvingsAt, toleranceAt, wholeLevelOf } from '../grid.js';
import { builtAt } from './cliff-inputs.js';
import type { ChunkInputs } from './layer.js';

const MARGIN_CELLS = 3;
/** A rock's shape lies within this share of its longest side from its centre, but for its corners. */
const ROCK_RADIUS = 0.55;

const last = new WeakMap<ShapedGround, { readonly key: string; readonly field: HeightField }>();

const cliffHalvingsAt = (field: HeightField, level: number): number =>
  Math.min(halvingsAt(field, level), -wholeLevelOf(field));

/** The metres from a cliff in which it may put something. Scree lies farthest from the face that sheds it. */
export function screeSpread({ cellSize }: HeightField, layout: CliffLayout): number {
  const deepest = layout.reduce((most, { style }) => Math.max(most, style?.depth ?? 0), 0);
  return SCREE_REACH * deepest + 2 * Math.max(...cellSize);
}

/** The metres beyond a chunk in which the shaped ground matters to its cliffs. */
export function shapedCliffReach({ field, settings, address, step }: ChunkInputs<CliffLayout>): number {
  const grid = { ...halved(field, cliffHalvingsAt(field, address.level)), heights: field.heights };
  const heightStep = field.shaping?.erosion ? undefined : field.heightStep;
  const reachOf = (layout: CliffLayout): number => cliffReach({ ...grid, heightStep }, layout, step);
  const searched = screeSpread(grid, settings) + reachOf(builtAt(settings, Infinity));
  const built = reachOf(builtAt(settings, toleranceAt(field, address.level)));
  return Math.max(built, Math.min(searched, reachOf(settings))) + MARGIN_CELLS * Math.max(...grid.cellSize);
}

/** The field that a chunk's cliffs and rocks stand on. */
export function cliffFieldOf(chunk: ChunkInputs<CliffLayout>): HeightField {
  const { field, settings, address, region, step } = chunk;
  if (!field.shaping || step > 1 || !settings.some(({ style }) => style)) return field;
  const near = grownBy(region, shapedCliffReach(chunk));
  if (!shapes(field.shaping, near)) return field;
  const ground = shapedGroundOf(field, cliffHalvingsAt(field, address.level)) as ShapedGround;
  const window = windowIn(ground.grid, near);
  const key = JSON.stringify(window);
  const known = last.get(ground);
  if (known?.key === key) return known.field;
  const shaped = { ...ground.read(window), heightStep: field.shaping.erosion ? undefined : field.heightStep };
  last.set(ground, { key, field: shaped });
  return shaped;
}

/** An area whose cliffs keep clear of a field's features. `cellMetres` is the size of the faces that its rule is asked about. */
export function offFeatures(area: ActiveArea, { shaping }: HeightField, cellMetres: number): ActiveArea {
  if (!shaping?.features.length) return area;
  const features = featureMapOf(shaping.features);
  const margin = (cellMetres + area.style.depth) / 2;
  return { ...area, ruleAt: (x, z) => (features.isNear(x, z, margin) ? 'never' : area.ruleAt(x, z)) };
}

/** Leaves out the rocks that would reach over a feature. */
export function rocksOffFeatures(rocks: Float32Array, { shaping }: HeightField, origin: Vec3): Float32Array {
  if (!shaping?.features.length) return rocks;
  const features = featureMapOf(shaping.features);
  let length = 0;
  for (let at = 0; at < rocks.length; at += INSTANCE.stride) {
    const radius = ROCK_RADIUS * Math.max(rocks[at + INSTANCE.scale], rocks[at + INSTANCE.scale + 2]);
    const [x, z] = [origin[0] + rocks[at + INSTANCE.position], origin[2] + rocks[at + INSTANCE.position + 2]];
    if (features.isNear(x, z, radius)) continue;
    rocks.copyWithin(length, at, at + INSTANCE.stride);
    length += INSTANCE.stride;
  }
  return rocks.slice(0, length);
}
