import type { Command } from 'commander';
import { BIOME_NAMES } from 'scarp/vegetation';

export interface BiomeFlags {
  readonly biome?: string;
}

export function addBiomeFlag(command: Command, byDefault: string): Command {
  return command.option(
    '--biome <name|file>',
    `what grows: ${BIOME_NAMES.join(', ')}, a JSON file, or none (default: ${byDefault})`,
  );
}
