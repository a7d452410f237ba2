// Draws every particle in one go. Colour is premultiplied, so those that glow and those that cover are in one order.
import type { Shader } from '../../components/render-features.js';
import { slot } from '../../engine/gpu/bindings.js';
import { PARTICLE_WGSL, POOL_SLOTS } from './layout.js';

export const SPRITES = {
  reads: ['depth'],
  blend: 'premultiplied',
  slots: {
    ...POOL_SLOTS,
    particles: slot.read('array<Particle>'),
    order: slot.read('array<u32>'),
    billows: slot.texture(),
    images: slot.texture('float', '2d-array'),
    repeating: slot.sampler(),
  },
  wgsl: /* wgsl */ `${PARTICLE_WGSL}
// A finer one is drawn this wide, and fainter, so that it does not twinkle.
const LEAST_PIXELS = 2.0;
// It fades into a surface, and into the camera, over this share of its width.
const SOFT_SHARE = 0.4;

struct Sprite {
  @builtin(position) clip: vec4f,
  // From -1 to 1, with y up. Then the way up the screen, in those axes.
  @location(0) within: vec4f,
  @location(1) light: vec4f,
  // Its distance, and that over which it fades.
  @location(2) depth: vec2f,
  // A place in the noise and the share of its life, or for an image, its columns, its rows and its frame.
  @location(3) @interpolate(flat, either) pattern: vec3f,
  @location(4) @interpolate(flat, either) lookAndLayer: vec2u,
}

// The one that was born so many places later, or itself if that is dead or is the ring's other end.
fn neighbourOf(stream: u32, index: u32, places: i32) -> u32 {
  let capacity = streams[stream].capacity;
  let other = streams[stream].first + u32(i32(index - streams[stream].first + capacity) + places) % capacity;
  let isNext = (particles[index].age - particles[other].age) * f32(places) >= 0.0;
  return select(index, other, isNext && particles[other].age < particles[other].life);
}

fn patternOf(stream: u32, particle: Particle) -> vec3f {
  let luck = particleLuck(particle.seed, 7u);
  let lived = particle.age / particle.life;
  let flipbook = streams[stream].flipbook;
  let frames = flipbook.x * flipbook.y;
  let frame = select(lived * (frames - 1.0), (floor(luck.x * frames) + particle.age * flipbook.z) % frames, flipbook.z > 0.0);
  return select(vec3f(luck, lived), vec3f(flipbook.xy, frame), streams[stream].look == LOOK_IMAGE);
}

@vertex fn corner(@builtin(vertex_index) vertex: u32) -> Sprite {
  var within = vec2f(vec2u(0x32u >> (vertex % 6u), 0x2cu >> (vertex % 6u)) & vec2u(1u)) * 2.0 - 1.0;
  var index = order[vertex / 6u];
  let stream = particles[index].indices & 0xffffu;
  let isRibbon = streams[stream].isRibbon != 0u;
  if (isRibbon && within.y < 0.0) { index = neighbourOf(stream, index, -1); }
  let particle = particles[index];
  var centre = streams[stream].place + pool.shift + particle.position;
  let toCamera = towardsCamera(centre);
  let distance = dot(centre, view.forward);
  let trueWidth = particleWidth(stream, particle);
  let width = max(trueWidth, LEAST_PIXELS * pixelMetres(max(distance, 0.0)));

  let luck = particleLuck(particle.seed, 8u);
  let angle = select(0.0, 2.0 * PI * luck.x + (2.0 * luck.y - 1.0) * streams[stream].spin * particle.age, streams[stream].spin > 0.0);
  let upright = normalize(view.spanY);
  var along = cos(angle) * upright - sin(angle) * normalize(view.spanX);
  var streak = particle.velocity * streams[stream].stretch;
  if (isRibbon) { streak = particles[neighbourOf(stream, index, 1)].position - particles[neighbourOf(stream, index, -1)].position; }
  streak -= toCamera * dot(streak, toCamera);
  along = unitOr(streak, along);
  var long = width + length(streak);
  var thinning = trueWidth * (trueWidth + length(streak)) / (width * long);
  if (isRibbon) {
    long = 0.0;
    thinning = trueWidth / width;
    within.y = 0.0;
  } else {
    centre -= 0.5 * streak;
  }
  let across = unitOr(cross(along, toCamera), normalize(view.spanX));
  let position = centre + 0.5 * (across * (within.x * width) + along * (within.y * long));
  let nearFade = select(1.0, saturate((distance - view.near) / max(width, 0.25)), view.perspective != 0u);
  let light = vec4f(unpack2x16float(particle.light.x), unpack2x16float(particle.light.y)) * (thinning * nearFade);
  let up = vec2f(dot(across, upright), dot(along, upright));
  let depth = vec2f(distance, SOFT_SHARE * width);
  return Sprite(clipOf(position), vec4f(within, up), light, depth, patternOf(stream, particle), vec2u(streams[stream].look, streams[stream].imageLayer));
}

fn frameOf(sprite: Sprite, frame: f32, level: f32) -> vec4f {
  let grid = sprite.pattern.xy;
  let inset = min(exp2(level) * grid / vec2f(textureDimensions(images)), vec2f(0.5));
  let within = clamp(0.5 + vec2f(0.5, -0.5) * sprite.within.xy, inset, 1.0 - inset);
  let cell = vec2f(frame % grid.x, floor((frame + 0.5) / grid.x) % grid.y);
  return textureSampleLevel(images, repeating, (cell + within) / grid, sprite.lookAndLayer.y, level);
}

// What multiplies its light. \`pixel\` is how much of the sprite a pixel covers.
fn shapeOf(sprite: Sprite, pixel: f32) -> vec4f {
  let within = sprite.within.xy;
  let body = saturate(1.0 - dot(within, within));
  let lived = sprite.pattern.z;
  switch (sprite.lookAndLayer.x) {
    case LOOK_PUFF: {
      let place = sprite.pattern.xy + within * (0.17 - 0.06 * lived);
      let noise = 2.0 * textureSampleLevel(billows, repeating, place, log2(pixel * 0.2 * f32(textureDimensions(billows).x))) - 1.0;
      let density = smoothstep(0.0, 0.7 + 0.5 * lived, body * (body + 0.25 + 1.2 * noise.z) - 0.12 * lived);
      // Its top, and the top of each billow, have more of the light.
      let shade = 1.0 + dot(0.55 * within - 0.45 * noise.xy, sprite.within.zw);
      return vec4f(vec3f(max(shade, 0.3)), 1.0) * density;
    }
    case LOOK_FLAME: {
      let place = sprite.pattern.xy + within * vec2f(0.2, 0.13) - vec2f(0.0, 0.3 * lived);
      let noise = 2.0 * textureSampleLevel(billows, repeating, place, 0.0) - 1.0;
      let tongue = vec2f((within.x + 0.4 * noise.w * body) * (1.45 + 0.75 * within.y), within.y);
      let heat = saturate(1.0 - dot(tongue, tongue)) * (0.6 + 1.3 * noise.z) - 0.25 * lived;
      return vec4f(smoothstep(0.05, 0.4, heat) * mix(vec3f(0.8, 0.45, 0.25), vec3f(1.0), saturate(heat)), 0.0);
    }
    case LOOK_IMAGE: {
      let level = max(log2(0.5 * pixel * f32(textureDimensions(images).x) / max(sprite.pattern.x, sprite.pattern.y)), 0.0);
      return mix(frameOf(sprite, floor(lived), level), frameOf(sprite, floor(lived) + 1.0, level), fract(lived));
    }
    default: { return vec4f(smoothstep(0.0, 0.8, body)); }
  }
}

@fragment fn main(sprite: Sprite) -> @location(0) vec4f {
  let pixel = max(length(vec2f(dpdx(sprite.within.x), dpdy(sprite.within.x))), 1e-6);
  let uv = sprite.clip.xy / view.size;
  let clear = select(saturate((distanceAt(uv) - sprite.depth.x) / sprite.depth.y + 0.25), 1.0, depthAt(uv) == 0.0);
  if (clear == 0.0) { discard; }
  return sprite.light * shapeOf(sprite, pixel) * clear;
}
`,
} satisfies Shader;
