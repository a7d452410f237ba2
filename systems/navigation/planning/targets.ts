import { NavAgent } from '../../../components/navigation.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';

/** Finds the agents whose orders have changed. It runs for all on every tick, so it reads nothing but columns. */
export class Targets {
  readonly #agents: Store<typeof NavAgent.schema>;
  /** By entity: its target as last seen. */
  #seen = new Float64Array(0);

  constructor(world: World) {
    this.#agents = world.store(NavAgent);
  }

  /** Makes an agent count as changed. */
  forget(entity: Entity): void {
    this.#seen = withRoom(this.#seen, 3 * entity + 3);
    this.#seen[3 * entity] = Infinity;
  }

  /** Calls `visit` for each agent that has another target, or a status that asks for a fresh start. */
  forEachChanged(entities: Readonly<Uint32Array>, visit: (entity: Entity) => void): void {
    const { target, status } = this.#agents;
    const seen = this.#seen;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i] | 0;
      const at = 3 * entity;
      const x = target[at];
      if (x === seen[at] && target[at + 1] === seen[at + 1] && target[at + 2] === seen[at + 2]) {
        if (status[entity] !== 'idle') continue;
      } else if (Number.isNaN(x) && Number.isNaN(seen[at]) && status[entity] === 'idle') continue;
      visit(entity);
      seen[at] = x;
      seen[at + 1] = target[at + 1];
      seen[at + 2] = target[at + 2];
    }
  }
}
