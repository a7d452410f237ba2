import type { Pixels, RadiancePixels } from '../../../assets/geometry/material.js';
import type { SkyImage } from '../../../components/sky.js';
import { ScarpError } from '../../../engine/errors.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { ComputePass } from '../../../engine/gpu/passes.js';
import { srgbToLinear } from '../../../engine/math/color.js';
import { SKY } from './atmosphere.js';
import { FACES_SLOT, FILL_CUBE_WGSL } from './cubes.js';

export const SKY_SOURCE = { color: 0, panorama: 1, faces: 2 } as const;

/** Fills the sky's cube from a colour, a panorama, or six faces that lie one below another. */
export const PAINT_SKY = new ComputePass({
  name: 'sky',
  slots: { sky: slot.uniform(SKY), image: slot.read('array<f32>'), faces: FACES_SLOT },
  wgsl: /* wgsl */ `${FILL_CUBE_WGSL}
override SOURCE: u32;

fn texelAt(place: vec2i, face: i32) -> vec3f {
  let size = vec2i(sky.imageSize);
  var texel = clamp(place, vec2i(0), size - 1);
  if (SOURCE == ${SKY_SOURCE.panorama}) { texel.x = (place.x + size.x) % size.x; }
  let at = 3 * ((face * size.y + texel.y) * size.x + texel.x);
  return sanitized(vec3f(image[at], image[at + 1], image[at + 2]));
}

fn filtered(uv: vec2f, face: i32) -> vec3f {
  let place = uv * sky.imageSize - 0.5;
  let first = vec2i(floor(place));
  let share = fract(place);
  let upper = mix(texelAt(first, face), texelAt(first + vec2i(1, 0), face), share.x);
  return mix(upper, mix(texelAt(first + vec2i(0, 1), face), texelAt(first + 1, face), share.x), share.y);
}

fn faceRadiance(direction: vec3f) -> vec3f {
  let size = abs(direction);
  let onCube = direction / largest(size);
  var place = vec3f(onCube.x * onCube.z, -onCube.y, select(5.0, 4.0, onCube.z > 0.0));
  if (size.x == largest(size)) { place = vec3f(-onCube.z * onCube.x, -onCube.y, f32(onCube.x < 0.0)); }
  if (size.y == largest(size)) { place = vec3f(onCube.x, onCube.z * onCube.y, select(3.0, 2.0, onCube.y > 0.0)); }
  return filtered(place.xy * 0.5 + 0.5, i32(place.z));
}

fn radianceAt(world: vec3f, uv: vec2f, face: u32) -> vec3f {
  if (SOURCE == ${SKY_SOURCE.color}) { return sky.color * sky.intensity; }
  let flat = mat2x2f(cos(sky.rotation), sin(sky.rotation), -sin(sky.rotation), cos(sky.rotation)) * world.xz;
  if (SOURCE == ${SKY_SOURCE.faces}) { return faceRadiance(vec3f(flat.x, world.y, flat.y)) * sky.intensity; }
  let place = vec2f(atan2(flat.y, flat.x) / (2.0 * PI) + 0.5, acos(clamp(world.y, -1.0, 1.0)) / PI);
  return filtered(place, 0) * sky.intensity;
}
`,
});

/** Loads what is only named, and gives linear radiance no taller than `mostRows`. */
export async function radianceOf(source: SkyImage, mostRows: number): Promise<RadiancePixels> {
  const isLocation = typeof source === 'string' || source instanceof URL;
  const given = isLocation ? await (await import('./load-sky.js')).loadSkyImage(source) : source;
  let image = given.data instanceof Float32Array ? (given as RadiancePixels) : fromSrgb(given as Pixels);
  if (!(image.data.length > 0 && image.data.length === 3 * image.width * image.height)) {
    throw new ScarpError('bad-input', `A sky image of ${image.width}x${image.height} has ${given.data.length} values.`);
  }
  while (image.height > mostRows && image.width > 1) image = halved(image);
  return image;
}

function fromSrgb({ width, height, data }: Pixels): RadiancePixels {
  const linear = Float32Array.from({ length: 256 }, (_, code) => srgbToLinear(code / 255));
  const radiance = new Float32Array((3 * data.length) / 4);
  for (let at = 0; at < radiance.length; at++) radiance[at] = linear[data[at + Math.floor(at / 3)]];
  return { width, height, data: radiance };
}

function halved({ width, height, data }: RadiancePixels): RadiancePixels {
  const half = { width: width >> 1, height: height >> 1, data: new Float32Array(3 * (width >> 1) * (height >> 1)) };
  for (let row = 0; row < 2 * half.height; row++) {
    for (let column = 0; column < 2 * half.width; column++) {
      const from = 3 * (row * width + column);
      const to = 3 * ((row >> 1) * half.width + (column >> 1));
      for (let channel = 0; channel < 3; channel++) half.data[to + channel] += data[from + channel] / 4;
    }
  }
  return half;
}
