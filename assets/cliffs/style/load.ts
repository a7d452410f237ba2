import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { orIndex } from '../../../engine/io/checks.js';
import type { FileResolver } from '../../../engine/io/resolver.js';
import { prepareMap } from '../displace/relief-map.js';
import { BUILT_IN_SLABS } from '../slabs/built-in.js';
import { slabImage } from '../slabs/image.js';
import { beddingNormal, strataSlabs } from '../strata/strata.js';
import { fingerprintsOf } from './fingerprint.js';
import { MESH_METHODS } from './names.js';
import { resolveCliffSettings } from './resolve.js';
import { type CliffSettings, type CliffStyleSpec, isStyleName } from './schema.js';
import type { CliffStyle, Relief, Stacking } from './style.js';

/** The pixels of a map that are kept along the longest edge of the mesh that it displaces. */
const PIXELS_IN_EDGE = 2;
const MAP_PIXELS = 256;

/** What `loadCliffStyle` asks, and reports to. */
export interface CliffStyleOptions {
  /** Finds the files that a style's file names, and those that its models do, where they do not lie beside them. */
  readonly resolve?: FileResolver;
  /** Hears of each thing that was left out of the art, and of art that was given but that the method does not use. */
  readonly onWarning?: (message: string) => void;
  /** Hears the path or URL of each model and image that the style names. */
  readonly onFile?: (location: string) => void;
}

const METHOD_OF_ART = [
  ['tile', 'tile'],
  ['map', 'displace'],
  ['rocks', 'stack'],
] as const;

/** The decoders are large, and a built-in style needs none of them. */
const artFiles = () => import('./art-files.js');

async function loadRelief(
  settings: CliffSettings,
  { resolve, onWarning }: CliffStyleOptions,
): Promise<Relief | undefined> {
  const { method, tile, map, subdivisions, strata, depth, tileSize, seed } = settings;
  switch (MESH_METHODS.find((name) => method.startsWith(name))) {
    case 'tile': {
      if (!isStyleName(tile)) return (await artFiles()).loadTile(tile, tileSize / depth, { resolve, onWarning });
      return { method: 'slabs', pattern: BUILT_IN_SLABS[tile](), size: tileSize };
    }
    case 'strata': {
      const pattern = strataSlabs(strata, seed);
      return { method: 'slabs', pattern, size: pattern.period * depth, bedding: beddingNormal(strata) };
    }
    case 'displace': {
      const image = isStyleName(map)
        ? slabImage(BUILT_IN_SLABS[map](), MAP_PIXELS)
        : await (await artFiles()).loadGreyImage(map);
      return {
        method: 'displace',
        map: prepareMap(image, Math.ceil(PIXELS_IN_EDGE * subdivisions), map),
        subdivisions,
      };
    }
    default:
      return undefined;
  }
}

async function loadStacking(
  { method, rocks, stack }: CliffSettings,
  { resolve, onWarning }: CliffStyleOptions,
): Promise<Stacking | undefined> {
  if (!method.endsWith('stack')) return undefined;
  return { style: stack, ...(rocks.length > 0 && (await (await artFiles()).loadRocks(rocks, { resolve, onWarning }))) };
}

async function loadMask(location: string | undefined) {
  return location === undefined ? undefined : (await artFiles()).loadMask(location);
}

/** A style file may keep art for several methods, so only what the caller gave is reported. */
function warnOfUnusedArt(spec: CliffStyleSpec, { method }: CliffSettings, { onWarning }: CliffStyleOptions): void {
  for (const [art, needed] of METHOD_OF_ART) {
    if (!spec[art]?.length || method.includes(needed)) continue;
    onWarning?.(`"${art}" was not used, as the method is ${method}. It needs ${needed}.`);
  }
}

function filesOf({ tile, map, rocks, mask, include, exclude }: CliffSettings): string[] {
  const named = [tile, map].filter((location) => !isStyleName(location));
  return [...named, ...rocks, mask, include, exclude].filter((location) => location !== undefined);
}

/** Validates a style and loads its art. Give a built-in style's name, a JSON file's path or URL, or settings. */
export async function loadCliffStyle(
  input: string | URL | CliffStyleSpec = {},
  options: CliffStyleOptions = {},
): Promise<CliffStyle> {
  check(
    'loadCliffStyle()',
    options,
    orIndex(is.object<CliffStyleOptions>({ resolve: is.function, onWarning: is.function, onFile: is.function })),
  );
  const settings = await resolveCliffSettings(input, { resolve: options.resolve });
  if (typeof input !== 'string' && !(input instanceof URL)) warnOfUnusedArt(input, settings, options);
  for (const location of filesOf(settings)) options.onFile?.(location);
  const [relief, stacking, allow, include, exclude] = await Promise.all([
    loadRelief(settings, options),
    loadStacking(settings, options),
    loadMask(settings.mask),
    loadMask(settings.include),
    loadMask(settings.exclude),
  ]);
  const { minSlope, depth, tileSize, seed, material } = settings;
  const style = { minSlope, depth, tileSize, seed, material, relief, stacking, masks: { allow, include, exclude } };
  return { ...style, ...fingerprintsOf(style) };
}
