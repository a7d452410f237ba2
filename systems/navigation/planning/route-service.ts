import { ScarpError } from '../../../engine/errors.js';
import { buffersOf, type Transferred, transferred } from '../../../engine/workers/transfer.js';
import type { FieldData } from '../flow/flow-field.js';
import { type FieldRequest, solveField } from '../flow/solve-field.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import { applyUpdate, type SurfaceUpdate } from '../surface/copying.js';
import type { RouteAnswers } from './route-batch.js';
import { RouteSolver } from './route-solver.js';

export interface RouteService {
  update(change: { readonly update: SurfaceUpdate; readonly options: PathfinderOptions }): void;
  solve(requests: Float64Array): Transferred<RouteAnswers>;
  flow(request: FieldRequest): Transferred<FieldData | null>;
}

export function createRouteService(): RouteService {
  let solver: RouteSolver | undefined;

  function loaded(): RouteSolver {
    if (solver) return solver;
    throw new ScarpError('bad-usage', 'The navigation worker has no surface.');
  }

  return {
    update({ update, options }) {
      if (update.base) solver = new RouteSolver(applyUpdate(undefined, update), options);
      else applyUpdate(loaded().surface, update);
    },
    solve: (requests) => transferred(loaded().solve(requests)),
    flow(request) {
      const field = solveField(loaded(), request);
      return transferred(field, buffersOf([...(field?.sheets.values() ?? [])]));
    },
  };
}
