import { check, is, ScarpError } from 'scarp';
import { extensionsOf, fileExtension, fileKind } from 'scarp/formats';
import { WEATHERS } from 'scarp/weather';
import type { Scene, SceneOptions } from './scene.js';
import { setWeather } from './weather.js';

export type { Scene, SceneOptions } from './scene.js';

const BUILT_IN: Readonly<Record<string, (options: SceneOptions) => Promise<Scene>>> = {
  canyon: async (options) => (await import('./canyon.js')).canyon(options),
  courtyard: async () => (await import('./courtyard.js')).courtyard(),
  workshop: async (options) => (await import('./workshop.js')).workshop(options),
  streaming: async (options) => (await import('./streaming.js')).streamingFlight(options),
  crowd: async (options) => (await import('./crowd.js')).crowd(options),
  game: async () => (await import('./game/index.js')).game(),
};

// The heightmap's options and the cliffs' are checked by `Terrain` and `CliffPatch`.
const OPTIONS = is.object<SceneOptions>({
  heightmap: is.record(is.anything),
  cliffs: is.record(is.anything),
  biome: is.string,
  hour: is.number({ min: 0, max: 24 }),
  weather: is.choice(Object.keys(WEATHERS)),
  agents: is.integer({ min: 0 }),
  clip: is.string,
  time: is.number({ min: 0 }),
});

/** The first is the default. */
export const SCENE_NAMES: readonly string[] = Object.keys(BUILT_IN);

/**
 * The scene for a source: a built-in scene's name, a heightmap or a list of its tiles, a baked world (a location that ends in `/` or `.json`,
 * or a web address of no other kind), a model, or the absolute URL of a JavaScript module.
 */
export async function openScene(
  source: string | readonly string[] = SCENE_NAMES[0],
  options: SceneOptions = {},
): Promise<Scene> {
  check('openScene()', options, OPTIONS);
  const scene = await sceneOf(source, options);
  return {
    ...scene,
    async setup(app) {
      // A scene's camera has a rig for the sandbox's sake. Where nobody steers, it stays where the scene put it.
      app.allowMissingPlugin('cameras');
      await scene.setup(app);
      if ((options.hour ?? options.weather) !== undefined) await setWeather(app, options);
    },
  };
}

async function sceneOf(source: string | readonly string[], options: SceneOptions): Promise<Scene> {
  if (typeof source !== 'string') return (await import('./landscape.js')).landscape(source, options, false);
  if (SCENE_NAMES.includes(source)) return BUILT_IN[source](options);
  const extension = fileExtension(source);
  const isModule = extension === 'js' || extension === 'mjs';
  const isWebFolder = /^https?:/i.test(source) && !fileKind(source) && !isModule;
  const baked = source.endsWith('/') || extension === 'json' || isWebFolder;
  if (baked || fileKind(source) === 'heightmap')
    return (await import('./landscape.js')).landscape(source, options, baked);
  if (fileKind(source) === 'model') return (await import('./model.js')).model(source, options);
  if (isModule) return (await import('./module.js')).gameModule(source, options);
  throw new ScarpError(
    'bad-input',
    `${source}: this is not a kind of source that Scarp opens. Give a scene (${SCENE_NAMES.join(', ')}), ` +
      `a heightmap (${extensionsOf('heightmap')}), a baked world's folder, a model (${extensionsOf('model')}) or a module (.js, .mjs).`,
  );
}

export { profileScene, type SceneProfile, type SceneProfileOptions } from './profile-scene.js';
export { directionOf } from './setup.js';
export { sendCrowd } from './wanderers.js';
export { setWeather } from './weather.js';
