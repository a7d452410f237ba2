// Loaded only once a material has `physical` properties. The G-buffer has no room for them, so their meshes are drawn
// again after the deferred lighting, and shaded as they are drawn. What transmits is drawn only then.
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { Phase } from '../scene/pipelines.js';
import type { Program } from '../scene/program.js';
import { copyBackdrop } from './backdrop.js';
import { FORWARD_WGSL } from './forward.wgsl.js';

const { Bindings, slot, pipelineVariant, blank, buildHiZ, GATHERED, PRESETS, drawLists, DEPTH, RADIANCE, SURFACE } =
  lent;

export { extensionOf } from './properties.js';

const SLOTS = {
  gathered: slot.texture('uint'),
  hiZ: slot.texture('unfilterable-float'),
  backdrop: slot.texture(),
};

const takes = (transmits: boolean, { extension, blended }: Program): boolean =>
  !blended && extension?.transmits === transmits && !extension.isLiquid;

/** Draws the opaque physical materials over their deferred shading, and then those that transmit. */
export function drawPhysical(frame: Frame): void {
  const { gpu, settings, visible, lightParts } = frame;
  const create = (): InstanceType<typeof Bindings> =>
    new Bindings('lights and backdrop', { ...lightParts.slots, ...SLOTS });
  const bindings = pipelineVariant(gpu, drawPhysical, lightParts, create);
  const steps = settings.screenSpace && frame.camera !== undefined ? PRESETS[settings.quality].raySteps : 0;
  const programs = visible.lists.flatMap(({ draws }) => draws.map(({ material }) => material.program));
  let hiZ: GPUTextureView | undefined;
  for (const transmits of [false, true]) {
    const taken = programs.filter((program) => takes(transmits, program));
    if (taken.length === 0) continue;
    const traces = steps > 0 && taken.some(({ extension }) => extension?.tracesRays);
    if (traces) hiZ ??= buildHiZ(frame);
    const group = bindings.group(gpu, {
      ...frame.lights,
      gathered: frame.find(GATHERED.name)?.view ?? blank(gpu, GATHERED.format),
      hiZ: hiZ ?? blank(gpu, 'rg32float'),
      backdrop: traces || transmits ? copyBackdrop(frame, transmits).view : blank(gpu, RADIANCE.format),
    });
    const name = transmits ? 'transmission' : 'physical materials';
    const constants = { STEPS: steps, STRIDE: frame.rayStride };
    const phase = pipelineVariant<Phase>(gpu, lightParts.slots, `${name} ${steps} ${frame.rayStride}`, () => ({
      name,
      takes: (program) => takes(transmits, program),
      wgsl: () => FORWARD_WGSL + lightParts.wgsl + bindings.wgsl(2),
      constants: () => constants,
      bindings,
      // Anti-aliasing follows the G-buffer's motion.
      targets: [{ format: RADIANCE.format }, { format: SURFACE.format }],
      depth: { depthWriteEnabled: transmits },
    }));
    const pass = gpu.renderPass(name, {
      colorAttachments: [frame.color, frame.target(SURFACE)].map(({ view }) => ({
        view,
        loadOp: 'load',
        storeOp: 'store',
      })),
      depthStencilAttachment: { view: frame.target(DEPTH).view, depthLoadOp: 'load', depthStoreOp: 'store' },
    });
    pass.setBindGroup(2, group);
    drawLists(gpu, pass, phase, visible.lists);
  }
}
