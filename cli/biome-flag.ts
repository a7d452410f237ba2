import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { BIOME_NAMES, resolveBiome } from 'scarp/vegetation';
import { writeWhole } from '../engine/io/write.node.js';

/** In a baked world's folder, it says what the world was baked with. */
const BIOME_FILE = 'biome.json';

export interface BiomeFlags {
  readonly biome?: string;
}

export function addBiomeFlag(command: Command, byDefault: string): Command {
  return command.option(
    '--biome <name|file>',
    `what grows: ${BIOME_NAMES.join(', ')}, a JSON file, or none (default: ${byDefault})`,
  );
}

/** The biome that a baked world on disk was baked with, if any. */
export function bakedBiomeOf(location: string): string | undefined {
  const file = join(location.replace(/tileset\.json$/, ''), BIOME_FILE);
  return existsSync(file) ? file : undefined;
}

export async function noteBakedBiome(folder: string, biome: string | undefined): Promise<void> {
  const file = join(folder, BIOME_FILE);
  if (!biome) return rm(file, { force: true });
  const fromFolder = (_: string, value: unknown): unknown =>
    typeof value === 'string' && value.startsWith('file:')
      ? relative(folder, fileURLToPath(value)).replaceAll(sep, '/')
      : value;
  await writeWhole(file, new TextEncoder().encode(JSON.stringify(await resolveBiome(biome), fromFolder, 2)));
}
