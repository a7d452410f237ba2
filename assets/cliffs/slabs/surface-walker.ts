import { vec3 } from 'gl-matrix';
import { NO_CHART } from '../patches/chart.js';
import type { Footing } from '../patches/footing.js';
import { NEXT_CORNER } from '../patches/ground.js';

/** Three numbers in Float64, since the world is too large for Float32. */
export type Point = [number, number, number];
export const newPoint = (): Point => [0, 0, 0];

const NO_FACE = -1;
/** A walk stops before ground that turns farther than this from the way that it is seen, as a cosine. */
const LEAST_FACING = 0.2;

/** For each corner of each triangle, the triangle across the edge that leaves it. */
function neighboursOf(indices: Uint32Array, vertexCount: number): Int32Array {
  const endOf = (corner: number) => indices[corner - (corner % 3) + NEXT_CORNER[corner % 3]];
  const firstFrom = new Int32Array(vertexCount).fill(NO_FACE);
  const nextFrom = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    nextFrom[corner] = firstFrom[indices[corner]];
    firstFrom[indices[corner]] = corner;
  }
  const neighbours = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    let back = firstFrom[endOf(corner)];
    while (back !== NO_FACE && endOf(back) !== indices[corner]) back = nextFrom[back];
    neighbours[corner] = back === NO_FACE ? NO_FACE : Math.floor(back / 3);
  }
  return neighbours;
}

/** Finds places on the ground, and says what is there. */
export class SurfaceWalker {
  readonly position = newPoint();
  readonly normal = newPoint();
  /** How far relief may stand out here, in metres. */
  depth = 0;
  /** 1 on a cliff, falling to 0 across its rim. */
  cliff = 0;
  readonly #footing: Footing;
  readonly #neighbours: Int32Array;
  readonly #maxSteps: number;
  readonly #weights = newPoint();
  readonly #corners = [newPoint(), newPoint(), newPoint()];
  readonly #area = newPoint();
  readonly #sum = newPoint();

  constructor(footing: Footing, maxSteps: number) {
    this.#footing = footing;
    this.#neighbours = neighboursOf(footing.indices, footing.chartOf.length);
    this.#maxSteps = maxSteps;
  }

  /** Moves to the point of a triangle that has these barycentric weights. */
  moveTo(face: number, weights: Point): void {
    const { indices, positions, normals, depths, chartOf } = this.#footing;
    vec3.zero(this.position);
    vec3.zero(this.normal);
    this.depth = 0;
    this.cliff = 0;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[3 * face + corner];
      const weight = weights[corner];
      for (let axis = 0; axis < 3; axis++) {
        this.position[axis] += weight * positions[3 * vertex + axis];
        this.normal[axis] += weight * normals[3 * vertex + axis];
      }
      this.depth += weight * depths[vertex];
      if (chartOf[vertex] !== NO_CHART) this.cliff += weight;
    }
    vec3.normalize(this.normal, this.normal);
  }

  /**
   * Walks from a triangle to the ground that lies under `target`, as seen along `-direction`. Where the ground ends or
   * turns away first, it stops on that edge.
   */
  dropOnto(start: number, target: Point, direction: Point): void {
    const weights = this.#weights;
    let face = start;
    if (!this.#weigh(face, target, direction)) weights.fill(1);
    for (let step = 0; step < this.#maxSteps; step++) {
      const farthest = weights.indexOf(Math.min(weights[0], weights[1], weights[2]));
      const next = this.#neighbours[3 * face + NEXT_CORNER[farthest]];
      if (weights[farthest] >= 0 || next === NO_FACE || !this.#weigh(next, target, direction)) break;
      face = next;
    }
    for (let corner = 0; corner < 3; corner++) weights[corner] = Math.max(0, weights[corner]);
    vec3.scale(weights, weights, 1 / (weights[0] + weights[1] + weights[2]));
    this.moveTo(face, weights);
  }

  /** Finds the target's weights in a triangle, not yet scaled to 1. If it faces away, the weights stay as they were. */
  #weigh(face: number, target: Point, direction: Point): boolean {
    const { indices, positions } = this.#footing;
    const corners = this.#corners;
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * indices[3 * face + corner];
      for (let axis = 0; axis < 3; axis++) corners[corner][axis] = positions[at + axis] - target[axis];
    }
    const first = vec3.dot(vec3.cross(this.#sum, corners[1], corners[2]), direction);
    const second = vec3.dot(vec3.cross(this.#area, corners[2], corners[0]), direction);
    vec3.add(this.#sum, this.#sum, this.#area);
    const third = vec3.dot(vec3.cross(this.#area, corners[0], corners[1]), direction);
    vec3.add(this.#sum, this.#sum, this.#area);
    if (!(first + second + third > LEAST_FACING * Math.sqrt(vec3.dot(this.#sum, this.#sum)))) return false;
    vec3.set(this.#weights, first, second, third);
    return true;
  }
}
