import { grownBy } from '../../../assets/terrain/regions.js';
import type { GroundQueries } from '../../../components/ground.js';
import type { Region } from '../../../engine/math/types.js';
import type { Trips } from './agent-trips.js';
import { type MapFocus, pointAt } from './map-focus.js';

/** In the terrain's cells: how much ground round a point must be known. It takes in the square that is drawn with it. */
export const EARLY_SQUARE_CELLS = 64;
const MARGIN_CELLS = 2 * EARLY_SQUARE_CELLS;

/** A large live world is walked while its obstructions are still being found. This has those found first that are needed. */
export class EarlyGround {
  readonly #ground: GroundQueries;
  /** What queries have waited for. */
  #awaited: Region[] = [];
  #holdsAgents = false;

  constructor(ground: GroundQueries) {
    this.#ground = ground;
  }

  /** Whether neither an agent nor a query waits. */
  get ready(): boolean {
    this.#awaited = this.#awaited.filter((region) => !this.#covers(region));
    return !this.#ground.survey || (this.#holdsAgents && this.#awaited.length === 0);
  }

  /** For a query. */
  covers(region: Region): boolean {
    if (this.#covers(region)) return true;
    this.#awaited = [...this.#awaited.slice(-15), region];
    return false;
  }

  /** Returns whether the ground round every agent is known or, if there are none, that round the player. */
  update(trips: Trips, focus: MapFocus): boolean {
    const { survey, grid } = this.#ground;
    if (!survey || !grid) return true;
    const side = EARLY_SQUARE_CELLS * Math.max(...grid.cellSize);
    const [starts, goals] = [new Map<number, Region>(), new Map<number, Region>()];
    const keyOf = (x: number, z: number): number => Math.floor(z / side) * 2 ** 16 + Math.floor(x / side);
    trips((x, z, goalX, goalZ) => {
      if (!starts.has(keyOf(x, z))) starts.set(keyOf(x, z), pointAt(x, z));
      if (!goals.has(keyOf(goalX, goalZ))) goals.set(keyOf(goalX, goalZ), pointAt(goalX, goalZ));
    });
    const needed = starts.size > 0 ? [...starts.values()] : focus.regions;
    this.#holdsAgents = needed.filter((region) => !this.#covers(region)).length === 0;
    for (const region of goals.values()) this.#covers(region);
    return this.#holdsAgents;
  }

  #covers(region: Region): boolean {
    const { survey, grid } = this.#ground;
    return !survey || !grid || survey.covers(grownBy(region, (MARGIN_CELLS + 4) * Math.max(...grid.cellSize)), true);
  }
}
