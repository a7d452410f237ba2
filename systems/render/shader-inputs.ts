// Joins a pass's shader to the bindings and the WGSL of what it `reads`.
import type { FrameInput, Shader } from '../../components/render-features.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { type Slots, slot } from '../../engine/gpu/bindings.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { BLENDS, type ComputePass, type DrawPass, pipelineVariant } from '../../engine/gpu/passes.js';
import type { LightPart } from './lighting/light-parts.js';
import { SHADING_WGSL } from './lighting/shading.wgsl.js';
import { MATH_WGSL, VIEW_WGSL } from './shaders/common.wgsl.js';
import { GBUFFER_WGSL } from './shaders/gbuffer.wgsl.js';
import { CELL_METRES, VIEW } from './view.js';

const INPUTS: Readonly<Record<FrameInput, LightPart>> = {
  view: {
    slots: { view: slot.uniform(VIEW) },
    wgsl: /* wgsl */ `${MATH_WGSL}${VIEW_WGSL}${GBUFFER_WGSL}
fn relativeOf(world: vec3f) -> vec3f { return world - vec3f(view.cell) * ${CELL_METRES} - view.offset; }
fn worldOf(relative: vec3f) -> vec3f { return relative + view.offset + vec3f(view.cell) * ${CELL_METRES}; }
fn clipOf(relative: vec3f) -> vec4f { return view.clipFromRelative * vec4f(relative, 1.0); }
fn pixelAt(uv: vec2f) -> vec2i { return vec2i(clamp(uv * view.size, vec2f(0.0), view.size - 1.0)); }

fn gbufferOutput(texel: Texel, emissive: vec3f, motion: vec2f) -> GBufferOutput {
  return GBufferOutput(packTexel(texel, motion), vec2u(packRadiance(sanitized(emissive)), 0u));
}
`,
  },
  depth: {
    slots: { depths: slot.texture('depth') },
    wgsl: /* wgsl */ `
fn depthAt(uv: vec2f) -> f32 { return textureLoad(depths, pixelAt(uv), 0); }
fn distanceAt(uv: vec2f) -> f32 { return linearDepth(depthAt(uv)); }
`,
  },
  gbuffer: {
    slots: { surfaces: slot.texture('uint'), baked: slot.texture('uint') },
    wgsl: /* wgsl */ `
fn texelAt(uv: vec2f) -> Texel { return unpackTexel(textureLoad(surfaces, pixelAt(uv), 0)); }
fn motionAt(uv: vec2f) -> vec2f { return motionOf(textureLoad(surfaces, pixelAt(uv), 0)); }
`,
  },
  lights: {
    slots: { background: slot.texture('float', 'cube') },
    wgsl: /* wgsl */ `${SHADING_WGSL}
fn shaded(texel: Texel, relative: vec3f) -> vec3f {
  return sumOf(shade(texel, relative, uvOfClip(clipOf(relative)) * view.size, vec4f(0.0), NOT_GATHERED));
}
`,
  },
  color: {
    slots: { colors: slot.texture(), colorSampler: slot.sampler() },
    wgsl: /* wgsl */ `
fn colorAt(uv: vec2f) -> vec3f { return textureSampleLevel(colors, colorSampler, uv, 0.0).rgb; }
`,
  },
};

const isObject = is.record(is.anything);
const SHADER = is.object<Shader>(
  {
    wgsl: is.string,
    name: is.string,
    reads: is.list(is.choice(Object.keys(INPUTS))),
    slots: is.record(is.where('made by slot', (given) => (given as Slots[string] | null)?.layout !== undefined)),
    blend: is.anyOf(is.choice(Object.keys(BLENDS)), isObject),
    depth: is.choice(['test', 'write']),
    primitive: isObject,
  },
  { required: ['wgsl'] },
);

type Linked = DrawPass<Slots> | ComputePass<Slots>;

/** A shader, ready to run. One that is written anew in each frame is still compiled only once. */
export function link<Kind extends Linked>(
  frame: { readonly gpu: Gpu; readonly lightParts: LightPart },
  shader: Shader,
  passName: string,
  Pass: new (definition: ConstructorParameters<typeof DrawPass<Slots>>[0]) => Kind,
): Kind {
  const { gpu } = frame;
  const parts = shader?.reads?.includes?.('lights') ? frame.lightParts : undefined;
  const known = pipelineVariant(gpu, link, parts, () => new WeakMap<Shader, Linked>());
  const found = known.get(shader);
  if (found instanceof Pass) return found;
  check('shader', shader, SHADER);
  const { name = passName, reads = [], blend } = shader;
  const inputs = [...new Set<FrameInput>(reads.length > 0 ? ['view', ...reads] : [])].map((input) => INPUTS[input]);
  if (parts) inputs.push(parts);
  const definition = {
    ...shader,
    name,
    blend: typeof blend === 'string' ? BLENDS[blend] : blend,
    slots: Object.assign({}, ...inputs.map(({ slots }) => slots), shader.slots),
    wgsl: [shader, ...inputs].map(({ wgsl }) => wgsl).join('\n'),
  };
  const linked = pipelineVariant(gpu, known, Pass.name + JSON.stringify(shader), () => {
    // If it has a mistake, what came before it must not be voided too.
    gpu.submit();
    return new Pass(definition);
  });
  known.set(shader, linked);
  return linked;
}
