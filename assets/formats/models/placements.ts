import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../engine/math/types.js';
import { boxAround, boxOfPositions } from '../../geometry/bounds.js';
import { INSTANCE } from '../../geometry/instances.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { Bounds, ModelNode, ModelPart, Pose } from './model.js';

export interface Placement {
  readonly node: ModelNode;
  readonly part: ModelPart;
  /** From the part's space to the model's. */
  readonly matrix: Float64Array;
}

/** Each place where a part is drawn: once for its node, or once for each of the node's instances. */
export function* placementsOf(nodes: readonly ModelNode[]): Generator<Placement> {
  const matrices: Float64Array[] = [];
  for (const node of nodes) {
    const nodeMatrix = matrixOf(node, node.parent === undefined ? undefined : matrices[node.parent]);
    matrices.push(nodeMatrix);
    const { instances } = node;
    for (let at = 0; at < (instances?.length ?? 1); at += INSTANCE.stride) {
      const matrix = instances ? matrixOf(instancePose(instances, at), nodeMatrix) : nodeMatrix;
      for (const part of node.parts) yield { node, part, matrix };
    }
  }
}

export function instancePose(instances: Float32Array, start: number): Pose {
  const [x, y, z] = instances.subarray(start + INSTANCE.position);
  const [i, j, k, w] = instances.subarray(start + INSTANCE.rotation);
  const [width, height, depth] = instances.subarray(start + INSTANCE.scale);
  return { position: [x, y, z], rotation: [i, j, k, w], scale: [width, height, depth] };
}

function matrixOf({ position, rotation, scale }: Pose, parent?: Float64Array): Float64Array {
  const matrix = new Float64Array(16);
  mat4.fromRotationTranslationScale(matrix, rotation, position, scale);
  if (parent) mat4.multiply(matrix, parent, matrix);
  return matrix;
}

export function boundsOfNodes(nodes: readonly ModelNode[]): Bounds {
  return orOrigin(boxAround(placedCorners(nodes)));
}

export function boundsOfPoints(positions: ArrayLike<number>): Bounds {
  return orOrigin(boxOfPositions(positions));
}

function orOrigin(bounds: Bounds): Bounds {
  return bounds.min[0] === Infinity ? { min: [0, 0, 0], max: [0, 0, 0] } : bounds;
}

/** The corners of every drawn part's box. It gives one array again and again. */
function* placedCorners(nodes: readonly ModelNode[]): Generator<Vec3> {
  const cornersOfMesh = new Map<MeshData, number[][]>();
  const placed: [number, number, number] = [0, 0, 0];
  for (const { part, matrix } of placementsOf(nodes)) {
    const corners = cornersOfMesh.get(part.mesh) ?? cornersOf(boundsOfPoints(part.mesh.positions));
    cornersOfMesh.set(part.mesh, corners);
    for (const corner of corners) {
      vec3.transformMat4(placed, corner, matrix);
      yield placed;
    }
  }
}

function cornersOf({ min, max }: Bounds): number[][] {
  return Array.from({ length: 8 }, (_, corner) => [0, 1, 2].map((axis) => ((corner >> axis) & 1 ? max : min)[axis]));
}
