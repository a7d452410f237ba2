import { RenderFeatures } from '../../components/render-features.js';
import type { Plugin } from '../../engine/app/app.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { SETTING_CHECKS, type StreamingSettings, settingsFrom } from './settings.js';
import { Streaming } from './streamed-world.js';
import { Streamer } from './streamer.js';
import { underwater } from './water/underwater.js';

/** What the `streaming` plugin takes. */
export interface StreamingOptions extends Partial<StreamingSettings> {
  /** The threads that build or decode chunks. Default: one for each core but the main thread's, up to four. */
  readonly workers?: number;
}

const OPTIONS = is.object<StreamingOptions>({ ...SETTING_CHECKS, workers: is.integer({ min: 1 }) });

/** Loads the `Terrain`, and keeps its chunks spawned at the detail that the cameras need. It needs no GPU. */
export function streaming(options: StreamingOptions = {}): Plugin {
  return {
    name: 'streaming',
    setup(app) {
      check('streaming()', options, OPTIONS);
      const { workers, ...settings } = options;
      const streamer = new Streamer(app, settingsFrom(settings), workers);
      app.world.setResource(Streaming, streamer);
      app.world.resource(RenderFeatures).add(underwater(app.world));
      app.addSystem('late', 'streaming', ({ realDt }) => streamer.update(realDt));
      const shareLoaded = (): number => {
        const { loaded, wanted } = app.world.resource(Streaming).progress;
        // One more is counted, since a chunk that arrives may show that its children are wanted.
        return loaded / (wanted + 1);
      };
      app.addBackgroundWork('streaming', () => streamer.busy, shareLoaded);
      app.onDispose(() => streamer.dispose());
    },
  };
}
