import { createApp, NavAgent, NavArrived, NavFailed, Navigation, Transform } from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { onTestFinished } from 'vitest';

export const TICKS_A_SECOND = 60;

/** A 60×40 room. With `gap`, a wall from x = 29 divides it, but for a door that many cells wide at z = 19. */
export function room({ gap, thickness = 2 } = {}) {
  const grid = new NavGrid({ width: 60, height: 40 });
  if (gap === undefined) return grid;
  grid.fill({ left: 29, top: 0, right: 29 + thickness, bottom: 40 }, 0);
  grid.fill({ left: 29, top: 19, right: 29 + thickness, bottom: 19 + gap }, 1);
  return grid;
}

/** An app whose searches run within the tick, unless the options ask for workers. */
export async function stage(options) {
  const app = await createApp({ plugins: [navigation({ workers: 0, ...options })] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  const events = [];
  world.on(NavArrived, ({ agent, partial }) => events.push([agent.entity, partial ? 'stopped-short' : 'arrived']));
  world.on(NavFailed, ({ agent, reason }) => events.push([agent.entity, reason]));
  const isUnderWay = (agent) => ['waiting', 'moving'].includes(world.store(NavAgent).status[agent]);
  return {
    app,
    world,
    events,
    queries: world.resource(Navigation),
    spawn: ([x, z], target, values) =>
      world.spawn(
        Transform({ position: [x, 0, z] }),
        NavAgent({ target: target && [target[0], 0, target[1]], ...values }),
      ),
    at: (agent) => [0, 2].map((axis) => world.store(Transform).position[3 * agent + axis]),
    statusOf: (agent) => world.get(agent, NavAgent).status,
    solved: () => app.profiler.counters.get('pathsSolved'),
    steps(count, eachTick) {
      for (let tick = 0; tick < count; tick++) {
        app.step();
        eachTick?.();
      }
    },
    /** Returns the seconds until no agent was under way. */
    finish(eachTick, mostSeconds = 180) {
      for (let tick = 1; tick <= mostSeconds * TICKS_A_SECOND; tick++) {
        app.step();
        eachTick?.();
        if (!world.query(NavAgent).some(isUnderWay)) return tick / TICKS_A_SECOND;
      }
      throw new Error(`Agents were still under way after ${mostSeconds} seconds.`);
    },
  };
}

export const distance = ([x, z], [otherX, otherZ]) => Math.hypot(x - otherX, z - otherZ);

export function formation(count, columns, [x, z]) {
  return Array.from({ length: count }, (_, i) => [x + 1.4 * (i % columns), z + 1.4 * Math.floor(i / columns)]);
}

/** The least distance between two of some points. It sorts them, so thousands are quick. */
export function closestPair(points) {
  const sorted = points.toSorted(([x], [otherX]) => x - otherX);
  let least = Infinity;
  sorted.forEach((point, i) => {
    for (let j = i + 1; j < sorted.length && sorted[j][0] - point[0] < least; j++) {
      least = Math.min(least, distance(point, sorted[j]));
    }
  });
  return least;
}
