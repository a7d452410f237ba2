import { RenderFeatures } from '../../components/render-features.js';
import type { Plugin } from '../../engine/app/app.js';
import { DecalPass } from './decal-pass.js';

/** Draws each `Decal` into the G-buffer, so that it is lit as the surface under it is. */
export function decals(): Plugin {
  return {
    name: 'decals',
    setup({ world }) {
      world.resource(RenderFeatures).add((gpu) => {
        const pass = new DecalPass(world, gpu);
        return [
          {
            name: 'decals',
            phase: 'gbuffer',
            after: ['instances'],
            before: ['grass?', 'liquids?'],
            run: (frame) => pass.run(frame),
            dispose: () => pass.free(),
          },
        ];
      });
    },
  };
}
