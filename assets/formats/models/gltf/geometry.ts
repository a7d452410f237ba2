import type { Accessor, PrimitiveTarget } from '@gltf-transform/core';
import type { MeshData } from '../../../geometry/mesh.js';
import { checkedMesh } from '../../../geometry/mesh-from-arrays.js';
import { Primitive } from '../gltf-transform.js';
import { floatsOf } from './accessors.js';

const { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP } = Primitive.Mode;

export function topologyOf(primitive: Primitive): MeshData['topology'] {
  const mode = primitive.getMode();
  if (mode === POINTS) return 'points';
  return [LINES, LINE_LOOP, LINE_STRIP].includes(mode) ? 'lines' : undefined;
}

/** Whether it has at least one point, line or triangle. */
export function isDrawn(primitive: Primitive): boolean {
  const corners = (primitive.getIndices() ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0;
  const least = { points: 1, lines: 2, triangles: 3 }[topologyOf(primitive) ?? 'triangles'];
  return corners >= least && primitive.getAttribute('POSITION') !== null;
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
    indices: cornersOf(primitive),
    topology: topologyOf(primitive),
    uvs: read('TEXCOORD_0'),
    uvs2: read('TEXCOORD_1'),
    colors: colors ? withAlpha(colors) : undefined,
    tangents: normals && read('TANGENT'),
  };
  return checkedMesh(arrays, { flat: true });
}

/** The file's vertex numbers: three for each triangle, two for each line, or one for each point. */
export function cornersOf(primitive: Primitive): Uint32Array {
  const given = primitive.getIndices()?.getArray();
  const vertexCount = primitive.getAttribute('POSITION')?.getCount() ?? 0;
  const listed = given instanceof Uint32Array ? given : given && new Uint32Array(given);
  const corners = listed ?? new Uint32Array(vertexCount).map((_, index) => index);
  const mode = primitive.getMode();
  if (mode === POINTS || mode === TRIANGLES) return corners;
  if (mode === LINES) return corners.subarray(0, corners.length & ~1);
  if (mode === LINE_LOOP || mode === LINE_STRIP) {
    const lines = corners.length - Number(mode === LINE_STRIP);
    return new Uint32Array(2 * lines).map((_, end) => corners[((end + 1) >> 1) % corners.length]);
  }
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
