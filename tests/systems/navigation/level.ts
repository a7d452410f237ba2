import { Collider, createApp, Ground, NavAgent, Transform } from 'scarp';
import { onTestFinished } from 'vitest';
import { LiveMap } from '../../../systems/navigation/map/live-map.js';
import { settingsFrom } from '../../../systems/navigation/options.js';
import { CORNER, REQUEST } from '../../../systems/navigation/planning/route-batch.js';
import { PATH_STATUSES } from '../../../systems/navigation/search/path-buffer.js';
import { stage } from './agents.js';

export const turn = (radians) => [0, Math.sin(radians / 2), 0, Math.cos(radians / 2)];

/** Square terrain, whose height depends on x and z in metres. */
export function terrain(side, cell = 1, heightAt = () => 0) {
  const heights = Float32Array.from({ length: side * side }, (_, at) =>
    heightAt(cell * (at % side), cell * Math.floor(at / side)),
  );
  return { width: side, height: side, cellSize: [cell, cell], heights };
}

/** Ways to build with colliders. */
export function builder(world) {
  const box = (position, size, rotation = turn(0), ...more) =>
    world.spawn(Transform({ position, rotation }), Collider({ size }), ...more);
  return {
    box,
    /** A thin slab whose top rises along x from a point. */
    ramp([x, y, z], run, rise, width) {
      const tilt = Math.atan2(rise, run);
      const centre = [x + run / 2 + 0.1 * Math.sin(tilt), y + rise / 2 - 0.1 * Math.cos(tilt), z];
      return box(centre, [Math.hypot(run, rise), 0.2, width], [0, 0, Math.sin(tilt / 2), Math.cos(tilt / 2)]);
    },
    /** Solid steps that rise along x from a point. */
    stairs: ([x, y, z], count, riser, width, going = 0.3) =>
      Array.from({ length: count }, (_, step) =>
        box([x + going * (step + 0.5), y + (riser * (step + 1)) / 2, z], [going, riser * (step + 1), width]),
      ),
  };
}

export async function scene(field = terrain(65)) {
  const staged = await stage();
  const { world } = staged;
  if (field) world.resource(Ground).field = field;
  const send = (position, target, values) => world.spawn(Transform({ position }), NavAgent({ target, ...values }));
  return { ...staged, ...builder(world), send, placeOf: (agent) => world.get(agent, Transform).position };
}

/** A world whose surface is kept with no agents and no planner. `surface()` builds all that is due. */
export async function level(field, options = {}) {
  const app = await createApp({ plugins: [] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  world.resource(Ground).field = field;
  const live = new LiveMap(world, settingsFrom({ lockstep: true, ...options }));
  let tick = 0;
  return { world, ...builder(world), surface: () => live.update(100 * ++tick) };
}

export function solve(solver, from, to, { radius = 0.5, range = 0, partial = 0, kind = 0 } = {}) {
  const request = new Float64Array(REQUEST.size);
  request.set([...from, ...to, radius, range, partial, kind].slice(0, REQUEST.size));
  const answers = solver.solve(request);
  const corners = Array.from({ length: answers.ends[0] / CORNER.size }, (_, at) => [
    ...answers.corners.subarray(at * CORNER.size, (at + 1) * CORNER.size),
  ]);
  return { status: PATH_STATUSES[answers.statuses[0]], corners };
}
