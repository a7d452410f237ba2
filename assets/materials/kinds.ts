// Apart from the looks, so that whatever only names a rock or a palette holds no code that paints one.

/** The rocks that have a procedural material. */
export const ROCK_KINDS = ['sandstone', 'granite', 'basalt'] as const;
/** A built-in look of rock. */
export type RockKind = (typeof ROCK_KINDS)[number];

/** The name of a built-in palette. */
export type PaletteName = 'canyon' | 'alpine';

/** The palette whose steep faces match a rock. */
export function paletteOf(rock: RockKind): PaletteName {
  return rock === 'sandstone' ? 'canyon' : 'alpine';
}
