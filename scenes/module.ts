import { Camera, type Plugin, ScarpError, Transform } from 'scarp';
import type { Scene, SceneOptions } from './scene.js';

interface SceneModule {
  readonly default?: (app: Parameters<Scene['setup']>[0], options: SceneOptions) => unknown;
}

/** A game's own module, whose default export is given the app to set up. `url` must be absolute. */
export async function gameModule(url: string, options: SceneOptions): Promise<Scene> {
  const { default: setup }: SceneModule = await import(/* @vite-ignore */ /* webpackIgnore: true */ url).catch(
    (cause: Error) => {
      throw new ScarpError('bad-input', `${decodeURI(url)}: the module could not be loaded (${cause}).`, { cause });
    },
  );
  if (typeof setup !== 'function') {
    throw new ScarpError('bad-input', `${decodeURI(url)}: its default export must be a function that sets up an app.`);
  }
  return {
    plugins: (): Plugin[] => [],
    async setup(app) {
      await setup(app, options);
      if (app.world.query(Camera).length === 0) app.world.spawn(Transform({ position: [0, 2, 10] }), Camera());
    },
  };
}
