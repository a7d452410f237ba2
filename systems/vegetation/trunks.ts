// The ground's obstructions have one flag for each sample, which on most maps is far wider than a trunk. There, the
// trunks near agents are obstacles, at the navigation grid's own resolution.
import { MOST_OBSTRUCTED_CELL_METRES } from '../../assets/plants/forest.js';
import { Ground, GroundPart } from '../../components/ground.js';
import { NavAgent, Navigation, NavObstacle } from '../../components/navigation.js';
import { Transform } from '../../components/transform.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { Still } from '../../engine/ecs/still.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region } from '../../engine/math/types.js';
import { Tiles } from './tiles.js';
import type { TreeQueries } from './trees.js';

const TILE_METRES = 48;
const TILES_PER_FRAME = 2;
/** With wider cells than this, trunks would close every way through a wood. */
const MOST_NAVIGATION_CELL_METRES = 2.6;
/** Agents are looked for this often. None walks out of its tiles meanwhile. */
const FRAMES_BETWEEN_LOOKS = 20;

export class Trunks {
  readonly tiles: Tiles;
  readonly #world: World;
  readonly #trees: TreeQueries;
  #frames = 0;
  #agents = 0;

  constructor(world: World, trees: TreeQueries) {
    this.#world = world;
    this.#trees = trees;
    this.tiles = new Tiles(world, TILE_METRES);
  }

  /** Returns whether more tiles wait. */
  update(): boolean {
    const world = this.#world;
    const ground = world.resource(Ground);
    const { grid, extent } = ground;
    if (!grid || !extent || !world.hasResource(Navigation)) return false;
    const agents = world.query(NavAgent, Transform);
    const fits = world.resource(Navigation).cellSize <= MOST_NAVIGATION_CELL_METRES;
    const count = fits && Math.max(...grid.cellSize) > MOST_OBSTRUCTED_CELL_METRES ? agents.length : 0;
    if (count !== this.#agents || this.#frames++ % FRAMES_BETWEEN_LOOKS === 0) {
      const { position } = world.columns(Transform);
      for (let at = 0; at < count; at++)
        this.tiles.want(position[3 * agents[at]], position[3 * agents[at] + 2], TILE_METRES / 2, extent);
      this.tiles.sweep();
    }
    this.#agents = count;
    return this.tiles.fill(TILES_PER_FRAME, (region) => (ground.isLoaded(region) ? this.#spawn(region) : null));
  }

  #spawn(region: Region): EntityHandle[] {
    const world = this.#world;
    const solid = this.#trees.within(region).filter(({ radius }) => radius > 0);
    return solid.map(({ position, radius }) => {
      const obstacle = NavObstacle({ shape: 'cylinder', size: [2 * radius, 2 * radius] });
      return world.handle(world.spawn(Transform({ position }), obstacle, GroundPart(), Still()));
    });
  }
}
