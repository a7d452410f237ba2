// What a tick of moving agents costs, beside recast-navigation's crowd, what frames do when all are sent elsewhere, and an army.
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

/** With `together`, all go to the middle. Other options are the plugin's. */
async function spawnCrowd(count, { together, ...options } = {}) {
  const side = Math.round(Math.sqrt(count * SQUARE_METRES_AN_AGENT));
  const grid = squareWithBlocks(side);
  const app = await createApp({ plugins: [navigation({ grid, ...options })] });
  const queries = app.world.resource(Navigation);
  const middle = queries.nearestWalkable([side / 2, 0, side / 2]);
  let seed = 0;
  const anywhere = () => queries.randomPoint(middle, { seed: seed++ });
  const trips = Array.from({ length: count }, () => ({ position: anywhere(), target: together ? middle : anywhere() }));
  const agents = trips.map(({ position, target }) =>
    app.world.spawn(Transform({ position }), NavAgent({ ...AGENT, target })),
  );
  const share = (name) => agents.filter((agent) => app.world.store(NavAgent).status[agent] === name).length / count;
  return { app, grid, trips, agents, anywhere, share };
}

async function createCrowd(count, options) {
  const crowd = await spawnCrowd(count, options);
  await crowd.app.settle();
  return crowd;
}

/** The main thread's time for one frame of sixty a second. Workers run in the rest of it. */
async function frameMs(app) {
  const began = performance.now();
  app.step();
  const elapsed = performance.now() - began;
  await new Promise((resolve) => setTimeout(resolve, Math.max(0, 1000 * TICK_SECONDS - elapsed)));
  return elapsed;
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

async function besideRecast() {
  const [ours, everyTick] = [await createCrowd(2000), await createCrowd(2000, { maxSteeringInterval: 0 })];
  const theirs = await createRecastCrowd(ours);
  const ms = await tickMs({
    ours: () => ours.app.step(),
    everyTick: () => everyTick.app.step(),
    theirs: () => theirs.crowd.update(TICK_SECONDS),
  });
  report('2,000 agents, a whole frame', ms.ours, 'ms');
  report(`  recast-navigation's crowd, with ${Math.round(100 * theirs.movingShare())}% moving`, ms.theirs, 'ms');
  report('  faster than recast-navigation', ms.theirs / ms.ours, '×', { atLeast: 8 });
  report('  the same, with each agent steered on every tick', ms.theirs / ms.everyTick, '×');
  await Promise.all([ours.app.dispose(), everyTick.app.dispose()]);
}

async function army(large) {
  const { app, agents, share } = await spawnCrowd(100_000, { together: true });
  const { velocity } = app.world.columns(NavAgent);
  const standing = () => agents.filter((agent) => velocity[3 * agent] === 0 && velocity[3 * agent + 2] === 0).length;
  const began = performance.now();
  do await frameMs(app);
  while (share('waiting') > 0 || standing() > 0.001 * agents.length);
  report('100,000 new agents with one goal, until they move', (performance.now() - began) / 1000, 's', { atMost: 2 });
  const everyTick = await createCrowd(10_000, { maxSteeringInterval: 0 });
  const apps = [app, large.app, everyTick.app];
  const times = apps.map(() => []);
  for (let round = -3; round < 6; round++) {
    for (const [index, one] of apps.entries()) {
      for (let frame = 0; frame < 30; frame++) {
        const ms = await frameMs(one);
        if (round >= 0) times[index].push(ms);
      }
    }
  }
  const [armyMs, largeMs, everyTickMs] = times.map(median);
  report('  a whole frame, on the main thread', armyMs, 'ms');
  report('  against 10,000 steered on every tick', armyMs / everyTickMs, '×', { atMost: 1 });
  report('10,000 agents, a whole frame', largeMs, 'ms');
  report('  steered on every tick', everyTickMs, 'ms');
  await Promise.all([app.dispose(), everyTick.app.dispose()]);
}

async function retargetAll({ app, agents, anywhere, share }) {
  const [steady, busy] = [[], []];
  while (steady.length < 60) steady.push(await frameMs(app));
  for (const agent of agents) app.world.set(agent, NavAgent, { target: anywhere() });
  do busy.push(await frameMs(app));
  while (share('waiting') > 0);
  console.log('10,000 new targets at once, at 60 frames a second');
  report('  frames until all have a path', busy.length, 'frames');
  report('  a frame before', median(steady), 'ms');
  report('  a frame meanwhile', median(busy), 'ms');
  report('  the longest frame meanwhile', quantile(busy, 1), 'ms');
}

await besideRecast();
const large = await createCrowd(10_000);
await army(large);
await retargetAll(large);
await large.app.dispose();
