import type { ModelNode } from '../../assets/formats/models/model.js';
import { MorphWeights } from '../../components/animation.js';
import { Mesh } from '../../components/mesh.js';
import { Deformable } from '../../components/model.js';
import { Saved } from '../../components/saved.js';
import { Parent, SceneGraph, Transform } from '../../components/transform.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import type { Extent } from './extent.js';
import type { Player } from './player.js';

/** The components that only draw a model. Any other, such as a collider, a light or a game's own, may read its pose. */
const DRAWING: readonly ComponentType[] = [Transform, Parent, Mesh, Deformable, MorphWeights, Saved];

/**
 * The entities below a model's root, if they are all as `spawnModel` made them. Then their pose matters only to
 * the picture, and stays within the extent.
 */
export function undisturbedMembers(world: World, player: Player, extent: Extent): Entity[] | undefined {
  const { root, model, nodes, rig } = player;
  const graph = world.resource(SceneGraph);
  const { position, scale } = world.columns(Transform);
  const parents = world.columns(Parent).entity;
  const members: Entity[] = [];
  for (let index = 0; index < model.nodes.length; index++) {
    const node = model.nodes[index];
    const handle = nodes[index];
    if (!handle?.alive) return undefined;
    const { entity } = handle;
    if (parents[entity] !== (node.parent === undefined ? world.handle(root) : nodes[node.parent])) return undefined;
    if (!(rig.moved[index].includes('position') || holds(position, entity, node.position))) return undefined;
    if (!(rig.moved[index].includes('scale') || holds(scale, entity, node.scale))) return undefined;
    if (!onlyDraws(world, entity, node, extent)) return undefined;
    members.push(entity);
    for (const child of graph.childrenOf(entity)) {
      if (nodes.includes(world.handle(child))) continue;
      if (!(isInPlace(world, child) && onlyDraws(world, child, node, extent))) return undefined;
      members.push(child);
    }
  }
  return members;
}

/** Whether an entity does nothing but draw a part of its node. */
function onlyDraws(world: World, entity: Entity, { parts }: ModelNode, { weight }: Extent): boolean {
  for (const component of world.componentsOf(entity)) {
    if (!DRAWING.includes(component)) return false;
    if (component === Mesh && !parts.some(({ mesh }) => mesh === world.columns(Mesh).geometry[entity])) return false;
    if (component !== MorphWeights) continue;
    if (world.columns(MorphWeights).weights[entity].some((one) => Math.abs(one) > weight)) return false;
  }
  return true;
}

function holds(column: Readonly<Float64Array>, entity: Entity, vector: readonly number[]): boolean {
  return (
    column[3 * entity] === vector[0] && column[3 * entity + 1] === vector[1] && column[3 * entity + 2] === vector[2]
  );
}

/** A node's further part is a mesh that lies at the node, with nothing below it. */
function isInPlace(world: World, part: Entity): boolean {
  const { position, scale } = world.columns(Transform);
  const isLeaf = world.has(part, Mesh) && world.resource(SceneGraph).childrenOf(part).length === 0;
  return isLeaf && holds(position, part, [0, 0, 0]) && holds(scale, part, [1, 1, 1]);
}
