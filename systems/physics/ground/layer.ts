import type * as Rapier from '@dimforge/rapier3d-compat';
import type { Vec3 } from '../../../engine/math/types.js';
import { shareShape } from '../shared-shape.js';
import { groupsOf, type Part, type Space } from '../space.js';
import type { Batch } from './triangles.js';

interface Piece {
  readonly description: Rapier.ColliderDesc;
  readonly releaseShape: () => void;
  readonly colliders: Map<Space, Rapier.Collider>;
  /** Its vertices are relative to this point of the world. */
  readonly origin: Vec3;
  readonly triangles: number;
}

/** The bit of `Collider.layers` that the ground is on. */
export const GROUND_LAYER = 1;
const GROUND: Part = { entity: null, role: 'solid' };
const GROUND_GROUPS = groupsOf(GROUND_LAYER, 0xffff);
/** Triangles are handed to Rapier once there are this many. It indexes each lot in one go. */
const PIECE_TRIANGLES = 1024;
/** Looking at a triangle costs about this share of making it solid. */
const SEARCH_COST = 1 / 64;

/** The colliders for one kind of surface in one tile. They are built a piece at a time, and then replace the old. */
export class Layer {
  /** How often it has been finished. */
  builds = 0;
  triangles = 0;
  readonly #rapier: typeof Rapier;
  readonly #flags: Rapier.TriMeshFlags | undefined;
  readonly #spaces = new Set<Space>();
  #pieces: Piece[] = [];
  #job: Iterator<number> | undefined;

  constructor(rapier: typeof Rapier, flags?: Rapier.TriMeshFlags) {
    this.#rapier = rapier;
    this.#flags = flags;
  }

  get building(): boolean {
    return this.#job !== undefined;
  }

  start(batches: Iterable<Batch>): void {
    this.#job = this.#build(batches);
  }

  /** Builds until a budget of triangles is spent, and returns what is left of it. */
  work(budget: number): number {
    let left = budget;
    while (this.#job && left > 0) {
      const { done, value: cost } = this.#job.next();
      if (done) this.#job = undefined;
      else left -= cost;
    }
    return left;
  }

  enter(space: Space): void {
    this.#spaces.add(space);
    for (const piece of this.#pieces) put(piece, space);
  }

  leave(space: Space): void {
    this.#spaces.delete(space);
    for (const { colliders } of this.#pieces) {
      space.remove(colliders.get(space) as Rapier.Collider);
      colliders.delete(space);
    }
  }

  free(): void {
    this.#drop(this.#pieces.length);
  }

  *#build(batches: Iterable<Batch>): Generator<number> {
    const old = this.#pieces.length;
    let corners: number[] = [];
    for (const batch of batches) {
      if (corners.length >= 9 * PIECE_TRIANGLES) {
        yield this.#add(corners);
        corners = [];
      }
      for (const value of batch.corners) corners.push(value);
      yield batch.searched * SEARCH_COST;
    }
    const cost = this.#add(corners);
    this.#drop(old);
    this.builds++;
    this.#job = undefined;
    yield cost;
  }

  /** Returns how many triangles there were. */
  #add(corners: readonly number[]): number {
    const triangles = corners.length / 9;
    if (triangles === 0) return 0;
    const origin: Vec3 = [Math.round(corners[0]), Math.round(corners[1]), Math.round(corners[2])];
    const vertices = new Float32Array(corners.length);
    const indices = new Uint32Array(3 * triangles);
    for (let at = 0; at < vertices.length; at++) vertices[at] = corners[at] - origin[at % 3];
    for (let at = 0; at < indices.length; at++) indices[at] = at;
    const description = this.#rapier.ColliderDesc.trimesh(vertices, indices, this.#flags);
    description.setCollisionGroups(GROUND_GROUPS);
    const piece = { description, releaseShape: shareShape(description.shape), colliders: new Map(), origin, triangles };
    this.#pieces.push(piece);
    this.triangles += triangles;
    for (const space of this.#spaces) put(piece, space);
    return triangles;
  }

  #drop(count: number): void {
    for (const { colliders, releaseShape, triangles } of this.#pieces.splice(0, count)) {
      for (const [space, collider] of colliders) space.remove(collider);
      releaseShape();
      this.triangles -= triangles;
    }
  }
}

function put({ description, colliders, origin }: Piece, space: Space): void {
  description.translation = space.local(origin);
  colliders.set(space, space.add(description, GROUND));
}
