import type { RenderTarget } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { ComputePass } from '../../../engine/gpu/passes.js';
import { blank, nearestSampler } from '../../../engine/gpu/stock.js';
import type { Frame } from '../frame.js';
import { DEPTH } from '../targets.js';
import { VIEW } from '../view.js';

export const HI_Z_LEVELS = 7;

/** Padded, so that each texel has exactly four below it. */
const padded = (side: number): number => Math.ceil(side / 2 ** (HI_Z_LEVELS - 1)) * 2 ** (HI_Z_LEVELS - 1);

const HI_Z: RenderTarget = {
  name: 'depth pyramid',
  format: 'rg32float',
  coarse: true,
  storage: true,
  shape: (width, height) => ({ width: padded(width), height: padded(height), levels: HI_Z_LEVELS }),
};

/** Which pixel of a cell gives the first level its depth. They take turns, which anti-aliases outlines in a mirror. */
export const PICK_WGSL = /* wgsl */ `
fn pickedPixel() -> vec2i {
  let turn = i32(view.frame % 4u) * i32(STRIDE == 2 && view.jitter.x != 0.0);
  return vec2i(turn % 2, (turn + 1) / 2 % 2);
}
`;

// A dispatch for each level costs the main thread a sixth of what a render pass for each would.
const REDUCE = new ComputePass({
  name: 'depth pyramid',
  slots: {
    view: slot.uniform(VIEW),
    depths: slot.texture('depth'),
    finer: slot.texture('unfilterable-float'),
    nearest: slot.sampler('non-filtering'),
    level: slot.image(HI_Z.format),
  },
  wgsl: /* wgsl */ `${PICK_WGSL}
// Pixels along a texel of the first level, or 0 for the other levels.
override STRIDE: i32;

fn fromDepths(texel: vec2f) -> vec2f {
  let first = texel * f32(STRIDE);
  let four = textureGather(depths, nearest, (first + 1.0) / view.size).wzxy;
  let picked = four[dot(pickedPixel(), vec2i(1, 2))];
  let farthest = select(min(min(four.x, four.y), min(four.z, four.w)), picked, STRIDE == 1);
  return select(vec2f(picked, farthest), vec2f(0.0, 1.0), any(first >= view.size));
}

fn fromFiner(texel: vec2f) -> vec2f {
  let uv = (texel + 0.5) / vec2f(textureDimensions(level));
  let near = textureGather(0, finer, nearest, uv);
  let far = textureGather(1, finer, nearest, uv);
  return vec2f(max(max(near.x, near.y), max(near.z, near.w)), min(min(far.x, far.y), min(far.z, far.w)));
}

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(level))) { return; }
  var range: vec2f;
  if (STRIDE > 0) { range = fromDepths(vec2f(id.xy)); } else { range = fromFiner(vec2f(id.xy)); }
  textureStore(level, id.xy, vec4f(range, 0.0, 0.0));
}
`,
});

/**
 * The Hi-Z pyramid: each texel holds the nearest and the farthest depth under it. On the first level, "nearest" is
 * the depth of one picked pixel.
 */
export function buildHiZ(frame: Frame): GPUTextureView {
  const { gpu } = frame;
  const hiZ = frame.target(HI_Z);
  const [view, depths, nearest] = [frame.view.uniforms.buffer, frame.target(DEPTH).view, nearestSampler(gpu)];
  const [first, next] = [{ STRIDE: frame.rayStride }, { STRIDE: 0 }];
  const dispatches = Array.from({ length: HI_Z_LEVELS }, (_, index) => {
    const finer = index === 0 ? blank(gpu, HI_Z.format) : hiZ.level(index - 1);
    const resources = { view, depths, finer, nearest, level: hiZ.level(index) };
    return { workgroups: hiZ.tiles(index), resources, constants: index === 0 ? first : next };
  });
  REDUCE.run(gpu, dispatches);
  return hiZ.view;
}
