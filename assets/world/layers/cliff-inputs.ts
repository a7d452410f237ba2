// What the cliff and rock layers read. The main thread needs this, and none of the code that builds them.
import { type CliffLayout, cliffFingerprint, cliffReach } from '../../cliffs/layout.js';
import { methodFor } from '../../cliffs/methods.js';
import type { HeightField } from '../../terrain/height-field.js';
import { EVERYWHERE, grownBy, overlaps } from '../../terrain/regions.js';
import { strideOf, toleranceAt } from '../grid.js';
import type { ChunkInputs } from './layer.js';

export const CLIFF_LAYER = { name: 'cliff', surface: 'cliff' } as const;
export const ROCK_LAYER = { name: 'rocks', surface: 'rock' } as const;

/** On shaped ground, cliffs are built on a field with a margin, which is made from more of the source again. */
const SHAPED_CELLS = 6;

/** Leaves bare the areas whose cliffs cannot reach a chunk, so that nothing built there depends on their styles. */
export function layoutNear({ field, settings: layout, region, step }: ChunkInputs<CliffLayout>): CliffLayout {
  return layout.map((area) => {
    const reached = grownBy(region, cliffReach(field, [area], step));
    return overlaps(area.region ?? EVERYWHERE, reached) ? area : { ...area, style: null };
  });
}

/** A layout without the mesh methods that are not built at a tolerance. */
export function builtAt(layout: CliffLayout, tolerance: number): CliffLayout {
  return layout.map(({ style }) => ({
    style: style && !methodFor(style, tolerance) ? { ...style, relief: undefined } : style,
  }));
}

/** A mesh method reads far more ground than rocks do, so it counts only up to the last level at which it is built. */
function reachAt(field: HeightField, layout: CliffLayout, level: number): number {
  const tolerance = level > 0 ? toleranceAt(field, level) : 0;
  const reach = cliffReach(field, builtAt(layout, tolerance), strideOf(field, level));
  return level <= 0 ? reach : Math.max(reach, reachAt(field, layout, level - 1));
}

export const cliffInputs = {
  reach: (chunk: ChunkInputs<CliffLayout>): number =>
    reachAt(chunk.field, layoutNear(chunk), chunk.address.level) +
    (chunk.field.shaping ? SHAPED_CELLS * Math.max(...chunk.field.cellSize) : 0),
  digest: (chunk: ChunkInputs<CliffLayout>): string =>
    cliffFingerprint(chunk.field, layoutNear(chunk), chunk.region, chunk.step),
};
