import { DrawEncoder } from '../scene/pipelines.js';
import type { Scene } from '../scene/scene.js';
import { BAKED, DEPTH, type PassContext, SURFACE } from '../targets.js';
import { buildHiZ } from './hi-z.js';

/**
 * Fills the depth and the G-buffer. Meshes go first, so that instances can be culled against their depth in this same
 * frame: nothing appears a frame late.
 */
export function drawOpaque(context: PassContext, scene: Scene, lodPixels: number): void {
  const { gpu, view, targets } = context;
  const { meshes, instanced } = scene;
  const begin = (name: string, loadOp: GPULoadOp): DrawEncoder => {
    const pass = gpu.renderPass(name, {
      colorAttachments: [SURFACE, BAKED].map((target) => ({
        view: targets.get(target).view,
        loadOp,
        storeOp: 'store',
      })),
      depthStencilAttachment: {
        view: targets.get(DEPTH).view,
        depthClearValue: 0,
        depthLoadOp: loadOp,
        depthStoreOp: 'store',
      },
    });
    return new DrawEncoder(gpu, pass, 'opaque');
  };
  meshes.cull(view, 'shown');
  const first = begin('meshes', 'clear');
  meshes.draw(first, view);
  first.pass.end();

  if (!instanced.select(view, 'shown')) return;
  instanced.cull(view, { lodPixels, occluders: { hiZ: buildHiZ(context), stride: targets.rayStride } });
  const second = begin('instances', 'load');
  instanced.draw(second, view);
  second.pass.end();
}
