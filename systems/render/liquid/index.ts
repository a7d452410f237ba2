// Loaded only once a material has `liquid`. Its surface goes in the G-buffer, and so takes every reflection tier. The light
// from under it is shaded beforehand, and stored there as if the surface gave it off.
import type { Liquid } from '../../../assets/geometry/liquid.js';
import type { Material } from '../../../assets/geometry/material.js';
import type { RenderTarget } from '../../../components/render-features.js';
import type { Resources, Slots } from '../../../engine/gpu/bindings.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { Phase } from '../scene/pipelines.js';
import type { Extension, Program } from '../scene/program.js';
import { BED_WGSL, LIQUID_SURFACE_WGSL } from './liquid.wgsl.js';

const { Bindings, check, is, slot, pipelineVariant, drawLists, BAKED, DEPTH, RADIANCE, SHADING_WGSL, SURFACE } = lent;

/** The radiance of what liquids cover. Its alpha is 0 elsewhere. */
const BED: RenderTarget = { name: 'liquid bed', format: RADIANCE.format };
const BED_DEPTH: RenderTarget = { name: 'depth under liquids', format: DEPTH.format };

const LIQUID = is.object<Liquid>(
  { clarity: is.number({ above: 0 }), caustics: is.number({ min: 0, max: 1 }), floor: is.number({ min: 0 }) },
  { required: ['clarity'] },
);

interface Step {
  readonly name: string;
  readonly wgsl: string;
  readonly slots: Slots;
  readonly into: readonly RenderTarget[];
}

const bedDepths = slot.texture('depth');
const SHADE_BED: Step = {
  name: 'liquid beds',
  wgsl: BED_WGSL,
  slots: { bedDepths, bedSurfaces: slot.texture('uint'), bedBaked: slot.texture('uint') },
  into: [BED],
};
const DRAW_SURFACE: Step = {
  name: 'liquids',
  wgsl: LIQUID_SURFACE_WGSL,
  slots: { bedDepths, bed: slot.texture() },
  into: [SURFACE, BAKED],
};

const takes = ({ extension }: Program): boolean => extension?.isLiquid === true;

export function extensionOf({ name, liquid }: Material): Extension {
  check(`The liquid of ${name || 'a material'}`, liquid, LIQUID);
  const { clarity, caustics = 0, floor = 0 } = liquid as Liquid;
  return {
    maps: [],
    numbers: [clarity, caustics, floor],
    isLiquid: true,
    transmits: true,
    tracesRays: false,
    casts: false,
    wgsl: '',
    before: '',
    after: '',
    shadingWgsl: SHADING_WGSL,
  };
}

function drawStep(frame: Frame, step: Step, resources: Resources<Slots>): void {
  const { gpu, lightParts } = frame;
  const isBed = step === SHADE_BED;
  const phase = pipelineVariant(gpu, step, lightParts, () => {
    const bindings = new Bindings(step.name, { ...lightParts.slots, ...step.slots });
    return {
      name: step.name,
      takes,
      wgsl: () => step.wgsl + lightParts.wgsl + bindings.wgsl(2),
      bindings,
      targets: step.into.map(({ format }) => ({ format })),
      depth: { depthWriteEnabled: !isBed },
    } satisfies Phase;
  });
  const group = phase.bindings.group(gpu, { ...frame.lights, ...resources });
  const loadOp = isBed ? 'clear' : 'load';
  const pass = gpu.renderPass(step.name, {
    colorAttachments: step.into.map((target) => ({ view: frame.target(target).view, loadOp, storeOp: 'store' })),
    depthStencilAttachment: { view: frame.target(DEPTH).view, depthLoadOp: 'load', depthStoreOp: 'store' },
  });
  pass.setBindGroup(2, group);
  drawLists(gpu, pass, phase, frame.visible.lists);
}

/** Call it once all else that is opaque is in the G-buffer. */
export function drawLiquids(frame: Frame): void {
  if (!frame.visible.lists.some(({ draws }) => draws.some(({ material }) => takes(material.program)))) return;
  const [depth, copy, surfaces, baked, bed] = [DEPTH, BED_DEPTH, SURFACE, BAKED, BED].map((each) => frame.target(each));
  const size = [depth.width, depth.height];
  frame.gpu.encoder.copyTextureToTexture({ texture: depth.handle }, { texture: copy.handle }, size);
  drawStep(frame, SHADE_BED, { bedDepths: copy.view, bedSurfaces: surfaces.view, bedBaked: baked.view });
  drawStep(frame, DRAW_SURFACE, { bedDepths: copy.view, bed: bed.view });
}
