import type { HeightField } from 'scarp';
import type { CliffStyle } from 'scarp/cliffs';
import { RULES } from '../tools/ground-edits.js';

export type Mask = NonNullable<CliffStyle['masks']['include']>;

/** The paint laid over a style's own masks, as the two masks that a style file can name. None loses resolution. */
export function paintedMasks(
  { allow, include, exclude }: CliffStyle['masks'],
  field: HeightField,
  codes: Uint8Array,
): { include: Mask; exclude: Mask } {
  const paint = { width: field.width, height: field.height, values: codes };
  const layers = [paint, allow, include, exclude].filter((layer) => layer !== undefined);
  const width = Math.max(...layers.map((layer) => layer.width));
  const height = Math.max(...layers.map((layer) => layer.height));
  const valueIn = (layer: Mask, pixel: number): number => {
    const column = Math.floor((((pixel % width) + 0.5) * layer.width) / width);
    const row = Math.floor(((Math.floor(pixel / width) + 0.5) * layer.height) / height);
    return layer.values[row * layer.width + column];
  };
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
