// The ground's obstructions have one flag for each sample, which on most maps is far wider than a trunk. There, trunks
// are posts that agents step round.
import { MOST_OBSTRUCTED_CELL_METRES } from '../../assets/plants/forest.js';
import { intersectionOf } from '../../assets/terrain/regions.js';
import { Ground } from '../../components/ground.js';
import type { NavPostSource } from '../../components/nav-posts.js';
import type { World } from '../../engine/ecs/world.js';
import type { TreeQueries } from './trees.js';

export function trunksOf(world: World, trees: TreeQueries): NavPostSource {
  return {
    within(region) {
      const ground = world.resource(Ground);
      const { grid, extent } = ground;
      if (!grid || !extent || Math.max(...grid.cellSize) <= MOST_OBSTRUCTED_CELL_METRES) return [];
      return ground.isLoaded(intersectionOf(region, extent)) ? trees.within(region) : null;
    },
  };
}
