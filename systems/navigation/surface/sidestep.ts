// An agent keeps its radius from a post, but less where another post or a wall is near. The discs that its centre stays
// out of thus touch neither each other nor a wall, so going round each in turn can never trap it.
import { clamp } from '../../../engine/math/scalar.js';
import type { NavMap } from '../map/nav-map.js';
import { POST, POST_SIGHT_METRES, type Posts } from './posts.js';

export const LONGEST_SIDESTEP_METRES = POST_SIGHT_METRES / 2;
/** An agent starts to turn this many of its moves before a post. */
const MOVES_AHEAD = 8;
const TOUCH_METRES = 1e-3;
const WALL_HALVINGS = 4;

/** A short move among the posts that are `near` its start. It takes fields, since arguments would be boxed. */
export class Sidestep {
  x = 0;
  z = 0;
  radius = 0;
  runX = 0;
  runZ = 0;
  /** Of the post that `#meets` has found: where it is from the start, and how far the agent's centre keeps from its own. */
  #postX = 0;
  #postZ = 0;
  #keep = 0;
  /** How many times the run it is looked for along. */
  #runs = 0;

  /** Turns the run along the edge of the first post in its way, and has it end outside all. */
  steer(posts: Posts, map: NavMap): void {
    const length = Math.sqrt(this.runX * this.runX + this.runZ * this.runZ);
    this.#runs = Math.min(MOVES_AHEAD, 1 + LONGEST_SIDESTEP_METRES / length);
    if (!this.#meets(posts, map)) return;
    const x = this.#postX;
    const z = this.#postZ;
    if (x * this.runX + z * this.runZ > 0) {
      const distance = Math.sqrt(x * x + z * z);
      const sine = Math.min(1, this.#keep / distance) * (x * this.runZ - z * this.runX < 0 ? -1 : 1);
      const cosine = Math.sqrt(1 - sine * sine);
      this.runX = ((x * cosine - z * sine) * length) / distance;
      this.runZ = ((z * cosine + x * sine) * length) / distance;
    }
    this.#runs = 1;
    if (!this.#meets(posts, map)) return;
    const awayZ = this.runZ - this.#postZ;
    const awayX = this.runX - this.#postX || (awayZ === 0 ? TOUCH_METRES : 0);
    const scale = Math.max(1, this.#keep / Math.sqrt(awayX * awayX + awayZ * awayZ));
    this.runX = this.#postX + awayX * scale;
    this.runZ = this.#postZ + awayZ * scale;
  }

  isClear(posts: Posts, map: NavMap): boolean {
    this.#runs = 1;
    return !this.#meets(posts, map);
  }

  #meets({ list, first, end, originX, originZ }: Posts, map: NavMap): boolean {
    const { runX, runZ, radius } = this;
    const squaredRun = runX * runX + runZ * runZ;
    let nearest = Infinity;
    for (let at = first; at < end; at += POST.size) {
      const x = originX + list[at + POST.x] - this.x;
      const z = originZ + list[at + POST.z] - this.z;
      const along = squaredRun > 0 ? clamp((x * runX + z * runZ) / squaredRun, 0, this.#runs) : 0;
      const squaredMiss = (x - along * runX) * (x - along * runX) + (z - along * runZ) * (z - along * runZ);
      const most = list[at + POST.radius] + Math.min(radius, list[at + POST.room]);
      if (squaredMiss >= most * most || x * x + z * z >= nearest) continue;
      const keep = keepBesideWalls(map, this.x + x, this.z + z, most, radius);
      if (Math.sqrt(squaredMiss) >= keep - TOUCH_METRES) continue;
      nearest = x * x + z * z;
      this.#postX = x;
      this.#postZ = z;
      this.#keep = keep;
    }
    return nearest < Infinity;
  }
}

/** How far from a point an agent can keep, up to `most`, and still pass between it and every wall. */
function keepBesideWalls(map: NavMap, x: number, z: number, most: number, radius: number): number {
  if (map.canSweep(x, z, x, z, most + radius)) return most;
  let keep = 0;
  for (let halving = 0, step = most / 2; halving < WALL_HALVINGS; halving++, step /= 2) {
    if (map.canSweep(x, z, x, z, keep + step + radius)) keep += step;
  }
  return keep;
}
