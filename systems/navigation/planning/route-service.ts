import { ScarpError } from '../../../engine/errors.js';
import { type Transferred, transferred } from '../../../engine/workers/transfer.js';
import type { CellBox } from '../grid/cell-box.js';
import { type GridCells, NavGrid } from '../grid/nav-grid.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import type { RouteAnswers } from './route-batch.js';
import { RouteSolver } from './route-solver.js';

export interface RouteService {
  load(grid: GridCells & PathfinderOptions): void;
  edit(patches: readonly { readonly box: CellBox; readonly cells: Uint8Array }[]): void;
  solve(requests: Float64Array): Transferred<RouteAnswers>;
}

export function createRouteService(): RouteService {
  let solver: RouteSolver | undefined;

  function loaded(): RouteSolver {
    if (solver) return solver;
    throw new ScarpError('bad-usage', 'The navigation worker has no grid.');
  }

  return {
    load({ maxTableBytes, ...cells }) {
      solver = new RouteSolver(new NavGrid(cells), { maxTableBytes });
    },
    edit(patches) {
      for (const { box, cells } of patches) loaded().grid.write(box, cells);
    },
    solve: (requests) => transferred(loaded().solve(requests)),
  };
}
