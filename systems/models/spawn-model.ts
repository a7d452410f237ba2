import {
  type Model,
  type ModelLight,
  type ModelNode,
  type ModelPart,
  NO_POSE,
  type Pose,
} from '../../assets/formats/models/model.js';
import type { InstanceShape } from '../../assets/geometry/instances.js';
import type { MeshData } from '../../assets/geometry/mesh.js';
import { MorphWeights } from '../../components/animation.js';
import { Camera } from '../../components/camera.js';
import { DirectionalLight, PointLight, SpotLight } from '../../components/lights.js';
import { InstancedMesh, Mesh } from '../../components/mesh.js';
import { Deformable, ModelRoot } from '../../components/model.js';
import { ReflectionProbeVolume } from '../../components/probe.js';
import { Parent, Transform } from '../../components/transform.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { ComponentInit } from '../../engine/ecs/component.js';
import type { Entity, EntityHandle, EntityRef } from '../../engine/ecs/handle.js';
import { Still } from '../../engine/ecs/still.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';

/** Where a copy of a model stands. */
export interface SpawnModelOptions extends Partial<Pose> {
  readonly parent?: EntityRef;
  /** Whether the file's first camera is active. Its others never are. Default: true. */
  readonly camera?: boolean;
  /** Whether all its entities are `Still`, as for a prop that plays no clip. Default: false. */
  readonly still?: boolean;
}

/** The renderer draws batches together when they hold the same array of shapes. */
const shapesOfMesh = new WeakMap<MeshData, readonly InstanceShape[]>();

const OPTIONS = is.object<SpawnModelOptions>({
  ...Transform.schema,
  parent: Parent.schema.entity,
  camera: is.boolean,
  still: is.boolean,
});

/**
 * Spawns a model under one new entity, and returns that: move it to move the model, and despawn it to remove it all.
 * Copies share the model's meshes and materials, so they are uploaded once and drawn instanced.
 */
export function spawnModel(world: World, model: Model, options: SpawnModelOptions = {}): Entity {
  if (!model?.nodes) throw new ScarpError('bad-usage', 'spawnModel needs a model: await loadModel(...) first.');
  check('spawnModel()', options, OPTIONS);
  const { position, rotation, scale, parent, camera = true, still } = options;
  const tags = still ? [Still()] : [];
  const spawnChild = (under: EntityRef, { position, rotation, scale }: Pose): Entity =>
    world.spawn(Transform({ position, rotation, scale }), Parent({ entity: under }), ...tags);
  const root = world.spawn(
    Transform({ position, rotation, scale }),
    ...(parent === undefined ? [] : [Parent({ entity: parent })]),
    ...tags,
  );
  const nodes: EntityHandle[] = [];
  const laterParts: EntityHandle[] = [];
  for (const [index, node] of model.nodes.entries()) {
    const [firstPart, ...otherParts] = node.parts.map((part) => drawn(part, root, node));
    const components = attachments(node, camera && index === model.cameraNode).concat(firstPart ?? []);
    // A prop of one plain node costs one entity, and no work in the hierarchy.
    const isRoot = model.nodes.length === 1 && !isPosed(node) && model.clips.length === 0;
    const entity = isRoot ? root : spawnChild(node.parent === undefined ? root : nodes[node.parent], node);
    world.add(entity, ...components);
    for (const part of otherParts) {
      const child = world.handle(spawnChild(entity, NO_POSE));
      world.add(child, ...part);
      laterParts.push(child);
    }
    nodes.push(world.handle(entity));
  }
  world.add(root, ModelRoot({ model, nodes, laterParts: laterParts.length > 0 ? laterParts : undefined }));
  return root;
}

/** The entity of the first node of that name, in a model that `spawnModel` returned. */
export function findModelNode(world: World, root: EntityRef, name: string): EntityHandle | undefined {
  const { model, nodes } = world.get(root, ModelRoot);
  return nodes[model?.nodes.findIndex((node) => node.name === name) ?? -1];
}

function isPosed(pose: Pose): boolean {
  const fields = ['position', 'rotation', 'scale'] as const;
  return fields.some((field) => pose[field].some((value, at) => value !== NO_POSE[field][at]));
}

function drawn(part: ModelPart, root: Entity, { instances, visibility }: ModelNode): ComponentInit[] {
  const visible = !visibility?.includes(false);
  const { mesh, material, deformation } = part;
  if (!instances)
    return [Mesh({ geometry: mesh, material, visible }), ...(deformation ? [Deformable({ part, root })] : [])];
  const shapes = shapesOfMesh.get(mesh) ?? [{ levels: [{ mesh, error: 0 }] }];
  shapesOfMesh.set(mesh, shapes);
  return [InstancedMesh({ shapes, instances, material, visible })];
}

function attachments({ camera, light, probe, weights, visibility }: ModelNode, cameraActive: boolean): ComponentInit[] {
  return [
    camera && Camera({ ...camera, active: cameraActive }),
    light && toLight(visibility?.includes(false) ? { ...light, intensity: 0 } : light),
    probe && ReflectionProbeVolume(probe),
    weights && MorphWeights({ weights: [...weights] }),
  ].filter((component) => component !== undefined);
}

function toLight({ kind, color, intensity, range, innerAngle, outerAngle }: ModelLight): ComponentInit {
  if (kind === 'directional') return DirectionalLight({ color, intensity });
  if (kind === 'point') return PointLight({ color, intensity, range });
  return SpotLight({ color, intensity, range, innerAngle, outerAngle });
}
