import { is } from '../../engine/check/is.js';
import type { Region } from '../../engine/math/types.js';
import { isRegion } from '../terrain/checks.js';
import { extentOf, type HeightField } from '../terrain/height-field.js';
import { EVERYWHERE, grownBy, holds, overlaps } from '../terrain/regions.js';
import { groundReach, slopeReach } from './patches/field-ground.js';
import { maskRule, pixelsOver, type RuleAt } from './patches/masks.js';
import { stackReach } from './stack/index.js';
import { fingerprintOf } from './style/fingerprint.js';
import type { CliffStyle } from './style/style.js';

/** A style, and the ground that has it. */
export interface CliffArea {
  /** Default: everywhere. */
  readonly region?: Region;
  /** Null keeps the area bare. */
  readonly style: CliffStyle | null;
}

/** Which style goes where. Where areas overlap, the later one wins. */
export type CliffLayout = readonly CliffArea[];

export const isCliffStyle = is.where(
  'a style, as from loadCliffStyle()',
  (style) => (style as CliffStyle | null)?.masks !== undefined,
);

export const isCliffLayout = is.list(
  is.object<CliffArea>({ region: isRegion, style: is.anyOf(isCliffStyle, is.null) }, { required: ['style'] }),
);

function styleReach(field: HeightField, style: CliffStyle | null, step: number): number {
  if (!style) return 0;
  const rocks = style.stacking ? stackReach({ style: style.stacking.style, depth: style.depth }) : 0;
  const slopes = slopeReach(field, style) + step * Math.max(...field.cellSize);
  return Math.max(style.relief ? groundReach(field, style, step) : 0, rocks + slopes);
}

/** How far beyond a region, in metres, heights, masks and areas can affect what `dressTerrain` puts in it. */
export function cliffReach(field: HeightField, layout: CliffLayout, step = 1): number {
  return layout.reduce((most, { style }) => Math.max(most, styleReach(field, style, step)), 0);
}

/** One area of a layout, with what the later areas and its masks leave of it. */
export interface ActiveArea {
  readonly area: number;
  readonly style: CliffStyle;
  readonly ruleAt: RuleAt;
}

/** The areas that can put something in a region. */
export function activeAreas(field: HeightField, layout: CliffLayout, region: Region, step: number): ActiveArea[] {
  return layout.flatMap(({ style, region: own = EVERYWHERE }, area) => {
    const near = grownBy(region, styleReach(field, style, step));
    const later = layout
      .slice(area + 1)
      .map((other) => other.region ?? EVERYWHERE)
      .filter((other) => overlaps(other, near));
    if (!style || !overlaps(own, near) || later.includes(EVERYWHERE)) return [];
    const painted = maskRule(style.masks, extentOf(field));
    const ruleAt: RuleAt = (x, z) =>
      holds(own, x, z) && !later.some((other) => holds(other, x, z)) ? painted(x, z) : 'never';
    return [{ area, style, ruleAt }];
  });
}

/** A hash of the areas, styles and mask pixels that can affect a region. The heights are not part of it. */
export function cliffFingerprint(field: HeightField, layout: CliffLayout, region: Region, step = 1): string {
  const near = grownBy(region, cliffReach(field, layout, step));
  const areas = layout
    .filter((area) => overlaps(area.region ?? EVERYWHERE, near))
    .map(({ region: own, style }) => [
      own && [Math.max(own.minX, near.minX), Math.max(own.minZ, near.minZ)],
      own && [Math.min(own.maxX, near.maxX), Math.min(own.maxZ, near.maxZ)],
      style?.artFingerprint,
      Object.entries(style?.masks ?? {}).map(
        ([name, mask]) => mask && [name, mask.width, mask.height, pixelsOver(mask, extentOf(field), near)],
      ),
    ]);
  return fingerprintOf(areas);
}
