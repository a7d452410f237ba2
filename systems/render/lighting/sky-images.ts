// Loaded only once a sky has an image.
import type { Pixels, RadiancePixels } from '../../../assets/geometry/material.js';
import type { SkyImage } from '../../../components/sky.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { UniformsOf } from '../../../engine/gpu/uniforms.js';
import { srgbToLinear } from '../../../engine/math/color.js';
import { lent } from '../lent.js';

const { BUFFER, ComputePass, slot, SKY, FACES_SLOT, FILL_CUBE_WGSL, facesOf } = lent;

/** A face is shrunk until it is no larger, which keeps all six within a storage buffer. */
const MOST_FACE_ROWS = 1024;

/** Fills the sky's cube from a panorama, or from six faces that lie one below another. */
const PAINT_SKY = new ComputePass({
  name: 'sky',
  slots: { sky: slot.uniform(SKY), image: slot.read('array<f32>'), faces: FACES_SLOT },
  wgsl: /* wgsl */ `${FILL_CUBE_WGSL}
override IS_PANORAMA: bool;

fn texelAt(place: vec2i, face: i32) -> vec3f {
  let size = vec2i(sky.imageSize);
  var texel = clamp(place, vec2i(0), size - 1);
  if (IS_PANORAMA) { texel.x = (place.x + size.x) % size.x; }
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
  let flat = mat2x2f(cos(sky.rotation), sin(sky.rotation), -sin(sky.rotation), cos(sky.rotation)) * world.xz;
  if (!IS_PANORAMA) { return faceRadiance(vec3f(flat.x, world.y, flat.y)) * sky.intensity; }
  let place = vec2f(atan2(flat.y, flat.x) / (2.0 * PI) + 0.5, acos(clamp(world.y, -1.0, 1.0)) / PI);
  return filtered(place, 0) * sky.intensity;
}
`,
});

export function paintSky(
  gpu: Gpu,
  cube: GpuTexture,
  uniforms: UniformsOf<typeof SKY>,
  images: readonly RadiancePixels[],
): void {
  const [{ width, height }] = images;
  const imageBytes = 3 * Float32Array.BYTES_PER_ELEMENT * width * height;
  const image = gpu.buffer('sky image', imageBytes * images.length, BUFFER.storage);
  for (const [face, { data }] of images.entries()) gpu.write(image, face * imageBytes, data);
  const sky = uniforms.set({ imageSize: [width, height] }).upload();
  const { faces, workgroups } = facesOf(cube);
  const constants = { IS_PANORAMA: Number(images.length === 1) };
  PAINT_SKY.run(gpu, [{ workgroups, resources: { sky, image, faces }, constants }]);
  gpu.free(image);
}

/** A panorama or six faces, no larger than a cube of `size` needs. */
export async function loadImages(source: SkyImage | readonly SkyImage[], size: number): Promise<RadiancePixels[]> {
  if (!Array.isArray(source)) return [await radianceOf(source as SkyImage, 2 * size)];
  return checkFaces(await Promise.all(source.map((face) => radianceOf(face, Math.min(2 * size, MOST_FACE_ROWS)))));
}

function checkFaces(faces: RadiancePixels[]): RadiancePixels[] {
  if (faces.length === 6 && faces.every(({ width, height }) => width === height && width === faces[0].width))
    return faces;
  throw new ScarpError('bad-input', 'Sky.faces must be six square images of one size.');
}

/** Loads what is only named, and gives linear radiance no taller than `mostRows`. */
async function radianceOf(source: SkyImage, mostRows: number): Promise<RadiancePixels> {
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
