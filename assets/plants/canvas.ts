// A small painter for leaves and bark.
import { clamp } from '../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';

/** Texels along a side of each of a plant's pictures. */
export const TILE_TEXELS = 512;

/** Linear r, g and b, multiplied by alpha, and then alpha. */
export type Tile = Float32Array;

export const blankTile = (): Tile => new Float32Array(4 * TILE_TEXELS * TILE_TEXELS);

/** Something long, such as a twig or a leaf. Places and widths are shares of the tile's side. */
export interface Stroke {
  readonly from: Vec2;
  readonly to: Vec2;
  /** Half its width where it is widest. */
  readonly radius: number;
  readonly color: Vec3;
  /** The share of that width at each share of its length. Default: all. */
  readonly outline?: (along: number) => number;
  /** Multiplies the colour. `across` runs from -1 to 1. */
  readonly shade?: (along: number, across: number) => number;
}

export function stroke(tile: Tile, { from, to, radius, color, outline, shade }: Stroke): void {
  const [x0, y0, x1, y1, widest] = [from[0], from[1], to[0], to[1], radius].map((share) => share * TILE_TEXELS);
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const [alongX, alongY] = [(x1 - x0) / length, (y1 - y0) / length];
  const [left, top] = [Math.min(x0, x1), Math.min(y0, y1)].map((low) => Math.max(0, Math.floor(low - widest - 1)));
  const [right, bottom] = [Math.max(x0, x1), Math.max(y0, y1)].map((high) =>
    Math.min(TILE_TEXELS - 1, high + widest + 1),
  );
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const run = (x + 0.5 - x0) * alongX + (y + 0.5 - y0) * alongY;
      const aside = (y + 0.5 - y0) * alongX - (x + 0.5 - x0) * alongY;
      if (run < -0.5 || run > length + 0.5 || Math.abs(aside) > widest + 0.5) continue;
      const along = clamp(run / length, 0, 1);
      const width = widest * (outline?.(along) ?? 1);
      const cover = clamp(width + 0.5 - Math.abs(aside), 0, Math.min(1, 2 * width));
      if (cover === 0) continue;
      const light = cover * (shade?.(along, clamp(aside / width, -1, 1)) ?? 1);
      const at = 4 * (y * TILE_TEXELS + x);
      for (let channel = 0; channel < 3; channel++)
        tile[at + channel] += color[channel] * light - tile[at + channel] * cover;
      tile[at + 3] += cover * (1 - tile[at + 3]);
    }
  }
}

/** An opaque tile, with the colour at each u and v. */
export function filledTile(colorAt: (u: number, v: number) => Vec3): Tile {
  const tile = blankTile().fill(1);
  for (let at = 0; at < TILE_TEXELS * TILE_TEXELS; at++) {
    tile.set(
      colorAt(((at % TILE_TEXELS) + 0.5) / TILE_TEXELS, (Math.floor(at / TILE_TEXELS) + 0.5) / TILE_TEXELS),
      4 * at,
    );
  }
  return tile;
}

const SRGB_STEPS = 16383;
const SRGB_CODES = new Uint8Array(SRGB_STEPS + 1).map((_, step) => {
  const linear = step / SRGB_STEPS;
  return 0.5 + 255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
});

/** Eight-bit pixels, whose alpha is always linear. */
export function bytesOf(values: Float32Array, srgb: boolean): Uint8Array {
  const bytes = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++) {
    const value = Math.min(values[at], 1);
    if (!(value > 0)) continue;
    bytes[at] = srgb && at % 4 !== 3 ? SRGB_CODES[(value * SRGB_STEPS + 0.5) | 0] : value * 255 + 0.5;
  }
  return bytes;
}
