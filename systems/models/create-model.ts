import type { Clip } from '../../assets/formats/models/clip.js';
import { type Model, type ModelNode, NO_POSE, type Pose } from '../../assets/formats/models/model.js';
import { boundsOfNodes } from '../../assets/formats/models/placements.js';
import { isMaterial, isMesh } from '../../assets/geometry/checks.js';
import type { Material } from '../../assets/geometry/material.js';
import type { MeshData } from '../../assets/geometry/mesh.js';
import { Animator } from '../../components/animation.js';
import { Transform } from '../../components/transform.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';

/** A node as `createModel` takes it. Its pose is relative to its parent. */
export interface NodeOptions extends Partial<Pose> {
  readonly name: string;
  /** The name of an earlier node. */
  readonly parent?: string;
  /** Without one, the node is a pivot for others. */
  readonly geometry?: MeshData;
  readonly material?: Material;
}

const PLAIN: Material = {};

const NODES = is.list(
  is.object<NodeOptions>(
    { ...Transform.schema, name: is.string, parent: is.string, geometry: isMesh, material: isMaterial },
    { required: ['name'] },
  ),
);

/** Makes a model in code, to spawn, animate and save like one from a file. */
export function createModel(nodes: readonly NodeOptions[], clips: readonly Clip[] = []): Model {
  check('createModel(): nodes', nodes, NODES);
  check('createModel(): clips', clips, Animator.schema.clips);
  const indices = new Map<string | undefined, number>();
  const built = nodes.map((node, index): ModelNode => {
    const { name, parent, geometry, material = PLAIN } = node;
    const { position = NO_POSE.position, rotation = NO_POSE.rotation, scale = NO_POSE.scale } = node;
    if (indices.has(name)) {
      throw new ScarpError('bad-usage', `Node ${index} of a model needs a name of its own, not "${name}".`);
    }
    if (parent !== undefined && !indices.has(parent)) {
      throw new ScarpError('bad-usage', `The parent of node "${name}" must come before it, and "${parent}" does not.`);
    }
    indices.set(name, index);
    const parts = geometry ? [{ mesh: geometry, material }] : [];
    return { name, parent: indices.get(parent), position, rotation, scale, parts };
  });
  return { nodes: built, clips, bounds: boundsOfNodes(built), hasCamera: false, warnings: [] };
}
