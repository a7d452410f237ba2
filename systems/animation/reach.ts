import { type Deformation, JOINTS_PER_VERTEX } from '../../assets/formats/models/deformation.js';
import { boundsOfPoints } from '../../assets/formats/models/placements.js';
import type { Vec3 } from '../../engine/math/types.js';
import { JOINT_FLOATS, STILL_JOINT } from './pose-table.js';

/** Stands for the vertices that follow no joint. */
const NO_JOINT = -1;

const padding = new Float64Array(3);

/** Where a pose's numbers start in the table. */
export interface PoseStarts {
  readonly joints: number;
  readonly weights: number;
}

/**
 * Bounds a mesh in any pose, without its vertices. Each joint has a box round those that follow it. A vertex is a mean
 * of the places that its joints give it, so it stays within the box round all of their boxes.
 */
export class Reach {
  readonly #joints: Int32Array;
  /** For each of those joints: the centre, then half the size. */
  readonly #boxes: Float64Array;
  /** For each target: the farthest that it moves any vertex along x, y and z. */
  readonly #morphs: Float64Array;

  constructor(deformation: Deformation) {
    const followers = followersOf(deformation);
    this.#joints = new Int32Array(followers.keys());
    const boxes = [...followers.values()]
      .map(boundsOfPoints)
      .flatMap(({ min, max }) => [
        ...max.map((high, axis) => (high + min[axis]) / 2),
        ...max.map((high, axis) => (high - min[axis]) / 2),
      ]);
    this.#boxes = new Float64Array(boxes);
    const offsets = deformation.targets.map(({ positions = [] }) => boundsOfPoints(positions));
    this.#morphs = new Float64Array(
      offsets.flatMap(({ min, max }) => max.map((high, axis) => Math.max(high, -min[axis]))),
    );
  }

  /** The corners of each joint's box, while no morph target's weight is greater than `weight`. */
  *corners(weight: number): Generator<{ joint: number | undefined; corner: Vec3 }> {
    const grown = [0, 0, 0];
    for (const [at, offset] of this.#morphs.entries()) grown[at % 3] += weight * offset;
    for (const [index, joint] of this.#joints.entries()) {
      const box = this.#boxes.subarray(6 * index);
      for (let signs = 0; signs < 8; signs++) {
        const along = (axis: number): number =>
          box[axis] + ((signs >> axis) & 1 ? 1 : -1) * (box[axis + 3] + grown[axis]);
        yield { joint: joint === NO_JOINT ? undefined : joint, corner: [along(0), along(1), along(2)] };
      }
    }
  }

  /** Fills `box` with a centre, and then half a size. */
  measure(poses: Float32Array, starts: PoseStarts, box: Float64Array): void {
    const joints = this.#joints;
    const boxes = this.#boxes;
    const morphs = this.#morphs;
    padding.fill(0);
    for (let at = 0; at < morphs.length; at++) {
      padding[at % 3] += Math.abs(poses[starts.weights + ((at / 3) | 0)]) * morphs[at];
    }
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let index = 0; index < joints.length; index++) {
        const row =
          (joints[index] === NO_JOINT ? STILL_JOINT : starts.joints + JOINT_FLOATS * joints[index]) + 4 * axis;
        let centre = poses[row + 3];
        let half = 0;
        for (let part = 0; part < 3; part++) {
          centre += poses[row + part] * boxes[6 * index + part];
          half += Math.abs(poses[row + part]) * (boxes[6 * index + 3 + part] + padding[part]);
        }
        if (centre - half < low) low = centre - half;
        if (centre + half > high) high = centre + half;
      }
      box[axis] = (low + high) / 2;
      box[axis + 3] = (high - low) / 2;
    }
  }
}

const reaches = new WeakMap<Deformation, Reach>();

export function reachOf(deformation: Deformation): Reach {
  const reach = reaches.get(deformation) ?? new Reach(deformation);
  reaches.set(deformation, reach);
  return reach;
}

/** The positions of the vertices that follow each joint. */
function followersOf({ base: { positions }, fileVertices, influences }: Deformation): Map<number, number[]> {
  const followers = new Map<number, number[]>();
  const add = (joint: number, vertex: number): void => {
    if (!followers.has(joint)) followers.set(joint, []);
    followers.get(joint)?.push(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
  };
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const first = JOINTS_PER_VERTEX * (fileVertices?.[vertex] ?? vertex);
    let follows = false;
    for (const { joints, weights } of influences) {
      for (let at = first; at < first + JOINTS_PER_VERTEX; at++) {
        if (weights[at] === 0) continue;
        add(joints[at], vertex);
        follows = true;
      }
    }
    if (!follows) add(NO_JOINT, vertex);
  }
  return followers;
}
