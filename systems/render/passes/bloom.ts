import type { RenderFrame, RenderTarget } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { ComputePass, type Dispatch } from '../../../engine/gpu/passes.js';
import { linearSampler } from '../../../engine/gpu/stock.js';
import { MATH_WGSL } from '../shaders/common.wgsl.js';

/** The smallest level has about this many rows, so the glow covers the same share of any picture. */
const SMALLEST_ROWS = 8;
/** The share of each level that comes from the coarser ones. */
const SPREAD = 0.65;

export const BLOOM: RenderTarget = {
  name: 'bloom',
  format: 'rgba16float',
  storage: true,
  shape(fullWidth, fullHeight) {
    const [width, height] = [fullWidth, fullHeight].map((side) => Math.ceil(side / 4));
    return { width, height, levels: Math.max(1, 1 + Math.floor(Math.log2(Math.min(width, height) / SMALLEST_ROWS))) };
  },
};

/** The picture at each scale, before the coarser ones are mixed in. */
const SHRUNK: RenderTarget = { ...BLOOM, name: 'shrunk picture' };

const SLOTS = {
  source: slot.texture(),
  own: slot.texture(),
  bilinear: slot.sampler(),
  level: slot.image(BLOOM.format),
};

const BLUR = new ComputePass({
  name: 'bloom',
  slots: SLOTS,
  wgsl: /* wgsl */ `${MATH_WGSL}
// Whether the source is coarser, and is mixed with the level's own colours.
override GROWING = false;
// Weights taps against brightness, so that one very bright pixel cannot flood the picture.
override TAMED = false;

fn blurred(uv: vec2f) -> vec3f {
  let reach = select(1.0, 0.7, GROWING) / vec2f(textureDimensions(source));
  var sum = vec4f(0.0);
  for (var corner = 0; corner < 4; corner++) {
    let offset = vec2f(vec2i(corner % 2, corner / 2) * 2 - 1) * reach;
    let tap = textureSampleLevel(source, bilinear, uv + offset, 0.0).rgb;
    sum += vec4f(tap, 1.0) * select(1.0, 1.0 / (16.0 + largest(tap)), TAMED);
  }
  return sum.rgb / sum.a;
}

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(level);
  if (any(id.xy >= size)) { return; }
  var color = blurred((vec2f(id.xy) + 0.5) / vec2f(size));
  if (GROWING) { color = mix(textureLoad(own, id.xy, 0).rgb, color, ${SPREAD}); }
  textureStore(level, id.xy, vec4f(color, 1.0));
}
`,
});

const [FIRST, SHRINKING, GROWING] = [{ TAMED: 1 }, { TAMED: 0 }, { GROWING: 1 }];

/** Fills the first level of `BLOOM` with the picture, blurred at many scales at once. It keeps the mean brightness. */
export function bloom(frame: RenderFrame): void {
  if (!(frame.settings.bloom > 0 && frame.settings.view === 'final')) return;
  const [shrunk, grown] = [frame.target(SHRUNK), frame.target(BLOOM)];
  const bilinear = linearSampler(frame.gpu);
  const coarsest = grown.levels - 1;
  const dispatches: Dispatch<typeof SLOTS>[] = [];
  for (let index = 0; index <= coarsest; index++) {
    const source = index === 0 ? frame.color.view : shrunk.level(index - 1);
    const resources = { source, own: source, bilinear, level: (index === coarsest ? grown : shrunk).level(index) };
    dispatches.push({ workgroups: grown.tiles(index), resources, constants: index === 0 ? FIRST : SHRINKING });
  }
  for (let index = coarsest - 1; index >= 0; index--) {
    const resources = { source: grown.level(index + 1), own: shrunk.level(index), bilinear, level: grown.level(index) };
    dispatches.push({ workgroups: grown.tiles(index), resources, constants: GROWING });
  }
  BLUR.run(frame.gpu, dispatches);
}
