// Lights foliage as a mass. Each vertex learns how much of the sky it sees through the crown, and from which way.
import { clamp, mix } from '../../engine/math/scalar.js';
import { boxOfPositions } from '../geometry/bounds.js';
import { cross, GOLDEN_ANGLE, heading, type PlantMesh, plus } from './plant-mesh.js';

const NODES = 12;
const DIRECTIONS = Array.from({ length: 20 }, (_, ray) =>
  heading(GOLDEN_ANGLE * ray, Math.asin(mix(-0.55, 1, (ray + 0.5) / 20))),
);
/** The share of a card that stops light, averaged over the ways that it may be seen from. */
const OPACITY = 0.16;
/** What the darkest place keeps, for the light that leaves pass and bounce. */
const LEAST_SKY = 0.3;
/** The share of a leaf's normal that points to the open sky, in place of its own. */
const ROUNDING = 0.72;

export class CrownLight {
  readonly #low: number[];
  readonly #cell: number[];
  /** For each node: the mean of the open directions, and the share that is open. */
  readonly #sky = new Float32Array(4 * NODES ** 3);

  /** `isLeaf` is asked about a tile. */
  constructor(mesh: PlantMesh, isLeaf: (tile: number) => boolean) {
    const { min, max } = boxOfPositions(mesh.positions);
    this.#low = [...min];
    this.#cell = [0, 1, 2].map((axis) => Math.max(max[axis] - min[axis], 1e-3) / (NODES - 1));
    const density = this.#densityOf(mesh, isLeaf);
    const stride = Math.min(...this.#cell) * 1.5;
    for (const direction of DIRECTIONS) {
      const step = direction.map((part, axis) => (part * stride) / this.#cell[axis]);
      for (let node = 0; node < NODES ** 3; node++) {
        const open = Math.exp(-OPACITY * stride * sumAlong(density, node, step)) / DIRECTIONS.length;
        for (let axis = 0; axis < 3; axis++) this.#sky[4 * node + axis] += open * direction[axis];
        this.#sky[4 * node + 3] += open;
      }
    }
  }

  /** Changes a mesh in place. */
  apply({ positions, normals, uvs2 }: PlantMesh, isLeaf: (tile: number) => boolean): void {
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      const sky = [0, 0, 0, 0];
      this.#forCorners(positions.subarray(3 * vertex), (node, weight) => {
        for (let part = 0; part < 4; part++) sky[part] += weight * this.#sky[4 * node + part];
      });
      uvs2[2 * vertex + 1] = mix(LEAST_SKY, 1, clamp(1.15 * sky[3], 0, 1));
      if (!isLeaf(uvs2[2 * vertex])) continue;
      const length = Math.hypot(sky[0], sky[1], sky[2]) || 1;
      const rounded = [0, 1, 2].map((axis) => mix(normals[3 * vertex + axis], sky[axis] / length, ROUNDING));
      normals.set(
        rounded.map((part) => part / Math.hypot(...rounded)),
        3 * vertex,
      );
    }
  }

  /** The area of leaves in each unit of volume. */
  #densityOf({ positions, indices, uvs2 }: PlantMesh, isLeaf: (tile: number) => boolean): Float32Array {
    const density = new Float32Array(NODES ** 3);
    const volume = this.#cell[0] * this.#cell[1] * this.#cell[2];
    for (let at = 0; at < indices.length; at += 3) {
      if (!isLeaf(uvs2[2 * indices[at]])) continue;
      const [a, b, c] = [0, 1, 2].map((corner) =>
        positions.subarray(3 * indices[at + corner], 3 * indices[at + corner] + 3),
      );
      const area = Math.hypot(...cross(plus(b, a, -1), plus(c, a, -1))) / 2;
      this.#forCorners(
        plus(plus(a, b), c).map((sum) => sum / 3),
        (node, weight) => {
          density[node] += (weight * area) / volume;
        },
      );
    }
    return density;
  }

  #forCorners(point: ArrayLike<number>, visit: (node: number, weight: number) => void): void {
    const place = this.#low.map((low, axis) => clamp((point[axis] - low) / this.#cell[axis], 0, NODES - 1.001));
    for (let corner = 0; corner < 8; corner++) {
      let [node, weight] = [0, 1];
      for (let axis = 0; axis < 3; axis++) {
        const isFar = (corner >> axis) & 1;
        node += (Math.floor(place[axis]) + isFar) * NODES ** axis;
        weight *= isFar ? place[axis] % 1 : 1 - (place[axis] % 1);
      }
      visit(node, weight);
    }
  }
}

function sumAlong(density: Float32Array, node: number, step: readonly number[]): number {
  const column = node % NODES;
  const level = Math.floor(node / NODES) % NODES;
  const row = Math.floor(node / NODES / NODES);
  let sum = 0;
  for (let steps = 1; ; steps++) {
    const x = Math.round(column + steps * step[0]);
    const y = Math.round(level + steps * step[1]);
    const z = Math.round(row + steps * step[2]);
    if (Math.min(x, y, z) < 0 || Math.max(x, y, z) >= NODES) return sum;
    sum += density[x + NODES * (y + NODES * z)];
  }
}
