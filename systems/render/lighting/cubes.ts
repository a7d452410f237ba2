import { slot } from '../../../engine/gpu/bindings.js';
import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { ComputePass, DrawPass } from '../../../engine/gpu/passes.js';
import { linearSampler } from '../../../engine/gpu/stock.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { MATH_WGSL } from '../shaders/common.wgsl.js';
import { GGX_WGSL } from '../shaders/ggx.wgsl.js';

/** Each face's outward axis, and the axis that points up its picture. */
export const FACES: readonly { readonly forward: Vec3; readonly up: Vec3 }[] = [
  { forward: [1, 0, 0], up: [0, 1, 0] },
  { forward: [-1, 0, 0], up: [0, 1, 0] },
  { forward: [0, 1, 0], up: [0, 0, -1] },
  { forward: [0, -1, 0], up: [0, 0, 1] },
  { forward: [0, 0, 1], up: [0, 1, 0] },
  { forward: [0, 0, -1], up: [0, 1, 0] },
];

/** Texels along a side of the roughest level. */
const ROUGHEST_SIZE = 8;
const WORKGROUP_SIDE = 8;

export const FACES_SLOT = slot.image('rgba16float', '2d-array');

const axes = (name: 'forward' | 'up'): string => `array(${FACES.map((face) => `vec3f(${face[name]})`)})`;

/** Fills `faces` by calling `radianceAt(direction, uv, face)`, which the pass defines. */
export const FILL_CUBE_WGSL = /* wgsl */ `${MATH_WGSL}
@compute @workgroup_size(${WORKGROUP_SIDE}, ${WORKGROUP_SIDE}) fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(faces);
  if (any(id.xy >= size)) { return; }
  let uv = (vec2f(id.xy) + 0.5) / vec2f(size);
  let forward = ${axes('forward')}[id.z];
  let up = ${axes('up')}[id.z];
  let direction = normalize(forward + cross(up, forward) * (2.0 * uv.x - 1.0) - up * (2.0 * uv.y - 1.0));
  textureStore(faces, id.xy, id.z, vec4f(sanitized(radianceAt(direction, uv, id.z)), 1.0));
}
`;

const HALVE = new ComputePass({
  name: 'cube mipmaps',
  slots: { finer: slot.texture('float', '2d-array'), bilinear: slot.sampler(), faces: FACES_SLOT },
  wgsl: /* wgsl */ `${FILL_CUBE_WGSL}
fn radianceAt(direction: vec3f, uv: vec2f, face: u32) -> vec3f {
  return textureSampleLevel(finer, bilinear, uv, face, 0.0).rgb;
}
`,
});

const PREFILTER = new ComputePass({
  name: 'cube prefilter',
  slots: { source: slot.texture('float', 'cube'), trilinear: slot.sampler(), faces: FACES_SLOT },
  wgsl: /* wgsl */ `${FILL_CUBE_WGSL}${GGX_WGSL}
// Convolves with the GGX lobe as seen head on. Each sample reads the level whose texels match the solid angle that it
// stands for (Křivánek and Colbert 2008). At roughness 1 the lobe is the cosine, so that level is the diffuse light.
fn radianceAt(direction: vec3f, uv: vec2f, face: u32) -> vec3f {
  let size = f32(textureDimensions(faces).x);
  let sourceSize = f32(textureDimensions(source).x);
  let finest = log2(sourceSize / size);
  let level = log2(FINEST_SIZE / size);
  if (level < 0.5) { return textureSampleLevel(source, trilinear, direction, finest).rgb; }
  let alpha = squared(1.0 - sqrt(max(1.0 - level / log2(FINEST_SIZE / ${ROUGHEST_SIZE}), 0.0)));
  let samples = u32(clamp(2048.0 / size, 16.0, 256.0));
  let frame = frameAround(direction);
  let texelAngle = 4.0 * PI / (6.0 * sourceSize * sourceSize);
  const UP = vec3f(0.0, 0.0, 1.0);
  var sum = vec4f(0.0);
  for (var index = 0u; index < samples; index++) {
    let facet = visibleFacet(UP, alpha, latticePoint(index, samples));
    let ray = reflect(-UP, facet);
    let sampleAngle = 4.0 / (f32(samples) * ggxDistribution(UP, facet, alpha));
    let blur = max(0.5 * log2(sampleAngle / texelAngle) + 0.5, finest - 1.0);
    if (ray.z > 0.0) { sum += vec4f(textureSampleLevel(source, trilinear, frame * ray, blur).rgb, 1.0) * ray.z; }
  }
  return sum.rgb / sum.a;
}
override FINEST_SIZE: f32;
`,
});

/** SwiftShader joins a cube's faces at their edges only when a draw samples it, and not when a dispatch does. */
const JOIN_EDGES = new DrawPass({
  name: 'cube prefilter',
  slots: { source: slot.texture('float', 'cube'), trilinear: slot.sampler() },
  wgsl: /* wgsl */ `
@fragment fn main() -> @location(0) vec4f { return textureSampleLevel(source, trilinear, vec3f(1.0), 0.0); }
`,
});

function joinEdges(gpu: Gpu, cubes: GpuTexture, cube: number): void {
  const scrap = gpu.texture('scrap', { width: 1, height: 1, format: 'r8unorm', usage: TEXTURE.attachment });
  const source = cubes.part({ dimension: 'cube', layer: 6 * cube, layerCount: 6 });
  JOIN_EDGES.draw(gpu, scrap, { source, trilinear: linearSampler(gpu) });
  gpu.free(scrap);
}

function createCubes(gpu: Gpu, label: string, size: number, cubes: number, levels: number): GpuTexture {
  const usage = TEXTURE.sampled | TEXTURE.storage;
  return gpu.texture(label, { width: size, height: size, format: 'rgba16float', layers: 6 * cubes, levels, usage });
}

/** One cube, with room for all its mip levels. */
export function createSourceCube(gpu: Gpu, label: string, size: number): GpuTexture {
  return createCubes(gpu, label, size, 1, Math.log2(size) + 1);
}

/** Prefiltered cubes: one level for each roughness. */
export function createEnvironment(gpu: Gpu, size: number, cubes: number): GpuTexture {
  return createCubes(gpu, 'prefiltered sky and probes', size, cubes, Math.log2(size / ROUGHEST_SIZE) + 1);
}

/** The six faces of one level of one cube, and the workgroups that cover them. */
export function facesOf(
  texture: GpuTexture,
  level = 0,
  cube = 0,
): { faces: GPUTextureView; workgroups: [number, number, number] } {
  const side = Math.ceil((texture.width >> level) / WORKGROUP_SIDE);
  const faces = texture.part({ dimension: '2d-array', level, layer: 6 * cube, layerCount: 6 });
  return { faces, workgroups: [side, side, 6] };
}

/** Fills one cube of an environment from the finest level of a source cube. */
export function prefilter(gpu: Gpu, source: GpuTexture, environment: GpuTexture, cube: number): void {
  const sampler = linearSampler(gpu);
  const halvings = Array.from({ length: source.levels - 1 }, (_, level) => {
    const { faces, workgroups } = facesOf(source, level + 1);
    return { workgroups, resources: { finer: facesOf(source, level).faces, bilinear: sampler, faces } };
  });
  HALVE.run(gpu, halvings);
  joinEdges(gpu, source, 0);
  const convolutions = Array.from({ length: environment.levels }, (_, level) => {
    const { faces, workgroups } = facesOf(environment, level, cube);
    const resources = { source: source.part({ dimension: 'cube' }), trilinear: sampler, faces };
    return { workgroups, resources, constants: { FINEST_SIZE: environment.width } };
  });
  PREFILTER.run(gpu, convolutions);
  joinEdges(gpu, environment, cube);
}
