import { slot } from '../../../engine/gpu/bindings.js';
import { ComputePass } from '../../../engine/gpu/passes.js';
import type { Frame } from '../frame.js';
import { BLENDING_BINDINGS, LAYER_WORDS, RECORDING_BINDINGS } from '../scene/oit.wgsl.js';
import { drawLists } from '../scene/pipelines.js';
import { BLENDED_MOTION, DEPTH } from '../targets.js';

const PIXEL_BYTES = 4 * LAYER_WORDS;
const WORKGROUP = 64;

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
export function drawBlended(frame: Frame): void {
  const { gpu, visible, width, height } = frame;
  if (!visible.hasBlended) return;
  const mostRows = Math.floor(gpu.device.limits.maxStorageBufferBindingSize / (PIXEL_BYTES * width));
  const rows = Math.ceil(height / Math.ceil(height / mostRows));
  const layerWords = frame.storage('blended layers', PIXEL_BYTES * width * rows);
  const depths = frame.target(DEPTH).view;
  const motion = frame.target(BLENDED_MOTION);
  const { lights } = frame;
  const onRadiance = { view: frame.color.view, loadOp: 'load', storeOp: 'store' } as const;
  const depthStencilAttachment = { view: depths, depthReadOnly: true };

  for (let top = 0; top < height; top += rows) {
    const band = [0, top, width, Math.min(rows, height - top)] as const;
    const recording = gpu.renderPass('blended layers', { colorAttachments: [onRadiance], depthStencilAttachment });
    recording.setScissorRect(...band);
    recording.setBindGroup(2, RECORDING_BINDINGS.group(gpu, { depths, layerWords }));
    drawLists(gpu, recording, 'layers', visible.lists);

    const onMotion = { view: motion.view, loadOp: top === 0 ? 'clear' : 'load', storeOp: 'store' } as const;
    const blending = gpu.renderPass('blended', { colorAttachments: [onRadiance, onMotion], depthStencilAttachment });
    blending.setScissorRect(...band);
    blending.setBindGroup(2, BLENDING_BINDINGS.group(gpu, { ...lights, layerWords }));
    drawLists(gpu, blending, 'blended', visible.lists);

    ERASE.run(gpu, [{ workgroups: [Math.ceil((width * rows) / WORKGROUP)], resources: { layerWords } }]);
  }
}
