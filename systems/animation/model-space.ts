// A model's nodes, apart from any entities.
import { mat4 } from 'gl-matrix';
import type { Model } from '../../assets/formats/models/model.js';
import { suggest } from '../../engine/check/spelling.js';
import { ScarpError } from '../../engine/errors.js';
import type { Rig } from './rig.js';

/** Of a bone and a mesh that share a name, it gives the bone. */
export function nodeNamed({ nodes }: Model, name: string): number {
  const bone = nodes.findIndex((node) => node.name === name && node.parts.length === 0);
  const index = bone >= 0 ? bone : nodes.findIndex((node) => node.name === name);
  if (index >= 0) return index;
  const names = nodes.map((node) => node.name);
  throw new ScarpError('bad-usage', `The model has no node "${name}". ${suggest(name, names)}`);
}

/** Whether a node is one of some others, or hangs from one. */
export function isBelow(model: Model, node: number | undefined, tops: readonly number[]): boolean {
  return node !== undefined && (tops.includes(node) || isBelow(model, model.nodes[node].parent, tops));
}

/** Where a node is in a pose, from the model's root. */
export function modelMatrixOf(model: Model, rig: Rig, pose: Float64Array, node: number | undefined): mat4 {
  const matrix = mat4.identity(new Float64Array(16));
  if (node === undefined) return matrix;
  const [position, rotation, scale] = (['position', 'rotation', 'scale'] as const).map((property) => {
    const channel = rig.channels.find((one) => one.node === node && one.property === property);
    return channel ? pose.subarray(channel.start, channel.start + channel.width) : model.nodes[node][property];
  });
  mat4.fromRotationTranslationScale(matrix, rotation, position, scale);
  return mat4.multiply(matrix, modelMatrixOf(model, rig, pose, model.nodes[node].parent), matrix);
}
