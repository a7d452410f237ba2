import type { CliffStyle } from 'scarp/cliffs';
import { RULES } from '../tools/ground-edits.js';

export type Mask = NonNullable<CliffStyle['masks']['include']>;
export type Size = Pick<Mask, 'width' | 'height'>;

/** The pixel of a layer that holds the middle of a pixel of a finer one, when both are stretched over the terrain. */
function pixelIn(layer: Size, finer: Size, pixel: number): number {
  const column = Math.floor((((pixel % finer.width) + 0.5) * layer.width) / finer.width);
  const row = Math.floor(((Math.floor(pixel / finer.width) + 0.5) * layer.height) / finer.height);
  return row * layer.width + column;
}

/** The paint laid over a style's own masks, as the two masks that a style file can name. None loses resolution. */
export function paintedMasks(
  { allow, include, exclude }: CliffStyle['masks'],
  field: Size,
  codes: Uint8Array,
): { include: Mask; exclude: Mask } {
  const paint = { width: field.width, height: field.height, values: codes };
  const layers = [paint, allow, include, exclude].filter((layer) => layer !== undefined);
  const width = Math.max(...layers.map((layer) => layer.width));
  const height = Math.max(...layers.map((layer) => layer.height));
  const size = { width, height };
  const valueIn = (layer: Mask, pixel: number): number => layer.values[pixelIn(layer, size, pixel)];
  const ownRule = (pixel: number): (typeof RULES)[number] => {
    if ((allow && !valueIn(allow, pixel)) || (exclude && valueIn(exclude, pixel))) return 'never';
    return include && valueIn(include, pixel) ? 'always' : 'by-slope';
  };
  const maskOf = (rule: (typeof RULES)[number]): Mask => ({
    width,
    height,
    values: new Uint8Array(width * height).map((_, pixel) =>
      Number((RULES[valueIn(paint, pixel)] ?? ownRule(pixel)) === rule),
    ),
  });
  return { include: maskOf('always'), exclude: maskOf('never') };
}

/** The way back: the paint that says what a style's masks say. A sample that they divide is left to them. */
export function paintFrom(masks: CliffStyle['masks'], field: Size): Uint8Array {
  const codes = new Uint8Array(field.width * field.height);
  const { include, exclude } = paintedMasks(masks, field, codes);
  const [always, never] = [RULES.indexOf('always'), RULES.indexOf('never')];
  const seen = new Uint8Array(codes.length);
  for (let pixel = 0; pixel < include.values.length; pixel++) {
    const sample = pixelIn(field, include, pixel);
    const code = include.values[pixel] * always + exclude.values[pixel] * never;
    codes[sample] = seen[sample] && codes[sample] !== code ? 0 : code;
    seen[sample] = 1;
  }
  return codes;
}
