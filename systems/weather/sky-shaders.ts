// The passes that put the clouds and the night on the picture, and on the sky that lights the world.
import type { Shader } from '../../components/render-features.js';
import { slot } from '../../engine/gpu/bindings.js';
import { CLOUDS_WGSL, VEIL_WGSL } from './clouds.wgsl.js';
import { SKY_SLOTS } from './layout.js';
import { HEAVENS_WGSL } from './night.wgsl.js';

const CLEAR_SKY_WGSL = /* wgsl */ `
fn clearSky(direction: vec3f) -> vec3f { return textureSampleLevel(background, repeating, direction, 0.0).rgb; }
// The sky lies this far off, to the air under the clouds.
const SKY_METRES = 1e5;
// Clouds are veiled as if they were this much nearer, or rain would leave them no shape.
const CLOUD_VEIL_SHARE = 0.4;
`;

/** Paints the sky that surfaces reflect and are lit by. */
export const COVER_SKY = {
  name: 'clouded sky',
  reads: ['view'],
  slots: { ...SKY_SLOTS, background: slot.texture('float', 'cube'), faces: slot.image('rgba16float', '2d-array') },
  wgsl: /* wgsl */ `${CLEAR_SKY_WGSL}${VEIL_WGSL}${CLOUDS_WGSL}
// The ground is lit by the sky under the clouds, wherever the camera is.
const HEADROOM_METRES = 900.0;
// Light from high in the sky that stands for the eye's adapting to the dark, for each lux of moonlight. Water mirrors little of it.
const ADAPTATION = vec3f(0.12, 0.17, 0.27);

fn directionOn(face: u32, place: vec2f) -> vec3f {
  let side = 1.0 - 2.0 * f32(face % 2u);
  if (face < 2u) { return vec3f(side, -place.y, -side * place.x); }
  return select(vec3f(side * place.x, -place.y, side), vec3f(place.x, side, side * place.y), face < 4u);
}

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let direction = normalize(directionOn(id.z, 2.0 * (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(faces)) - 1.0));
  var eye = worldOf(vec3f(0.0));
  eye.y = min(eye.y, weather.base - HEADROOM_METRES);
  let clouds = cloudsAt(eye, direction, 0.5);
  var radiance = clouds.seen.rgb + openSky(direction) * (1.0 - clouds.seen.a);
  radiance = mix(radiance, gloom(), veilOver(eye.y, direction, select(SKY_METRES, CLOUD_VEIL_SHARE * clouds.distances.y, clouds.seen.a > 0.5)));
  radiance += ADAPTATION * (weather.adaptation * smoothstep(0.1, 0.6, direction.y));
  // The land is darker than the air in front of it.
  radiance *= mix(1.0, 0.2, weather.overcast * smoothstep(0.0, -0.25, direction.y));
  textureStore(faces, id.xy, id.z, vec4f(sanitized(radiance), 1.0));
}
`,
} satisfies Shader;

/** One ray for a few pixels, whatever stands in front, so that its history holds when that moves. */
export const TRACE_CLOUDS = {
  reads: ['lights'],
  slots: { ...SKY_SLOTS, seenBefore: slot.texture(), distancesBefore: slot.texture() },
  wgsl: /* wgsl */ `${CLEAR_SKY_WGSL}${VEIL_WGSL}${CLOUDS_WGSL}
const MOST_FRAMES = 12.0;

// Distances are in kilometres, and then comes the number of frames.
struct Outputs { @location(0) seen: vec4f, @location(1) distances: vec4f }

@fragment fn main(pixel: Pixel) -> Outputs {
  let direction = -towardsCamera(positionAt(pixel.uv + view.jitter, 1.0));
  let clouds = cloudsAt(worldOf(vec3f(0.0)), direction, movingNoise(pixel.position.xy, view.frame));
  let clip = view.previousClip * vec4f(direction * clouds.distances.y, 1.0);
  let before = select(uvOfClip(clip), pixel.uv, view.perspective == 0u);
  let past = textureSampleLevel(distancesBefore, trilinear, before, 0.0);
  // History blurs as it slides, so less of it is kept then.
  let slide = length((before - pixel.uv) * vec2f(textureDimensions(seenBefore)));
  let frames = 1.0 + min(past.z, MOST_FRAMES / (1.0 + min(slide, 2.0))) * f32(onScreen(before) && clip.w > 0.0);
  let seenThen = textureSampleLevel(seenBefore, trilinear, before, 0.0);
  let seen = mix(seenThen, clouds.seen, 1.0 / frames);
  let distances = mix(past.xy, 0.001 * clouds.distances, (clouds.seen.a + 1e-3) / (frames * (seen.a + 1e-3)));
  return Outputs(vec4f(sanitized(seen.rgb), seen.a), vec4f(distances, frames, 0.0));
}
`,
} satisfies Shader;

/** Lays the night, the clouds and the gloom under them over the lit picture. */
export const LAY_SKY = {
  reads: ['depth', 'lights'],
  slots: { ...SKY_SLOTS, cloudsSeen: slot.texture(), cloudDistances: slot.texture() },
  blend: 'premultiplied',
  wgsl: /* wgsl */ `${CLEAR_SKY_WGSL}${VEIL_WGSL}${HEAVENS_WGSL}
// Off, the clouds come from the sky's own cube, as for a face of a probe.
override IS_CAMERA: bool;
// The renderer's haze is lit by the sun or the moon alone. So much more in each metre is lit by the night sky.
const NIGHT_EXTINCTION = 9e-5;

fn over(front: vec4f, back: vec4f) -> vec4f { return front + back * (1.0 - front.a); }

// Four bilinear taps, which smooth what is left of the rays' noise.
fn smoothedClouds(uv: vec2f) -> vec4f {
  let step = 0.35 / vec2f(textureDimensions(cloudsSeen));
  var sum = vec4f(0.0);
  for (var corner = 0; corner < 4; corner++) {
    sum += textureSampleLevel(cloudsSeen, trilinear, uv + step * vec2f(vec2i(corner % 2, corner / 2) * 2 - 1), 0.0);
  }
  return 0.25 * sum;
}

fn heavensAt(direction: vec3f) -> vec4f {
  if (weather.hasHeavens == 0.0) { return vec4f(0.0); }
  let pixelRadians = max(view.pixelMetres.y, 1e-4);
  let moon = moonAt(direction, pixelRadians) * smoothstep(-0.005, 0.02, direction.y);
  var radiance = nightGlow(direction) + moon.rgb + clearSky(direction) * moon.a;
  if (weather.night > 0.0) { radiance += starlight(direction, pixelRadians) * (1.0 - moon.a); }
  // The renderer draws a disc for whatever is the light, which the moon or the night must hide.
  let hidesDisc = weather.toSun.y < -0.05 && dot(direction, weather.toLight) > 0.9999;
  return vec4f(radiance + clearSky(direction) * (f32(hidesDisc) * (1.0 - moon.a)), max(moon.a, f32(hidesDisc)));
}

@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let isSky = depthAt(pixel.uv) == 0.0;
  let position = positionAt(pixel.uv, select(distanceAt(pixel.uv), SKY_METRES, isSky));
  let direction = -towardsCamera(position);
  var path = dot(position, direction);
  var layer = vec4f(0.0);
  if (IS_CAMERA) {
    let uv = pixel.uv - view.jitter;
    let distances = 1000.0 * textureSampleLevel(cloudDistances, trilinear, uv, 0.0).xy;
    let inFront = select(saturate((path - distances.x) / (2.0 * (distances.y - distances.x) + 120.0)), 1.0, isSky);
    if (inFront > 0.0) { layer = smoothedClouds(uv) * inFront; }
    path = select(path, CLOUD_VEIL_SHARE * distances.y, layer.a > 0.5);
    if (isSky) { layer = over(layer, heavensAt(direction)); }
  } else if (isSky) {
    return vec4f(foggedSky(cubeRadiance(0.0, direction, 0.0), pixel.uv), 1.0);
  }
  if (!isSky && weather.dimness.x > 0.0) {
    let level = normalize(vec3f(direction.x, 0.25, direction.z));
    layer = over(layer, vec4f(nightGlow(level), weather.dimness.y) * (1.0 - exp(-NIGHT_EXTINCTION * path)));
  }
  if (weather.overcast + weather.rain > 0.0) {
    layer = over(vec4f(gloom(), 1.0) * veilOver(worldOf(vec3f(0.0)).y, direction, path), layer);
  }
  if (all(layer == vec4f(0.0))) { return layer; }
  // Thick fog stays in front.
  return vec4f(sanitized(foggedSky(layer.rgb, pixel.uv) - foggedSky(vec3f(0.0), pixel.uv) * (1.0 - layer.a)), layer.a);
}
`,
} satisfies Shader;

/** In dim light the eye loses colour, sees blue, and makes out more. What a lamp lights keeps its colour. */
export const NIGHT_VISION = {
  reads: ['color'],
  slots: { weather: SKY_SLOTS.weather },
  wgsl: /* wgsl */ `
const ROD_RESPONSE = vec3f(0.15, 0.6, 0.25);
const ROD_TINT = vec3f(0.62, 0.95, 1.55);
// The eye's cones take over between these radiances.
const CONE_RADIANCES = vec2f(0.015, 0.25);
const MOST_COLOR_LOST = 0.62;
// What is darker than about this radiance is brightened, by up to this factor.
const SHADOW_RADIANCE = 0.012;
const SHADOW_GAIN = 2.3;

@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let radiance = colorAt(pixel.uv);
  let seen = dot(radiance, ROD_RESPONSE);
  let lost = MOST_COLOR_LOST * weather.dimness.y * (1.0 - smoothstep(CONE_RADIANCES.x, CONE_RADIANCES.y, seen));
  let gain = mix(1.0, SHADOW_GAIN, weather.dimness.x * SHADOW_RADIANCE / (SHADOW_RADIANCE + seen));
  return vec4f(mix(radiance, ROD_TINT * seen, lost) * gain, 1.0);
}
`,
} satisfies Shader;
