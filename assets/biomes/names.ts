/** The built-in biomes. */
export const BIOME_NAMES = ['alpine', 'temperate', 'desert'] as const;
/** The name of a built-in biome. */
export type BiomeName = (typeof BIOME_NAMES)[number];

export function isBiomeName(name: unknown): name is BiomeName {
  return BIOME_NAMES.includes(name as BiomeName);
}
