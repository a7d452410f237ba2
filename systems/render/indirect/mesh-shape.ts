import type { Box } from '../../../assets/geometry/bounds.js';
import type { MeshData } from '../../../assets/geometry/mesh.js';

/** What is known of a mesh in its own space. */
export interface MeshShape extends Box {
  /** Whether a triangle faces the middle of its box, as none of a crate or a boulder does. */
  readonly isHollow: boolean;
}

const shapes = new WeakMap<MeshData, MeshShape>();

export function shapeOf(mesh: MeshData): MeshShape {
  const shape = shapes.get(mesh) ?? measure(mesh);
  shapes.set(mesh, shape);
  return shape;
}

function measure({ positions, normals }: MeshData): MeshShape {
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: typeof min = [-Infinity, -Infinity, -Infinity];
  for (let at = 0; at < positions.length; at++) {
    min[at % 3] = Math.min(min[at % 3], positions[at]);
    max[at % 3] = Math.max(max[at % 3], positions[at]);
  }
  const outwards = (at: number): number => (positions[at] - (min[at % 3] + max[at % 3]) / 2) * normals[at];
  let isHollow = false;
  for (let at = 0; at < positions.length && !isHollow; at += 3) {
    isHollow = outwards(at) + outwards(at + 1) + outwards(at + 2) < 0;
  }
  return { min, max, isHollow };
}
