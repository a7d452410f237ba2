import { type RenderFeature, RenderFeatures } from '../../../components/render-features.js';
import type { Plugin } from '../../../engine/app/app.js';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { defineResource } from '../../../engine/ecs/keys.js';
import type { World } from '../../../engine/ecs/world.js';
import { Uniforms } from '../../../engine/gpu/uniforms.js';
import { APPLY, FIT, GRID, GRID_BYTES, LIFT, MEASURE } from './local.wgsl.js';

/** What `LocalExposure` holds, and `localExposure` takes. */
export interface LocalExposureState {
  /** The share of its way that a dark region goes towards the rest, from 0 to 1. With 0 it is off. Default: 0.55. */
  strength: number;
  /** The most by which a region is brightened, in doublings. Default: 2.5. */
  mostStops: number;
}

/** Change any field at any time. */
export const LocalExposure = defineResource<LocalExposureState>('LocalExposure', {
  providedBy: 'the localExposure() plugin',
});

const STATE = is.object<LocalExposureState>({
  strength: is.number({ min: 0, max: 1 }),
  mostStops: is.number({ min: 0, max: 8 }),
});

const workgroups = [GRID.columns / 8, GRID.rows / 8] as const;

function liftShade(world: World): RenderFeature {
  return (gpu) => {
    const uniforms = new Uniforms(gpu, LIFT);
    return [
      {
        name: 'local exposure',
        phase: 'display',
        before: ['bloom'],
        run(frame) {
          const state = world.resource(LocalExposure);
          check('LocalExposure', state, STATE);
          if (state.strength === 0 || state.mostStops === 0) return;
          const lift = uniforms.set({ ...state, exposure: frame.settings.exposure }).upload();
          const [moments, lines] = ['shade moments', 'shade lines'].map((name) => frame.storage(name, GRID_BYTES));
          frame.compute(MEASURE, { lift, moments }, { workgroups });
          frame.compute(FIT, { lift, moments, lines }, { workgroups });
          frame.draw(APPLY, { lift, lines });
        },
        dispose: () => gpu.free(uniforms.buffer),
      },
    ];
  };
}

/** Brightens the regions of a picture that lie in shade, as an eye does, and keeps the contrast within them. */
export function localExposure(options: Partial<LocalExposureState> = {}): Plugin {
  return {
    name: 'localExposure',
    setup({ world }) {
      check('localExposure()', options, STATE);
      const { strength = 0.55, mostStops = 2.5 } = options;
      world.setResource(LocalExposure, { strength, mostStops });
      world.resource(RenderFeatures).add(liftShade(world));
    },
  };
}
