import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { LightPart } from '../lighting/light-parts.js';
import type { Phase } from '../scene/pipelines.js';
import { BLENDING_SLOTS, BLENDING_WGSL, LAYER_WORDS, RECORDING_BINDINGS, RECORDING_WGSL } from './oit.wgsl.js';

const { Bindings, slot, ComputePass, pipelineVariant, SHADING_WGSL, drawLists, BLENDED_MOTION, DEPTH, RADIANCE } = lent;

const PIXEL_BYTES = 4 * LAYER_WORDS;
const WORKGROUP = 64;

// The alpha of radiance holds the distance of what is opaque.
const DIM: GPUBlendState = {
  color: { srcFactor: 'zero', dstFactor: 'one-minus-src-alpha' },
  alpha: { srcFactor: 'zero', dstFactor: 'one' },
};
// Chromium warns on the console if only one of the factors is given.
const SUM: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };
const ADD: GPUBlendState = { color: SUM, alpha: SUM };

/** What is blended is drawn twice: this records it. An additive material hides nothing, so it is no layer. */
const LAYERS: Phase = {
  name: 'layers',
  takes: ({ blended, alphaMode }) => blended && alphaMode !== 'additive',
  wgsl: () => RECORDING_WGSL,
  bindings: RECORDING_BINDINGS,
  targets: [{ format: RADIANCE.format, blend: DIM }],
  depth: { depthWriteEnabled: false },
};

function blendedPhase({ slots, wgsl }: LightPart): Phase & Required<Pick<Phase, 'bindings'>> {
  const bindings = new Bindings('lights and blended layers', { ...slots, ...BLENDING_SLOTS });
  return {
    name: 'blended',
    takes: ({ blended }) => blended,
    wgsl: ({ extension }) => bindings.wgsl(2) + wgsl + BLENDING_WGSL + (extension?.shadingWgsl ?? SHADING_WGSL),
    constants: ({ alphaMode }) => ({
      ADDITIVE: Number(alphaMode === 'additive'),
      PREMULTIPLIED: Number(alphaMode === 'premultiplied'),
    }),
    bindings,
    targets: [RADIANCE, BLENDED_MOTION].map(({ format }) => ({ format, blend: ADD })),
    depth: { depthWriteEnabled: false },
  };
}

const ERASE = new ComputePass({
  name: 'blended layers',
  slots: { layerWords: slot.write('array<u32>') },
  wgsl: /* wgsl */ `
// Most pixels have no layer or one, so this touches far less memory than clearing the buffer would.
@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) pixel: vec3u) {
  let words = arrayLength(&layerWords);
  let plane = words / ${LAYER_WORDS}u;
  if (pixel.x >= plane) { return; }
  for (var at = pixel.x; at < words && layerWords[at] != 0u; at += plane) { layerWords[at] = 0u; }
}
`,
});

/** Lays the blended materials over the lit picture, and fills `BLENDED_MOTION`. */
export function drawBlended(frame: Frame, onto = frame.color.view): void {
  const { gpu, visible, width, height } = frame;
  if (!visible.hasBlended) return;
  const mostRows = Math.floor(gpu.device.limits.maxStorageBufferBindingSize / (PIXEL_BYTES * width));
  const rows = Math.ceil(height / Math.ceil(height / mostRows));
  const layerWords = frame.storage('blended layers', PIXEL_BYTES * width * rows);
  const depths = frame.target(DEPTH).view;
  const motion = frame.target(BLENDED_MOTION);
  const { lights, lightParts } = frame;
  const phase = pipelineVariant(gpu, blendedPhase, lightParts, () => blendedPhase(lightParts));
  const onRadiance = { view: onto, loadOp: 'load', storeOp: 'store' } as const;
  const depthStencilAttachment = { view: depths, depthReadOnly: true };

  for (let top = 0; top < height; top += rows) {
    const band = [0, top, width, Math.min(rows, height - top)] as const;
    const recording = gpu.renderPass('blended layers', { colorAttachments: [onRadiance], depthStencilAttachment });
    recording.setScissorRect(...band);
    recording.setBindGroup(2, RECORDING_BINDINGS.group(gpu, { depths, layerWords }));
    drawLists(gpu, recording, LAYERS, visible.lists);

    const onMotion = { view: motion.view, loadOp: top === 0 ? 'clear' : 'load', storeOp: 'store' } as const;
    const blending = gpu.renderPass('blended', { colorAttachments: [onRadiance, onMotion], depthStencilAttachment });
    blending.setScissorRect(...band);
    blending.setBindGroup(2, phase.bindings.group(gpu, { ...lights, layerWords }));
    drawLists(gpu, blending, phase, visible.lists);

    ERASE.run(gpu, [{ workgroups: [Math.ceil((width * rows) / WORKGROUP)], resources: { layerWords } }]);
  }
}
