import type { Node } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { INSTANCE } from '../../../geometry/instances.js';
import { floatsOf } from './accessors.js';

/** Where each attribute goes in an instance, and what stands there without it. */
const ATTRIBUTES = [
  { semantic: 'TRANSLATION', at: INSTANCE.position, fallback: [0, 0, 0] },
  { semantic: 'ROTATION', at: INSTANCE.rotation, fallback: [0, 0, 0, 1] },
  { semantic: 'SCALE', at: INSTANCE.scale, fallback: [1, 1, 1] },
  { semantic: '_COLOR_0', at: INSTANCE.tint, fallback: [1, 1, 1] },
] as const;

interface Instances {
  readonly upright: Float32Array;
  /** Those with a scale below 0, which a batch cannot draw. */
  readonly mirrored: Float32Array;
}

/** A node's EXT_mesh_gpu_instancing, laid out as `INSTANCE` says. */
export function instancesOf(node: Node): Instances | undefined {
  const batch = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  const count = batch?.listAttributes()[0]?.getCount();
  if (!batch || count === undefined) return undefined;
  const all = new Float32Array(count * INSTANCE.stride);
  for (const { semantic, at, fallback } of ATTRIBUTES) {
    const accessor = batch.getAttribute(semantic);
    const values = accessor ? floatsOf(accessor) : fallback;
    const stride = accessor?.getElementSize() ?? 0;
    for (let instance = 0; instance < count; instance++) {
      for (let part = 0; part < fallback.length; part++) {
        all[instance * INSTANCE.stride + at + part] = values[instance * stride + part];
      }
    }
  }
  if (!all.every(Number.isFinite)) throw new Error('its instances lack numbers, or hold ones that are not finite');
  const isMirrored = (index: number): boolean => {
    const scale = index - (index % INSTANCE.stride) + INSTANCE.scale;
    return Math.min(all[scale], all[scale + 1], all[scale + 2]) < 0;
  };
  return { upright: all.filter((_, at) => !isMirrored(at)), mirrored: all.filter((_, at) => isMirrored(at)) };
}
