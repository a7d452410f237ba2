// Masks, splat images and land-cover images as weights.
import { clamp, mix } from '../../engine/math/scalar.js';
import type { ImageRule } from './rule.js';

/** Eight-bit codes, with the top row first. */
export interface BiomeImage {
  readonly width: number;
  readonly height: number;
  /** 1: grey. 2: grey and alpha. 3: r, g, b. 4: r, g, b and alpha. */
  readonly channels: number;
  readonly codes: Uint8Array;
  /** Each pixel's number in the file, where that is not its grey code: its place in a palette, or a code of another depth. */
  readonly classes?: Uint8Array | Uint16Array;
}

const CHANNELS = { red: 0, green: 1, blue: 2 } as const;

/** The weight of the pixel whose first code is at an index. */
function pixelWeight(
  { channels, codes, classes: numbered }: BiomeImage,
  { channel, classes }: ImageRule,
): (at: number) => number {
  const step = channels >= 3 ? 1 : 0;
  const alphaOf = (at: number): number => (channels % 2 === 0 ? codes[at + channels - 1] / 255 : 1);
  if (classes) {
    const numbers = new Set(classes.filter((one) => typeof one === 'number'));
    const colors = new Set(
      classes.flatMap((one) => (typeof one === 'number' ? [] : Number.parseInt(one.slice(1), 16))),
    );
    if (!numbered) for (const code of numbers) colors.add(code * 0x010101);
    const hasColor = (at: number): boolean =>
      colors.has((codes[at] << 16) | (codes[at + step] << 8) | codes[at + 2 * step]);
    return (at) => Number(hasColor(at) || (numbered !== undefined && numbers.has(numbered[at / channels])));
  }
  if (channel === 'alpha') return alphaOf;
  if (channel) return (at) => codes[at + step * CHANNELS[channel]] / 255;
  return (at) => (alphaOf(at) * (codes[at] + codes[at + step] + codes[at + 2 * step])) / (3 * 255);
}

/** The weight at a place in an image, from 0 to 1 across and down. Weights are blended between pixels, and classes never are. */
export function imageWeight(image: BiomeImage, rule: ImageRule): (across: number, down: number) => number {
  const { width, height, channels } = image;
  const weightOf = pixelWeight(image, rule);
  return (across, down) => {
    const x = clamp(across * width - 0.5, 0, width - 1);
    const y = clamp(down * height - 0.5, 0, height - 1);
    const column = Math.floor(x);
    const row = Math.floor(y);
    const at = channels * (row * width + column);
    const east = column + 1 < width ? channels : 0;
    const south = row + 1 < height ? channels * width : 0;
    const upper = mix(weightOf(at), weightOf(at + east), x - column);
    return mix(upper, mix(weightOf(at + south), weightOf(at + south + east), x - column), y - row);
  };
}
