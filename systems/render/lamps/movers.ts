import { lent } from '../lent.js';
import type { Region } from '../scene/culling.js';
import type { Scene } from '../scene/scene.js';
import type { LampMap } from './lamp-map.js';

const { halfSize } = lent;

function cubeAround({ origin, reach }: LampMap): Region {
  const planes = new Float64Array(24);
  for (let plane = 0; plane < 6; plane++) {
    planes[4 * plane + (plane >> 1)] = plane % 2 ? 1 : -1;
    planes[4 * plane + 3] = reach;
  }
  return { planes, frustum: { origin, forward: [0, 0, 1] }, pixelMetres: () => 0 };
}

/** A bit for each face that would show a change of half size `size` in some caster that has ever moved. */
export function facesWithMovers(scene: Scene, map: LampMap, size: number): number {
  const region = cubeAround(map);
  let faces = 0;
  for (const { index } of [scene.meshes, scene.instanced]) {
    for (const { leaf } of index.find(region, 'moving')) {
      for (const entity of leaf.members) {
        faces |= map.facesShowing(index.boxes, 6 * entity, Math.min(size, halfSize(index.boxes, entity)));
      }
      if (faces === 2 ** map.tiles.length - 1) return faces;
    }
  }
  return faces;
}
