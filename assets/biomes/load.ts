import { toUrl } from '#platform/engine/io/read';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { immutable } from '../../engine/immutable.js';
import { orIndex } from '../../engine/io/checks.js';
import type { FileResolver } from '../../engine/io/resolver.js';
import { badFile, quoted } from '../formats/refusals.js';
import { beside, isBareWord, readSettingsFile } from '../formats/settings-file.js';
import { BUILT_IN_BIOMES } from './built-in.js';
import type { BiomeImage } from './images.js';
import { loadImage } from './load-image.js';
import { BIOME_NAMES, isBiomeName } from './names.js';
import { BARE_BIOME, type BiomeSettings, type BiomeSpec, overrideBiome } from './schema.js';

/** A built-in biome's name, a JSON file's path or URL, or settings. */
export type BiomeSource = string | URL | BiomeSpec;

/** What `resolveBiome` and `loadBiome` take. */
export interface BiomeOptions {
  /** Finds the files that a biome file names, where they are not beside it. */
  readonly resolve?: FileResolver;
}

/** A biome with its images, as plain data that can be posted to a worker. */
export interface LoadedBiome {
  readonly settings: BiomeSettings;
  readonly images: Readonly<Record<string, BiomeImage>>;
}

/** The keys whose values are locations, at any depth of a file. Those of `images` and `maps` are too. */
const LOCATION_KEYS: readonly string[] = ['model'];

async function withLocations(
  value: unknown,
  key: string,
  find: (location: string) => Promise<string>,
): Promise<unknown> {
  if (typeof value === 'string') return LOCATION_KEYS.includes(key) ? find(value) : value;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).map(async ([name, part]) => {
    return [name, await withLocations(part, key === 'images' || key === 'maps' ? LOCATION_KEYS[0] : name, find)];
  });
  return Object.fromEntries(await Promise.all(entries));
}

async function resolveFrom(
  source: BiomeSource,
  visited: readonly string[],
  options: BiomeOptions,
): Promise<BiomeSettings> {
  if (isBiomeName(source)) return BUILT_IN_BIOMES[source];
  const isFile = typeof source === 'string' || source instanceof URL;
  const name = isFile ? String(source) : 'The biome';
  if (isFile && isBareWord(name))
    throw badFile(quoted(name), `there is no such biome. Give ${BIOME_NAMES.join(', ')} or a .json file.`);
  const href = isFile ? toUrl(source).href : '';
  if (visited.includes(href)) throw badFile(name, 'this biome is based on itself. Base it on a built-in one.');
  const file = isFile
    ? await readSettingsFile(source, 'a biome', '{ "biome": "alpine", "treeLine": 1800 }')
    : undefined;
  const find = async (location: string): Promise<string> =>
    file ? beside(file.url, location, options.resolve) : location;
  const { biome: parent, ...spec } = (await withLocations(file?.content ?? source, '', find)) as BiomeSpec;
  if (parent != null && typeof parent !== 'string') throw badFile(name, '"biome" must be a name, a path or a URL.');
  const base = parent == null ? BARE_BIOME : await resolveFrom(await find(parent), [...visited, href], options);
  return overrideBiome(base, spec, name);
}

export const isBiomeSource = is.anyOf(is.string, is.record(is.anything));

/** Follows a biome to its base, and gives every setting, with no other file loaded. As JSON, it is a biome file. */
export async function resolveBiome(source: BiomeSource, options: BiomeOptions = {}): Promise<BiomeSettings> {
  check('A biome', source, isBiomeSource);
  check('resolveBiome()', options, orIndex(is.object<BiomeOptions>({ resolve: is.function })));
  return resolveFrom(source, [], options);
}

/** Reads and checks a biome, with its images. */
export async function loadBiome(source: BiomeSource, options: BiomeOptions = {}): Promise<LoadedBiome> {
  const settings = await resolveBiome(source, options);
  const images = Object.entries(settings.images).map(async ([name, location]) => [name, await loadImage(location)]);
  return { settings, images: immutable(Object.fromEntries(await Promise.all(images))) };
}
