import { vec3 } from 'gl-matrix';
import type { Model, ModelNode, ModelPart } from '../../assets/formats/models/model.js';
import { boxOfPositions } from '../../assets/geometry/bounds.js';
import { reachOf } from './reach.js';
import type { BoundTrack, Rig } from './rig.js';

/** A cubic leaves the range of its two keys by at most this share of its steeper slope times its seconds. */
const HERMITE_OVERSHOOT = 1 / 4;

/** What holds in every pose that a rig's clips, and any blend of them, can give a model. */
export interface Extent {
  /** Of a sphere about the root, in the root's space, that holds every vertex. */
  readonly radius: number;
  /** The greatest size of a morph weight that the radius allows for. */
  readonly weight: number;
}

/** The most that a node's origin is from the root's, and the most that it magnifies anything. */
interface NodeLimit {
  readonly distance: number;
  readonly stretch: number;
}

const ROOT_LIMIT: NodeLimit = { distance: 0, stretch: 1 };
const extents = new WeakMap<Rig, Extent>();

export function extentOf(model: Model, rig: Rig): Extent {
  const extent = extents.get(rig) ?? measure(model, rig);
  extents.set(rig, extent);
  return extent;
}

/** Takes every bone to be pulled straight, so that rotations need not be looked at. */
function measure({ nodes }: Model, rig: Rig): Extent {
  const sizes = nodes.map(({ position, scale, weights = [] }) => ({
    position: Array.from(position, Math.abs),
    scale: Array.from(scale, Math.abs),
    weights: weights.map(Math.abs),
  }));
  for (const track of rig.tracks) if (track.property !== 'rotation') widen(sizes[track.node][track.property], track);
  const weight = sizes.flatMap(({ weights }) => weights).reduce((most, one) => Math.max(most, one), 1);

  const limits: NodeLimit[] = [];
  for (const [index, { parent }] of nodes.entries()) {
    const { distance, stretch } = parent === undefined ? ROOT_LIMIT : limits[parent];
    const { position, scale } = sizes[index];
    limits.push({ distance: distance + stretch * Math.hypot(...position), stretch: stretch * Math.max(...scale) });
  }
  const radiusOfNode = ({ parts, instances }: ModelNode): number =>
    instances ? Infinity : Math.max(0, ...parts.map((part) => radiusOfPart(part, limits, weight)));
  const radii = nodes.map((node, at) => (node.parts.length > 0 ? carried(limits[at], radiusOfNode(node)) : 0));
  return { radius: radii.reduce((most, one) => Math.max(most, one), 0), weight };
}

const carried = ({ distance, stretch }: NodeLimit, radius: number): number => distance + stretch * radius;

/** Raises each of `sizes` to the greatest size that the track gives that number. */
function widen(sizes: number[], { interpolation, times, values, width }: BoundTrack): void {
  const cubic = interpolation === 'cubic';
  for (let key = 0; key < times.length; key++) {
    const next = Math.min(key + 1, times.length - 1);
    for (let part = 0; part < width; part++) {
      const size = (row: number): number => Math.abs(values[row * width + part]);
      const slope = cubic ? Math.max(size(3 * key + 2), size(3 * next)) : 0;
      const value = cubic ? Math.max(size(3 * key + 1), size(3 * next + 1)) : size(key);
      sizes[part] = Math.max(sizes[part], value + HERMITE_OVERSHOOT * slope * (times[next] - times[key]));
    }
  }
}

/** About the origin of the part's node. */
function radiusOfPart({ mesh, deformation }: ModelPart, limits: readonly NodeLimit[], weight: number): number {
  if (!deformation) {
    const { min, max } = boxOfPositions(mesh.positions);
    return Math.hypot(...max.map((high, axis) => Math.max(high, -min[axis], 0)));
  }
  const { skin } = deformation;
  let radius = 0;
  for (const { joint, corner } of reachOf(deformation).corners(weight)) {
    const isBound = skin && joint !== undefined;
    const point = isBound ? vec3.transformMat4([0, 0, 0], corner, skin.inverseBinds.subarray(16 * joint)) : corner;
    radius = Math.max(radius, carried(isBound ? limits[skin.joints[joint]] : ROOT_LIMIT, vec3.length(point)));
  }
  return radius;
}
