import type { RenderFrame, Shader } from '../../components/render-features.js';
import { slot } from '../../engine/gpu/bindings.js';
import { TEXTURE } from '../../engine/gpu/flags.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';

const SIZE = 64;
const GROUP_SIDE = 4;

/** Three random numbers from 0 to 1. */
export const HASH_WGSL = /* wgsl */ `
fn weatherHash(cell: vec3i) -> vec3f {
  let words = vec3u(cell) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
  var bits = (words.x ^ (words.y + (words.z >> 7u)) ^ (words.z << 5u)) + vec3u(0x68e31da4u, 0xb5297a4du, 0x1b56c4e9u);
  bits = (bits ^ (bits >> vec3u(16u))) * 0x7feb352du;
  bits = (bits ^ (bits >> vec3u(15u))) * 0x846ca68bu;
  return vec3f(bits >> vec3u(8u)) / 16777216.0;
}
`;

const FILL = {
  name: 'cloud noise',
  slots: { noise: slot.image('rgba8unorm', '3d') },
  wgsl: /* wgsl */ `${HASH_WGSL}
// The distance to the nearest of a repeating scatter of points (Worley 1996), in cells.
fn gapAt(place: vec3f, cells: i32) -> f32 {
  let point = place * f32(cells);
  var nearest = 1.0;
  for (var index = 0; index < 27; index++) {
    let cell = vec3i(point) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
    nearest = min(nearest, distance(point, vec3f(cell) + weatherHash((cell + cells) % cells + 64 * cells)));
  }
  return nearest;
}

@compute @workgroup_size(${GROUP_SIDE}, ${GROUP_SIDE}, ${GROUP_SIDE}) fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = (vec3f(id) + 0.5) / ${SIZE};
  let gaps = vec3f(gapAt(place, 5), gapAt(place, 11), gapAt(place, 23));
  textureStore(noise, id, vec4f(dot(gaps, vec3f(0.58, 0.29, 0.13))));
}
`,
} satisfies Shader;

/** A repeating volume that is low in the middle of each puff, and high in the creases between them. */
export function createBillows(frame: RenderFrame): GpuTexture {
  const shape = { width: SIZE, height: SIZE, layers: SIZE, dimension: '3d', format: 'rgba8unorm' } as const;
  const billows = frame.gpu.texture('cloud noise', { ...shape, usage: TEXTURE.sampled | TEXTURE.storage });
  const groups = SIZE / GROUP_SIDE;
  frame.compute(FILL, { noise: billows.view }, { workgroups: [groups, groups, groups] });
  return billows;
}
