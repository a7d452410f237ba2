import { slot } from '../../../engine/gpu/bindings.js';
import { ScreenPass } from '../../../engine/gpu/passes.js';
import { blank, linearSampler, nearestSampler } from '../../../engine/gpu/stock.js';
import type { Texture } from '../../../engine/gpu/texture.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { MATH_WGSL, VIEW_WGSL } from '../shaders/common.wgsl.js';
import { GBUFFER_WGSL } from '../shaders/gbuffer.wgsl.js';
import { type PassContext, SURFACE, type Target } from '../targets.js';
import { VIEW } from '../view.js';

/** Radiance, with the number of frames in it as alpha. */
const SMOOTHED: Target = { name: 'anti-aliased', format: 'rgba16float' };

const JITTER_FRAMES = 8;

/** An eight-point Fibonacci lattice over the pixel, whose mean is its centre. */
export function jitterOf(frame: number): Vec2 {
  const column = (3 * frame + 4) % JITTER_FRAMES;
  const row = (5 * column + 7) % JITTER_FRAMES;
  return [(column + 0.5) / JITTER_FRAMES - 0.5, (row + 0.5) / JITTER_FRAMES - 0.5];
}

const ACCUMULATE = new ScreenPass({
  name: 'anti-aliasing',
  slots: {
    view: slot.uniform(VIEW),
    surfaces: slot.texture('uint'),
    radiance: slot.texture(),
    history: slot.texture(),
    bilinear: slot.sampler(),
    nearest: slot.sampler(),
  },
  wgsl: /* wgsl */ `${MATH_WGSL}${VIEW_WGSL}${GBUFFER_WGSL}
const STILL_FRAMES = 12.0;
const MOVING_FRAMES = 6.0;

fn historyAt(place: vec2f) -> vec4f { return textureSampleLevel(history, bilinear, place / view.size, 0.0); }

// Catmull-Rom from five bilinear taps (Jimenez 2016). A bilinear lookup alone would blur more with every frame.
fn sharpHistory(place: vec2f) -> vec4f {
  let centre = floor(place - 0.5) + 0.5;
  let t = place - centre;
  let before = t * (t * (1.0 - 0.5 * t) - 0.5);
  let after = t * t * (0.5 * t - 0.5);
  let inner = 1.0 - before - after;
  let middle = centre + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
  let sides = vec4f(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
  let sum = historyAt(middle) * (inner.x * inner.y) +
    historyAt(vec2f(centre.x - 1.0, middle.y)) * sides.x + historyAt(vec2f(centre.x + 2.0, middle.y)) * sides.y +
    historyAt(vec2f(middle.x, centre.y - 1.0)) * sides.z + historyAt(vec2f(middle.x, centre.y + 2.0)) * sides.w;
  return sum / (inner.x * inner.y + dot(sides, vec4f(1.0)));
}

fn skyMotion(uv: vec2f) -> vec2f {
  let clip = view.previousClip * vec4f(positionAt(uv + view.jitter, 1.0), 0.0);
  return select(vec2f(0.0), uvOfClip(clip) - uv, clip.w > 0.0);
}

// History is held within the colours around the pixel (Karis 2014), which is what removes trails.
@fragment fn main(fragment: Pixel) -> @location(0) vec4f {
  let pixel = vec2i(fragment.position.xy);
  let own = textureSampleLevel(radiance, nearest, fragment.uv, 0.0);
  var low = own;
  var high = own.rgb;
  var front = pixel;
  for (var side = 0; side < 4; side++) {
    let other = pixel + vec2i(side % 2, 1 - side % 2) * (side / 2 * 2 - 1);
    let tap = textureSampleLevel(radiance, nearest, uvOf(other), 0.0);
    front = select(front, other, tap.a < low.a);
    low = min(low, tap);
    high = max(high, tap.rgb);
  }
  // An outline moves with what is in front.
  let motion = select(motionOf(textureLoad(surfaces, front, 0)), skyMotion(fragment.uv), low.a > 0.99 * BRIGHTEST);
  let speed = length(motion * view.size);
  var past: vec4f;
  if (speed < 0.01) {
    past = textureSampleLevel(history, nearest, fragment.uv, 0.0);
  } else if (onScreen(fragment.uv + motion)) {
    past = sharpHistory(fragment.position.xy + motion * view.size);
  }

  let stillness = saturate(1.0 - 2.0 * speed);
  // Detail finer than a pixel is missed by some frames. While nothing moves, it may stay.
  let leeway = (high - low.rgb) * (0.25 * stillness);
  let kept = clamp(past.rgb, max(low.rgb - leeway, vec3f(0.0)), high + leeway);
  let frames = clamp(past.a + 1.0, 1.0, mix(MOVING_FRAMES, STILL_FRAMES, stillness));
  // Weighting against brightness keeps a highlight from flickering.
  let weights = vec2f(1.0, frames - 1.0) / (2.0 + vec2f(largest(own.rgb), largest(kept)));
  return vec4f(min((own.rgb * weights.x + kept * weights.y) / (weights.x + weights.y), vec3f(BRIGHTEST)), frames);
}
`,
});

/** Temporal anti-aliasing, of a picture that was drawn with `jitterOf`. */
export function antialias({ gpu, view, targets }: PassContext, radiance: Texture): Texture {
  const { current, previous, continues } = targets.history(SMOOTHED);
  ACCUMULATE.draw(gpu, current, {
    view: view.uniforms.buffer,
    surfaces: targets.get(SURFACE).view,
    radiance: radiance.view,
    history: continues ? previous.view : blank(gpu, SMOOTHED.format),
    bilinear: linearSampler(gpu),
    nearest: nearestSampler(gpu),
  });
  return current;
}
