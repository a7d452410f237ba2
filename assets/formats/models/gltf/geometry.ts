import type { Accessor, PrimitiveTarget } from '@gltf-transform/core';
import type { MeshData } from '../../../geometry/mesh.js';
import { checkedMesh } from '../../../geometry/mesh-from-arrays.js';
import { Primitive } from '../gltf-transform.js';
import { floatsOf } from './accessors.js';

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

export function hasTriangles(primitive: Primitive): boolean {
  const corners = (primitive.getIndices() ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0;
  const isSurface = [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode());
  return isSurface && corners >= 3 && primitive.getAttribute('POSITION') !== null;
}

/** A primitive's vertices, with its morph targets at the weights given. Without normals it is flat, as glTF says. */
export function geometryOf(primitive: Primitive, weights: readonly number[]): MeshData {
  const read = (semantic: string): Float32Array | undefined => {
    const accessor = primitive.getAttribute(semantic);
    return accessor ? floatsOf(accessor) : undefined;
  };
  const targets = primitive.listTargets();
  const normals = read('NORMAL');
  const colors = primitive.getAttribute('COLOR_0');
  const arrays = {
    positions: morph(read('POSITION') as Float32Array, 'POSITION', targets, weights),
    normals: normals && morph(normals, 'NORMAL', targets, weights),
    indices: trianglesOf(primitive),
    uvs: read('TEXCOORD_0'),
    uvs2: read('TEXCOORD_1'),
    colors: colors ? withAlpha(colors) : undefined,
    tangents: normals && read('TANGENT'),
  };
  return checkedMesh(arrays, { flat: true });
}

/** Three of the file's vertex numbers for each triangle. */
export function trianglesOf(primitive: Primitive): Uint32Array {
  const given = primitive.getIndices()?.getArray();
  const vertexCount = primitive.getAttribute('POSITION')?.getCount() ?? 0;
  const listed = given instanceof Uint32Array ? given : given && new Uint32Array(given);
  const corners = listed ?? new Uint32Array(vertexCount).map((_, index) => index);
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return corners;
  const indices = new Uint32Array(3 * (corners.length - 2));
  for (let triangle = 0; triangle < corners.length - 2; triangle++) {
    // Every second triangle of a strip runs the other way round.
    const swap = mode === TRIANGLE_STRIP ? triangle % 2 : 0;
    indices[3 * triangle] = corners[mode === TRIANGLE_STRIP ? triangle : 0];
    indices[3 * triangle + 1] = corners[triangle + 1 + swap];
    indices[3 * triangle + 2] = corners[triangle + 2 - swap];
  }
  return indices;
}

function morph(
  base: Float32Array,
  semantic: string,
  targets: readonly PrimitiveTarget[],
  weights: readonly number[],
): Float32Array {
  let values = base;
  for (const [at, target] of targets.entries()) {
    const accessor = target.getAttribute(semantic);
    if (!accessor || !weights[at]) continue;
    const offsets = floatsOf(accessor);
    values = values.map((value, index) => value + weights[at] * offsets[index]);
  }
  return values;
}

function withAlpha(accessor: Accessor): Float32Array {
  const colors = floatsOf(accessor);
  if (accessor.getElementSize() !== 3) return colors;
  return new Float32Array(4 * accessor.getCount()).map((_, at) => (at % 4 === 3 ? 1 : colors[at - (at >> 2)]));
}
