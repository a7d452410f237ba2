import type { Command } from 'commander';
import { CLIFF_METHODS, CLIFF_STYLE_NAMES, type CliffMethod, type CliffStyleSpec } from 'scarp/cliffs';
import { decimal, whole } from './parse.js';

export interface CliffFlags {
  readonly style?: string;
  readonly method?: CliffMethod;
  readonly minSlope?: number;
  readonly depth?: number;
  readonly tileSize?: number;
  readonly tile?: string;
  readonly map?: string;
  readonly rocks?: readonly string[];
  readonly seed?: number;
  readonly mask?: string;
  readonly include?: string;
  readonly exclude?: string;
}

export function addCliffFlags(command: Command): Command {
  const names = CLIFF_STYLE_NAMES.join(', ');
  return command
    .option('--style <name|file>', `the cliff style, which the flags below override: ${names}, or a JSON file`)
    .option('--method <method>', CLIFF_METHODS.join(', '))
    .option('--min-slope <degrees>', 'ground this steep is a cliff; 0 covers everything', decimal({ min: 0, max: 90 }))
    .option('--depth <metres>', 'how far the relief stands out', decimal({ above: 0 }))
    .option('--tile-size <metres>', 'the width of one repeat of the tile or the map', decimal({ above: 0 }))
    .option('--tile <name|file>', `a mesh that repeats both ways (glb, glTF or OBJ), or ${names}`)
    .option('--map <name|file>', `a height image for displace, or ${names}`)
    .option('--rocks <files...>', 'the rocks for stack')
    .option('--seed <number>', 'varies the cliffs', whole())
    .option('--mask <file>', 'an image over the terrain: cliffs grow only where it is white')
    .option('--include <file>', 'an image over the terrain: white is a cliff, whatever the slope')
    .option('--exclude <file>', 'an image over the terrain: white is never a cliff');
}

/** The flags that were given, as plain data for `loadCliffStyle` or a `CliffPatch`. */
export function cliffSpec(flags: CliffFlags): CliffFlags & CliffStyleSpec {
  const { style, method, minSlope, depth, tileSize, tile, map, rocks, seed, mask, include, exclude } = flags;
  const all = { style, method, minSlope, depth, tileSize, tile, map, rocks, seed, mask, include, exclude };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}
