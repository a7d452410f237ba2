import type { Entity } from '../../../engine/ecs/handle.js';
import type { FlowField } from '../flow/flow-field.js';
import type { PathStatus } from '../search/path-buffer.js';
import { BASE_FLOOR } from '../surface/floor.js';
import type { Route } from './route.js';
import type { Asker } from './search-queue.js';
import { TripNumbers } from './trip-numbers.js';

/** What the plugin keeps for one agent. A new agent with a recycled entity gets a new one. */
export class Trip extends TripNumbers implements Asker {
  // What each steering reads comes first, so that it shares a line of the cache.
  readonly entity: Entity;
  route: Route | undefined;
  /** The route that its latest body was made for. */
  steeredRoute: Route | undefined;
  /** The floor that it is on, at the end of its stride. */
  floor = BASE_FLOOR;
  /** How often it has been steered. */
  steerings = 0;
  /** Whether it stands on an open cell. */
  grounded = false;
  /** What else moves it. */
  carrier: 'parent' | 'controller' | undefined;
  /** It walks on its parent, and not on the surface. */
  isOnDeck = false;
  touchedWall = false;
  squeezing = false;
  /** It has met the crowd at its goal while still behind a wall or a door, and is pushing its way in. */
  entering = false;
  /** The target has moved a little since it was searched for, and the route does not yet lead there. */
  drifted = false;
  /** Why it has no way for now, while it waits for one. */
  blocked: PathStatus | undefined;
  /** It stands before whatever has cut its route. */
  halted = false;
  search: Asker['search'];
  /** Before it comes to a search: it has just asked, or waits for a field. */
  request: 'new' | FlowField | undefined;
  priority = 0;
  /** No field has been made for it yet, one has, or it is to have a search of its own. */
  sharing: 'untried' | 'tried' | 'alone' = 'untried';
  /** Whether there has been a way to this target. */
  hadWay = false;
  /** Ticks for which it has stood while blocked. */
  waitedTicks = 0;
  /** The version of the surface that its last answer saw, and the tick on which that came. */
  answerVersion = -1;
  answerTick = 0;
  /** Routes that it has lost since it last passed a corner. */
  timesLost = 0;
  /** The target as last seen, and as last searched for. NaN is none. */
  targetX = Number.NaN;
  targetY = Number.NaN;
  targetZ = Number.NaN;
  askedX = Number.NaN;
  askedY = Number.NaN;
  askedZ = Number.NaN;

  constructor(entity: Entity, pages: (Float64Array | undefined)[]) {
    super(entity, pages);
    this.entity = entity;
  }

  /** Whether it waits for an answer. */
  get isAsking(): boolean {
    return this.search !== undefined || this.request !== undefined;
  }
}
