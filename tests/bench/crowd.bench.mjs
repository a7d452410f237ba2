// What a tick of moving agents costs, beside recast-navigation's crowd, and what frames do when all are sent elsewhere.
import { Crowd, init } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { createApp, NavAgent, Navigation, Transform } from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { median, quantile, race, report } from './measure.mjs';
import { boxAt, wholeNumbers } from './navigation/maps.mjs';

const SQUARE_METRES_AN_AGENT = 25;
const AGENT = { radius: 0.5, speed: 3.5, acceleration: 12 };
const TICK_SECONDS = 1 / 60;

function squareWithBlocks(side) {
  const pick = wholeNumbers(1);
  const grid = new NavGrid({ width: side, height: side });
  for (let block = 0; block < (side * side) / 600; block++) {
    grid.fill(boxAt(grid, pick(side), pick(side), 3 + pick(8), 3 + pick(8)), 0);
  }
  return grid;
}

async function createCrowd(count, side = Math.round(Math.sqrt(count * SQUARE_METRES_AN_AGENT))) {
  const grid = squareWithBlocks(side);
  const app = await createApp({ plugins: [navigation({ grid })] });
  const queries = app.world.resource(Navigation);
  const middle = queries.nearestWalkable([side / 2, 0, side / 2]);
  let seed = 0;
  const anywhere = () => queries.randomPoint(middle, { seed: seed++ });
  const trips = Array.from({ length: count }, () => ({ position: anywhere(), target: anywhere() }));
  const agents = trips.map(({ position, target }) =>
    app.world.spawn(Transform({ position }), NavAgent({ ...AGENT, target })),
  );
  await app.settle();
  const share = (name) => agents.filter((agent) => app.world.store(NavAgent).status[agent] === name).length / count;
  return { app, grid, trips, agents, anywhere, share };
}

/** The same ground, as a square of two triangles for each open cell, and the same trips. */
async function createRecastCrowd({ grid, trips }) {
  await init();
  const [positions, indices] = [[], []];
  grid.cells.forEach((cost, cell) => {
    if (cost === 0) return;
    const [x, z, first] = [cell % grid.width, Math.floor(cell / grid.width), positions.length / 3];
    positions.push(x, 0, z, x, 0, z + 1, x + 1, 0, z + 1, x + 1, 0, z);
    indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
  });
  const { navMesh } = generateSoloNavMesh(positions, indices, { cs: 0.5, ch: 0.2, walkableRadius: 1, maxEdgeLen: 40 });
  const crowd = new Crowd(navMesh, { maxAgents: trips.length, maxAgentRadius: AGENT.radius });
  const toVector = ([x, y, z]) => ({ x, y, z });
  const agents = trips.map(({ position, target }) => {
    const settings = { radius: AGENT.radius, maxSpeed: AGENT.speed, maxAcceleration: AGENT.acceleration };
    const agent = crowd.addAgent(toVector(position), settings);
    agent.requestMoveTarget(toVector(target));
    return agent;
  });
  const isMoving = (agent) => Math.hypot(agent.velocity().x, agent.velocity().z) > 0.1;
  return { crowd, movingShare: () => agents.filter(isMoving).length / agents.length };
}

/** Each turn is several ticks, so that each crowd runs with its own data in the cache, as it would in a game. */
async function tickMs(contenders) {
  const ticks = 10;
  const turns = Object.entries(contenders).map(([name, tick]) => [name, () => Array.from({ length: ticks }, tick)]);
  const ms = await race(Object.fromEntries(turns), { warmUp: 10, rounds: 20 });
  return Object.fromEntries(Object.entries(ms).map(([name, time]) => [name, time / ticks]));
}

async function scaling(large) {
  const small = await createCrowd(1000);
  const sparse = await createCrowd(1000, large.grid.width);
  const ms = await tickMs({
    small: () => small.app.step(),
    sparse: () => sparse.app.step(),
    large: () => large.app.step(),
  });
  report('1,000 agents, a whole frame', ms.small, 'ms');
  report('10,000 agents, a whole frame', ms.large, 'ms');
  report('  still moving at the end', 100 * large.share('moving'), '%');
  report('  against 1,000 at the same density', ms.large / ms.small, '×', { atMost: 12 });
  report('  against 1,000 on the same map', ms.large / ms.sparse, '×');
  await Promise.all([small.app.dispose(), sparse.app.dispose()]);
}

async function besideRecast() {
  const ours = await createCrowd(2000);
  const theirs = await createRecastCrowd(ours);
  const ms = await tickMs({ ours: () => ours.app.step(), theirs: () => theirs.crowd.update(TICK_SECONDS) });
  report('2,000 agents, a whole frame', ms.ours, 'ms');
  report(`  recast-navigation's crowd, with ${Math.round(100 * theirs.movingShare())}% moving`, ms.theirs, 'ms');
  report('  faster than recast-navigation', ms.theirs / ms.ours, '×', { atLeast: 2 });
  await ours.app.dispose();
}

async function retargetAll({ app, agents, anywhere, share }) {
  async function frameMs() {
    const began = performance.now();
    app.step();
    const elapsed = performance.now() - began;
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, 1000 * TICK_SECONDS - elapsed)));
    return elapsed;
  }
  const [steady, busy] = [[], []];
  while (steady.length < 60) steady.push(await frameMs());
  for (const agent of agents) app.world.set(agent, NavAgent, { target: anywhere() });
  do busy.push(await frameMs());
  while (share('waiting') > 0);
  console.log('10,000 new targets at once, at 60 frames a second');
  report('  frames until all have a path', busy.length, 'frames');
  report('  a frame before', median(steady), 'ms');
  report('  a frame meanwhile', median(busy), 'ms');
  report('  the longest frame meanwhile', quantile(busy, 1), 'ms');
}

const large = await createCrowd(10_000);
await scaling(large);
await besideRecast();
await retargetAll(large);
await large.app.dispose();
