import { Camera, CameraCut } from '../../../components/camera.js';
import { RenderFeatures } from '../../../components/render-features.js';
import { RenderSettings } from '../../../components/render-settings.js';
import type { Plugin } from '../../../engine/app/app.js';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { defineResource } from '../../../engine/ecs/keys.js';
import { clamp } from '../../../engine/math/scalar.js';
import { Meter } from './meter.js';

/** What `AutoExposure` holds, and `autoExposure` takes. */
export interface AutoExposureState {
  /** While it is off, the exposure stays where it is. Default: true. */
  enabled: boolean;
  /** The time in which the exposure covers about two thirds of its way. Default: 0.6. */
  seconds: number;
  /** The most by which it brightens a dark scene, in doublings. Default: 5. */
  mostStops: number;
}

/** Change any field at any time. */
export const AutoExposure = defineResource<AutoExposureState>('AutoExposure', {
  providedBy: 'the autoExposure() plugin',
});

const STATE = is.object<AutoExposureState>({
  enabled: is.boolean,
  seconds: is.number({ min: 0 }),
  mostStops: is.number({ min: 0, max: 20 }),
});

/** A picture whose exposed key lies in this range is left as its author exposed it. */
const READABLE = { least: 0.2, most: 0.9 };

/**
 * Adapts `RenderSettings.exposure` to what the camera sees, where the game's own exposure would leave it too dark or too
 * bright. The first frame and a `CameraCut` are adapted to at once.
 */
export function autoExposure(options: Partial<AutoExposureState> = {}): Plugin {
  return {
    name: 'autoExposure',
    requires: ['rendering'],
    setup(app) {
      check('autoExposure()', options, STATE);
      const { world } = app;
      const { enabled = true, seconds = 0.6, mostStops = 5 } = options;
      world.setResource(AutoExposure, { enabled, seconds, mostStops });
      const meter = new Meter();
      world.resource(RenderFeatures).add(meter.feature((camera) => !world.columns(Camera).target[camera]));
      let reading: Promise<void> | undefined;
      let key = 0;
      let isCut = true;
      let isAtOnce = false;
      /** What the game last set, and what this last set. */
      let chosen = 1;
      let written: number | undefined;
      world.on(CameraCut, () => {
        isCut = true;
      });

      app.addSystem(
        'render',
        'autoExposure',
        ({ realDt }) => {
          const state = world.resource(AutoExposure);
          check('AutoExposure', state, STATE);
          const settings = world.resource(RenderSettings);
          if (settings.exposure !== written) chosen = settings.exposure;
          if (state.enabled && key > 0) {
            const wanted = Math.min(
              clamp(chosen, READABLE.least / key, READABLE.most / key),
              chosen * 2 ** state.mostStops,
              1e9,
            );
            const left = isAtOnce || state.seconds === 0 ? 0 : Math.exp(-realDt / state.seconds);
            settings.exposure = wanted * (settings.exposure / wanted) ** left;
            isAtOnce = false;
          }
          written = settings.exposure;
          meter.isWanted = state.enabled && !reading;
        },
        { before: ['render'] },
      );

      app.addSystem(
        'render',
        'autoExposure.read',
        () => {
          const followsCut = isCut;
          const read = meter.read()?.then((found) => {
            reading = undefined;
            if (!(found > 0)) return;
            key = found;
            isAtOnce ||= followsCut;
            if (followsCut) isCut = false;
          });
          reading ??= read;
        },
        { after: ['render'] },
      );
      app.addBarrier(() => (isCut ? reading : undefined));
    },
  };
}
