// Rules that a game paints while it runs. They lie over the masks of every style.
import { ScarpError } from '../../engine/errors.js';
import type { CliffLayout } from './layout.js';
import { type CliffRule, PAINTED_RULES, type PaintedMask } from './patches/masks.js';

/** Gives a sample's new rule from its old one and its place. Null is no paint, which leaves it to the style's masks. */
export type CliffBrush = (rule: CliffRule | null, x: number, z: number) => CliffRule | null;

/** The same brush for the codes of a `PaintedMask`. It throws if it gives something other than a rule. */
export function brushOfCodes(brush: CliffBrush): (code: number, x: number, z: number) => number {
  return (code, x, z) => {
    const rule = brush(PAINTED_RULES[code], x, z);
    if (PAINTED_RULES.includes(rule)) return PAINTED_RULES.indexOf(rule);
    throw new ScarpError('bad-usage', `A cliff brush must return 'always', 'never', 'by-slope' or null, not ${rule}.`);
  };
}

/** The same layout, with all its styles sharing one layer of paint. */
export function withPaint(layout: CliffLayout, paint: PaintedMask): CliffLayout {
  return layout.map(({ region, style }) => ({
    region,
    style: style && { ...style, masks: { ...style.masks, paint } },
  }));
}
