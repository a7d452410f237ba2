import { existsSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Command, Option } from 'commander';
import { ScarpError } from 'scarp';
import { heightmapTilesIn } from 'scarp/formats';
import { openScene, SCENE_NAMES, type Scene, type SceneOptions } from 'scarp/scenes';
import { StreamingWarning } from 'scarp/streaming';
import { WEATHERS, type WeatherName } from 'scarp/weather';
import { bakedBiomeOf } from './baked-biome.js';
import { addBiomeFlag, type BiomeFlags } from './biome-flag.js';
import { addCliffFlags, type CliffFlags, cliffSpec } from './cliff-flags.js';
import { addHeightmapFlags, type HeightmapFlags, heightmapOptions } from './heightmap-flags.js';
import { warn } from './output.js';
import { decimal, whole } from './parse.js';

const MAX_AGENTS = 100_000;
const MAX_CLIP_SECONDS = 86_400;

export interface SourceFlags extends HeightmapFlags, CliffFlags, BiomeFlags {
  readonly agents?: number;
  readonly hour?: number;
  readonly weather?: WeatherName;
  readonly clip?: string;
  readonly time?: number;
}

export function addSourceFlags(command: Command): Command {
  command.option('--agents <count>', 'the size of the crowd', whole({ min: 0, max: MAX_AGENTS }));
  command.option('--clip <name>', 'the clip that a model plays (default: its first)');
  command.option('--time <seconds>', 'holds the clip at this moment', decimal({ min: 0, max: MAX_CLIP_SECONDS }));
  command.option('--hour <0-24>', "the time of day (default: the scene's own sun)", decimal({ min: 0, max: 24 }));
  command.addOption(
    new Option('--weather <name>', "default: the scene's own, or its biome's").choices(Object.keys(WEATHERS)),
  );
  addBiomeFlag(command, "the one that suits a heightmap, or a baked world's own");
  return addCliffFlags(addHeightmapFlags(command));
}

export function sceneOptions(flags: SourceFlags, location: string): SceneOptions {
  const { onWarning: _, ...heightmap } = heightmapOptions(flags);
  return {
    heightmap,
    cliffs: cliffSpec(flags) as SceneOptions['cliffs'],
    biome: flags.biome ?? (SCENE_NAMES.includes(location) ? undefined : bakedBiomeOf(location)),
    agents: flags.agents,
    hour: flags.hour,
    weather: flags.weather,
    clip: flags.clip,
    time: flags.time,
  };
}

export function isWebAddress(source: string): boolean {
  return /^https?:\/\//i.test(source) && URL.canParse(source);
}

export function isModule(source: string): boolean {
  return /\.m?js$/i.test(source);
}

/** A SOURCE as `openScene` takes it: a file is known to exist, and a folder on disk ends in a slash. */
export function locate(source: string = SCENE_NAMES[0]): string {
  if (SCENE_NAMES.includes(source)) return source;
  if (isWebAddress(source)) return source;
  if (!existsSync(source)) {
    const scenes = SCENE_NAMES.join(', ');
    throw new ScarpError(
      'bad-input',
      `${source}: there is no such file or scene. Check the path, or choose from: ${scenes}.`,
    );
  }
  return statSync(source).isDirectory() ? `${source.replace(sep === '/' ? /\/$/ : /[/\\]$/, '')}/` : source;
}

/** Undefined unless the location is a folder of heightmap tiles. */
export async function tilesOf(location: string): Promise<string[] | undefined> {
  const tiles = location.endsWith('/') ? await heightmapTilesIn(location) : [];
  return tiles.length > 0 ? tiles : undefined;
}

/** The scene for a command's SOURCE and flags, with its warnings sent to standard error. */
export async function openSource(source: string | undefined, flags: SourceFlags): Promise<Scene> {
  const location = locate(source);
  const isLocalModule = isModule(location) && !isWebAddress(location);
  const address = isLocalModule ? pathToFileURL(location).href : location;
  const scene = await openScene((await tilesOf(location)) ?? address, sceneOptions(flags, location));
  return {
    plugins: scene.plugins,
    setup(app) {
      app.world.on(StreamingWarning, ({ message }) => warn(message));
      return scene.setup(app);
    },
  };
}
