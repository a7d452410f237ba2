// What is large or single goes first, and the rest is culled against its depth in this same frame: nothing appears late.
import type { Frame } from '../frame.js';
import { PRESETS } from '../quality.js';
import { type DrawList, drawLists, OPAQUE } from '../scene/pipelines.js';
import { BAKED, DEPTH, SURFACE } from '../targets.js';
import { buildHiZ } from './hi-z.js';

function drawOpaque(frame: Frame, name: string, loadOp: GPULoadOp, lists: readonly DrawList[]): void {
  const pass = frame.gpu.renderPass(name, {
    colorAttachments: [SURFACE, BAKED].map((target) => ({ view: frame.target(target).view, loadOp, storeOp: 'store' })),
    depthStencilAttachment: {
      view: frame.target(DEPTH).view,
      depthClearValue: 0,
      depthLoadOp: loadOp,
      depthStoreOp: 'store',
    },
  });
  drawLists(frame.gpu, pass, OPAQUE, lists);
  if (frame.camera !== undefined) frame.scene.triangleCount?.add(lists);
}

/** Culls the scene, clears the depth and the G-buffer, and draws the meshes that may hide others. */
export function drawMeshes(frame: Frame): void {
  const { scene, view } = frame;
  frame.visible = scene.cull(view, 'shown', PRESETS[frame.settings.quality].lodPixels);
  frame.needs = frame.visible.needs;
  drawOpaque(frame, 'meshes', 'clear', frame.visible.lists);
}

export function drawInstances(frame: Frame): void {
  const { scene, view, visible } = frame;
  if (visible.waiting.length === 0) return;
  const { lodPixels } = PRESETS[frame.settings.quality];
  const occluders = { hiZ: buildHiZ(frame), stride: frame.rayStride };
  drawOpaque(frame, 'instances', 'load', scene.cullWaiting(view, visible, { lodPixels, occluders }));
}
