// The view from under water. The surface's own underside is drawn by its material.
import { LIQUID_OPTICS_WGSL } from '../../../assets/geometry/liquid.js';
import type { RenderFeature, Shader } from '../../../components/render-features.js';
import { waterAt } from '../../../components/water-query.js';
import type { World } from '../../../engine/ecs/world.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { Struct, Uniforms } from '../../../engine/gpu/uniforms.js';

/** A camera this far above the surface may have a corner of its near plane under it. */
const LENS_METRES = 0.3;

/** Its level is from the camera. */
const MURK = new Struct('Murk', { color: 'vec3f', clarity: 'f32', level: 'f32' });

const UNDERWATER = {
  reads: ['depth', 'gbuffer', 'lights', 'color'],
  slots: { murk: slot.uniform(MURK) },
  wgsl: /* wgsl */ `${LIQUID_OPTICS_WGSL}
// An eye that is used to the murk sees this much further than one that looks down from the daylight.
const ADAPTED_SIGHT = 2.5;
const FARTHEST_METRES = 1000.0;
const SHAFT_STEPS = 6;
const SHAFT_METRES = 9.0;

// What the ripples' focus multiplies the nearby murk's light by.
fn shaftGain(direction: vec3f, path: f32, noise: f32) -> f32 {
  var sum = 0.0;
  for (var step = 0; step < SHAFT_STEPS; step++) {
    let point = direction * min(path, SHAFT_METRES) * (f32(step) + noise) / SHAFT_STEPS;
    let entry = (point + view.offset).xz + 0.7 * (murk.level - point.y) * lighting.directions[0].xz;
    sum += causticNet(0.25 * entry, 0.4 * view.time);
  }
  return 0.88 + 0.55 * sum / SHAFT_STEPS;
}

@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let seen = colorAt(pixel.uv);
  let lens = positionAt(pixel.uv, view.near);
  if (lens.y > murk.level) { return vec4f(seen, 1.0); }
  let position = positionAt(pixel.uv, min(distanceAt(pixel.uv), FARTHEST_METRES));
  let direction = normalize(position - lens);
  let path = distance(position, lens);
  let extinction = liquidExtinction(murk.color, murk.clarity) / ADAPTED_SIGHT;
  let noise = movingNoise(pixel.position.xy, view.frame);

  let depth = max(murk.level - position.y, 0.0);
  let normal = texelAt(pixel.uv).smoothNormal;
  let sunlit = sunlitShare(position, normal, noise) * saturate(2.0 * dot(normal, lighting.directions[0].xyz));
  let lit = seen * exp(-extinction * depth) * causticGain(position, depth, 0.8 * sunlit);

  let towardsSun = pow(saturate(dot(direction, lighting.directions[0].xyz)), 4.0);
  let shape = (exp(1.1 * direction.y) + towardsSun) * shaftGain(direction, path, noise);
  let glow = murk.color * lightOnLiquid(1.0) * (1.6 * shape) * exp(-0.5 * extinction * max(murk.level, 0.0));
  return vec4f(mix(glow, lit, exp(-extinction * path)), 1.0);
}
`,
} satisfies Shader;

export function underwater(world: World): RenderFeature {
  return (gpu) => {
    const uniforms = new Uniforms(gpu, MURK);
    return [
      {
        name: 'view under water',
        phase: 'hdr',
        before: ['anti-aliasing'],
        run(frame) {
          const [x, y, z] = frame.origin;
          const water = waterAt(world, x, z, frame.time);
          if (!water || y > water.level + LENS_METRES) return;
          const { color, clarity, level } = water;
          frame.draw(UNDERWATER, { murk: uniforms.set({ color, clarity, level: level - y }).upload() });
        },
        dispose: () => gpu.free(uniforms.buffer),
      },
    ];
  };
}
