import type { CameraArea } from '../../../components/camera.js';
import { slot } from '../../../engine/gpu/bindings.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { type Attachment, DrawPass } from '../../../engine/gpu/passes.js';
import { linearSampler, nearestSampler } from '../../../engine/gpu/stock.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';

const COPY = new DrawPass({
  name: 'compose',
  slots: { image: slot.texture(), scaling: slot.sampler() },
  wgsl: /* wgsl */ `
@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  return vec4f(textureSampleLevel(image, scaling, pixel.uv, 0.0).rgb, 1.0);
}
`,
});

/** Copies each image to its area of a target, in turn. The rest is black. */
export function compose(gpu: Gpu, parts: readonly { image: GpuTexture; area: CameraArea }[], into: Attachment): void {
  gpu
    .renderPass('compose', {
      colorAttachments: [{ view: into.view, clearValue: [0, 0, 0, 1], loadOp: 'clear', storeOp: 'store' }],
    })
    .end();
  for (const { image, area } of parts) {
    const scaling =
      image.width === area.width && image.height === area.height ? nearestSampler(gpu) : linearSampler(gpu);
    COPY.draw(gpu, into, { image: image.view, scaling }, { area, clear: false });
  }
}
