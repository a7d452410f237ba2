import type { Entity } from '../../../engine/ecs/handle.js';
import type { Route } from './route.js';
import type { Asker } from './search-queue.js';

/** What the plugin keeps for one agent. A new agent with a recycled entity gets a new one. */
export class Trip implements Asker {
  readonly entity: Entity;
  priority = 0;
  search: Asker['search'];
  route: Route | undefined;
  /** The target as last seen, and as last searched for. NaN is none. */
  targetX = Number.NaN;
  targetZ = Number.NaN;
  askedX = Number.NaN;
  askedZ = Number.NaN;
  /** The target has moved a little since it was searched for, and the route does not yet lead there. */
  drifted = false;
  /** The place that the route ends at, to the metre: agents with the same one share a goal. */
  goalKey = Number.NaN;
  /** The squared radius that it adds to the crowd at that goal, once it has arrived. */
  gatheredArea = 0;
  /** Where the last tick left the agent, if that was on open ground. */
  lastX = Number.NaN;
  lastZ = Number.NaN;
  touchedWall = false;
  /** The least that has been left of the route, and the seconds since that last fell. */
  leastToGo = Infinity;
  stalledSeconds = 0;
  /** Routes that it has lost since it last passed a corner. */
  timesLost = 0;
  /** Seconds of being held up, which fade slowly. It makes an agent push, and at last squeeze past. */
  impatience = 0;
  squeezing = false;

  constructor(entity: Entity) {
    this.entity = entity;
  }
}
