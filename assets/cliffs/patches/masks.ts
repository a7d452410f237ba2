import { clamp } from '../../../engine/math/scalar.js';
import type { Region } from '../../../engine/math/types.js';
import type { SampleWindow } from '../../terrain/window.js';

/** A painted image, seen from above with its top row to the north. Each pixel is 1 for white or 0 for black. */
export interface PaintedMask {
  readonly width: number;
  readonly height: number;
  readonly values: Uint8Array;
  /** The pixels that `values` holds. The others are 0. Default: all. */
  readonly window?: SampleWindow;
}

export interface CliffMasks {
  /** Cliffs grow only where this is white. */
  readonly allow?: PaintedMask;
  /** There is a cliff wherever this is white, whatever the slope. */
  readonly include?: PaintedMask;
  /** There is no cliff where this is white. */
  readonly exclude?: PaintedMask;
  /** What a running game has painted, which wins over the others. Each pixel is an index into `PAINTED_RULES`. */
  readonly paint?: PaintedMask;
}

/** What decides whether a place is a cliff. */
export type CliffRule = 'never' | 'by-slope' | 'always';
export type RuleAt = (x: number, z: number) => CliffRule;

export const PAINTED_RULES: readonly (CliffRule | null)[] = [null, 'never', 'by-slope', 'always'];

function pixelAlong(at: number, low: number, high: number, pixels: number): number {
  return clamp(Math.floor(((at - low) / (high - low)) * pixels) || 0, 0, pixels - 1);
}

function pixelAt({ width, height, values, window }: PaintedMask, extent: Region, x: number, z: number): number {
  const row = pixelAlong(z, extent.minZ, extent.maxZ, height);
  const column = pixelAlong(x, extent.minX, extent.maxX, width);
  if (!window) return values[row * width + column];
  const across = column - window.column;
  return across >= 0 && across < window.columns ? (values[(row - window.row) * window.columns + across] ?? 0) : 0;
}

/** The masks stretched over `extent`. */
export function maskRule({ allow, include, exclude, paint }: CliffMasks, extent: Region): RuleAt {
  return (x, z) => {
    const painted = paint && PAINTED_RULES[pixelAt(paint, extent, x, z)];
    if (painted) return painted;
    if (allow && !pixelAt(allow, extent, x, z)) return 'never';
    if (exclude && pixelAt(exclude, extent, x, z)) return 'never';
    return include && pixelAt(include, extent, x, z) ? 'always' : 'by-slope';
  };
}

/** The rows of pixels that lie over a region. */
export function pixelsOver({ width, height, values }: PaintedMask, extent: Region, region: Region): Uint8Array[] {
  const [left, right] = [region.minX, region.maxX].map((x) => pixelAlong(x, extent.minX, extent.maxX, width));
  const [top, bottom] = [region.minZ, region.maxZ].map((z) => pixelAlong(z, extent.minZ, extent.maxZ, height));
  return Array.from({ length: bottom - top + 1 }, (_, row) => {
    const start = (top + row) * width;
    return values.subarray(start + left, start + right + 1);
  });
}
