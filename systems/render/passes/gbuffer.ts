// Meshes go first, so that instances can be culled against their depth in this same frame: nothing appears a frame late.
import type { Frame } from '../frame.js';
import { PRESETS } from '../quality.js';
import { DrawEncoder } from '../scene/pipelines.js';
import { BAKED, DEPTH, SURFACE } from '../targets.js';
import { buildHiZ } from './hi-z.js';

function beginGBuffer(frame: Frame, name: string, loadOp: GPULoadOp): DrawEncoder {
  const pass = frame.gpu.renderPass(name, {
    colorAttachments: [SURFACE, BAKED].map((target) => ({ view: frame.target(target).view, loadOp, storeOp: 'store' })),
    depthStencilAttachment: {
      view: frame.target(DEPTH).view,
      depthClearValue: 0,
      depthLoadOp: loadOp,
      depthStoreOp: 'store',
    },
  });
  return new DrawEncoder(frame.gpu, pass, 'opaque');
}

/** Culls the scene, clears the depth and the G-buffer, and draws the opaque meshes. */
export function drawMeshes(frame: Frame): void {
  const { scene, view } = frame;
  frame.visible = scene.cull(view, 'shown');
  frame.needs = frame.visible.needs;
  scene.draw(beginGBuffer(frame, 'meshes', 'clear'), { ...frame.visible, instances: [] });
}

export function drawInstances(frame: Frame): void {
  const { scene, view, visible } = frame;
  if (visible.instances.length === 0) return;
  const { lodPixels } = PRESETS[frame.settings.quality];
  const occluders = { hiZ: buildHiZ(frame), stride: frame.rayStride };
  scene.instanced.cullInstances(view, visible.instances, { lodPixels, occluders });
  scene.draw(beginGBuffer(frame, 'instances', 'load'), { ...visible, meshes: [] });
}
