import { NavAgent } from '../../../components/navigation.js';
import { Transform } from '../../../components/transform.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region } from '../../../engine/math/types.js';
import { BODY } from '../crowd/bodies.js';
import { NOTICE_RADII } from '../crowd/neighbours.js';
import type { Batch } from './batch.js';
import { LONGEST_COAST_METRES } from './coasting.js';
import type { Strides } from './strides.js';
import { Vicinity } from './vicinity.js';
import { Views } from './views.js';

const LEAST_CELL_METRES = 4;

/** Picks out the agents of a large crowd that must not glide, and those round them. */
export class Attention {
  readonly #world: World;
  readonly #strides: Strides;
  readonly #views: Views | undefined;
  readonly #vicinity = new Vicinity();
  #largestRadius = 0;

  constructor(world: World, strides: Strides, lockstep: boolean) {
    this.#world = world;
    this.#strides = strides;
    // Cameras move between ticks, and differ from one player to the next.
    this.#views = lockstep ? undefined : new Views(world);
  }

  /** How far apart two agents may be and yet notice each other. */
  get reach(): number {
    return (2 + NOTICE_RADII) * this.#largestRadius;
  }

  measure(entities: Readonly<Uint32Array>): void {
    const { radius } = this.#world.columns(NavAgent);
    let largest = 0;
    for (let i = 0; i < entities.length; i++) if (radius[entities[i]] > largest) largest = radius[entities[i]];
    this.#largestRadius = largest;
  }

  /** Has this tick steer those that a camera sees from near, and those that are beside trouble or soon will be. */
  hold(entities: Readonly<Uint32Array>, trouble: readonly Region[]): void {
    const { position } = this.#world.columns(Transform);
    const strides = this.#strides;
    const views = this.#views;
    views?.update();
    if (views?.isEmpty === false) {
      for (let i = 0; i < entities.length; i++) if (views.has(position, 3 * entities[i])) strides.hold(entities[i]);
    }
    if (trouble.length === 0) return;
    const vicinity = this.#vicinity;
    const { ends } = strides;
    vicinity.clear(Math.max(LEAST_CELL_METRES, this.reach));
    for (const region of trouble) vicinity.mark(region, this.#largestRadius + LONGEST_COAST_METRES);
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i] | 0;
      if (vicinity.has(position, 3 * entity) || vicinity.has(ends, 3 * entity)) strides.hold(entity);
    }
  }

  /** The agents that may be near those of a batch. */
  around({ bodies, count }: Batch, entities: Readonly<Uint32Array>): Entity[] {
    const { position } = this.#world.columns(Transform);
    const { reach } = this;
    const vicinity = this.#vicinity;
    vicinity.clear(Math.max(LEAST_CELL_METRES, reach));
    for (let at = 0; at < count * BODY.size; at += BODY.size) {
      const x = bodies[at + BODY.x];
      const z = bodies[at + BODY.z];
      vicinity.mark({ minX: x, minZ: z, maxX: x, maxZ: z }, reach);
    }
    const found: Entity[] = [];
    for (let i = 0; i < entities.length; i++) if (vicinity.has(position, 3 * entities[i])) found.push(entities[i] | 0);
    return found;
  }
}
