// A skinned or morphed mesh as it is drawn, for a ray to meet.
import { mat4, vec3 } from 'gl-matrix';
import { type Deformation, JOINTS_PER_VERTEX } from '../../assets/formats/models/deformation.js';
import type { MeshData } from '../../assets/geometry/mesh.js';
import { MorphWeights } from '../../components/animation.js';
import { Deformable, ModelRoot } from '../../components/model.js';
import { worldMatrixOf } from '../../components/pose.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Ray } from '../../engine/math/ray.js';

/** A mesh, and the entity whose space it is in. */
export interface PosedMesh {
  readonly space: Entity;
  /** Null if the ray, which is in that space, passes far from it. */
  near(ray: Required<Ray>): MeshData | null;
}

function posedPositions(deformation: Deformation, weights: readonly number[], joints: readonly mat4[]): Float32Array {
  const { base, fileVertices, influences, targets } = deformation;
  const positions = new Float32Array(base.positions.length);
  const [point, moved] = [vec3.create(), vec3.create()];
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const inFile = fileVertices?.[vertex] ?? vertex;
    const posed = positions.subarray(3 * vertex, 3 * vertex + 3);
    vec3.copy(point, base.positions.subarray(3 * vertex));
    for (const [index, { positions: offsets }] of targets.entries())
      if (offsets && weights[index]) vec3.scaleAndAdd(point, point, offsets.subarray(3 * inFile), weights[index]);
    let total = 0;
    for (const set of joints.length > 0 ? influences : []) {
      for (let at = JOINTS_PER_VERTEX * inFile; at < JOINTS_PER_VERTEX * (inFile + 1); at++) {
        if (!(set.weights[at] > 0)) continue;
        vec3.scaleAndAdd(posed, posed, vec3.transformMat4(moved, point, joints[set.joints[at]]), set.weights[at]);
        total += set.weights[at];
      }
    }
    if (total > 0) vec3.scale(posed, posed, 1 / total);
    else posed.set(point);
  }
  return positions;
}

function distanceFromRay({ origin, direction }: Required<Ray>, point: vec3): number {
  return vec3.length(vec3.cross([0, 0, 0], vec3.subtract([0, 0, 0], point, origin), direction));
}

/** Undefined for an entity that is not deformed. */
export function posedMeshOf(world: World, entity: Entity): PosedMesh | undefined {
  if (!world.has(entity, Deformable)) return undefined;
  const { part, root } = world.get(entity, Deformable);
  const deformation = part?.deformation;
  if (!(deformation && root && world.has(root, ModelRoot))) return undefined;
  const { skin, base } = deformation;
  const columns = world.columns(ModelRoot);
  const [model, nodes] = [columns.model[root.entity], columns.nodes[root.entity]];
  const near = (ray: Required<Ray>): MeshData | null => {
    const fromWorld = mat4.invert(new Float64Array(16), worldMatrixOf(world, root)) as mat4;
    const placed = (skin?.joints ?? []).map((node) =>
      nodes[node]?.alive
        ? mat4.multiply(new Float64Array(16), fromWorld, worldMatrixOf(world, nodes[node]))
        : mat4.create(),
    );
    // No vertex is further from its joints than the model is large.
    const reach = model ? vec3.distance(model.bounds.min, model.bounds.max) : Infinity;
    if (skin && placed.every((matrix) => distanceFromRay(ray, mat4.getTranslation([0, 0, 0], matrix)) > reach))
      return null;
    const joints = skin
      ? placed.map((matrix, at) => mat4.multiply(matrix, matrix, skin.inverseBinds.subarray(16 * at)))
      : [];
    const holder = nodes[deformation.node];
    const weights = holder && world.has(holder, MorphWeights) ? world.get(holder, MorphWeights).weights : [];
    return { ...base, positions: posedPositions(deformation, weights, joints) };
  };
  return { space: skin ? root.entity : entity, near };
}
