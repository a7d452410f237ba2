import { holds } from '../../../assets/terrain/regions.js';
import { NavAgent } from '../../../components/navigation.js';
import { Parent, Transform } from '../../../components/transform.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { without } from '../../../engine/ecs/query.js';
import type { World } from '../../../engine/ecs/world.js';
import { goalKeyAt } from '../planning/goals.js';
import { isSmall, type Solid } from './solid.js';

/** An agent's own collider is centred this near to it, starts no higher above its feet, and rises at least this far. */
const OFF_CENTRE_METRES = 0.25;
const HIGHEST_START_METRES = 1;
const LOWEST_RISE_METRES = 0.45;
/** Feet may be this far above and below a floor. */
const ABOVE_METRES = 0.3;
const BELOW_METRES = 0.05;

/** Where agents are in relation to solids, at one moment. */
export class Occupants {
  readonly #world: World;
  #byMetre: Map<number, Entity[]> | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  /** Whether a solid is like the body of an agent that is in it. */
  isBody(solid: Solid): boolean {
    if (!isSmall(solid)) return false;
    const { position } = this.#world.columns(Transform);
    const { region, bottom, top } = solid;
    const [x, z] = [(region.minX + region.maxX) / 2, (region.minZ + region.maxZ) / 2];
    this.#byMetre ??= this.#sort();
    const sides = [-OFF_CENTRE_METRES, OFF_CENTRE_METRES];
    const near = sides.flatMap((dx) => sides.flatMap((dz) => this.#byMetre?.get(goalKeyAt(x + dx, z + dz)) ?? []));
    return near.some((agent) => {
      const offset = Math.max(Math.abs(position[3 * agent] - x), Math.abs(position[3 * agent + 2] - z));
      const y = position[3 * agent + 1];
      return offset <= OFF_CENTRE_METRES && bottom <= y + HIGHEST_START_METRES && top >= y + LOWEST_RISE_METRES;
    });
  }

  isStoodOn({ region, bottom, top }: Solid): boolean {
    const { position } = this.#world.columns(Transform);
    const lowest = Math.min(top - BELOW_METRES, bottom + BELOW_METRES);
    return this.#agents.some((agent) => {
      const y = position[3 * agent + 1];
      return y >= lowest && y <= top + ABOVE_METRES && holds(region, position[3 * agent], position[3 * agent + 2]);
    });
  }

  #sort(): Map<number, Entity[]> {
    const { position } = this.#world.columns(Transform);
    const byMetre = new Map<number, Entity[]>();
    for (const agent of this.#agents) {
      const key = goalKeyAt(position[3 * agent], position[3 * agent + 2]);
      if (!byMetre.get(key)?.push(agent)) byMetre.set(key, [agent]);
    }
    return byMetre;
  }

  get #agents(): Readonly<Uint32Array> {
    return this.#world.query(NavAgent, without(Parent));
  }
}
