import { vec3 } from 'gl-matrix';
import {
  CharacterController,
  createApp,
  FollowCamera,
  Input,
  NavAgent,
  Navigation,
  StreamingAnchor,
  Transform,
} from 'scarp';
import { NavGrid, navigation, Pathfinder } from 'scarp/navigation';
import { openScene } from 'scarp/scenes';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { continueRun } from '../../scenes/game/checkpoints.js';
import { Beacon, Checkpoint, Drone, Notice, Run, Runner } from '../../scenes/game/state.js';

const STEPS_A_SECOND = 30;
const SIDE_METRES = 320;

const scene = await openScene('game');
// With searches inside the tick, and the whole level loaded, a run needs no waiting and is the same each time.
const plugins = scene
  .plugins()
  .map((plugin) => (plugin.name === 'navigation' ? navigation({ workers: 0, lockstep: true }) : plugin));
const app = await createApp({ fixedStep: 1 / STEPS_A_SECOND, plugins });
const world = app.world;
await scene.setup(app);
world.spawn(Transform(), StreamingAnchor({ radius: 2 * SIDE_METRES }));
await app.settle();
const controls = world.resource(Input);
const walkable = (_, at) =>
  Number(world.resource(Navigation).isWalkable([(at % SIDE_METRES) + 0.5, 0, Math.floor(at / SIDE_METRES) + 0.5]));
const cells = Uint8Array.from({ length: SIDE_METRES ** 2 }, walkable);
const finder = new Pathfinder(new NavGrid({ width: SIDE_METRES, height: SIDE_METRES, cells }));

const notices = [];
world.on(Notice, ({ text }) => notices.push(text));

const placeOf = (entity) => world.get(entity, Transform).position;
const here = () => placeOf(world.query(Runner)[0]);
const byDistance = (entities) =>
  Array.from(entities).sort((a, b) => vec3.distance(placeOf(a), here()) - vec3.distance(placeOf(b), here()));

function tap(control) {
  controls.set(control, 1);
  controls.set(control, 0);
  app.step();
}

/** One step of a player who takes the shortest way to the nearest beacon, sprints when hunted, and jumps drones. */
function playOneStep({ dodging }) {
  const cellOf = (point) => {
    const [x, , z] = world.resource(Navigation).nearestWalkable(point);
    return [Math.floor(x), Math.floor(z)];
  };
  const [x, , z] = here();
  const { points } = finder.find(cellOf(here()), cellOf(placeOf(byDistance(world.query(Beacon))[0])), { smooth: true });
  const [toX, toZ] = points.slice(1).find(([px, pz]) => Math.hypot(px + 0.5 - x, pz + 0.5 - z) > 0.7) ?? points.at(-1);
  const bearing = Math.atan2(toZ + 0.5 - z, toX + 0.5 - x);
  controls.set('LeftStickX', Math.cos(bearing));
  controls.set('LeftStickY', Math.sin(bearing));

  const { velocity, move } = world.get(world.query(Runner)[0], CharacterController);
  const hunters = dodging
    ? Array.from(world.query(Drone)).filter((drone) => world.get(drone, Drone).mood === 'hunting')
    : [];
  const nearIn = (seconds, metres) =>
    hunters.some((drone) => {
      const closing = vec3.subtract([], world.get(drone, NavAgent).velocity, [velocity[0], 0, velocity[2]]);
      return vec3.distance(vec3.scaleAndAdd([], placeOf(drone), closing, seconds), here()) < metres;
    });
  controls.set('ShiftLeft', Number(nearIn(0, 5)));
  const stuck = vec3.length(move) > 5 && vec3.length(velocity) < 1;
  if (stuck || nearIn(0.3, 1.5)) tap('Space');
  else app.step();
}

function playUntil(done, style = { dodging: true }) {
  for (let step = 0; step < 300 * STEPS_A_SECOND && !done(); step++) playOneStep(style);
  controls.releaseAll();
}

beforeEach(() => {
  tap('KeyR');
  // Nobody is watching, so the camera need not feel for rock. Facing north, the stick's axes are the world's.
  world.set(world.query(FollowCamera)[0], FollowCamera, { distance: 0, heading: 0 });
});
afterAll(() => app.dispose());

test('a player who runs for each beacon and dodges the drones wins', () => {
  expect(world.query(Beacon)).toHaveLength(9);
  playUntil(() => ['won', 'lost'].includes(world.resource(Run).phase));
  expect(world.resource(Run).phase).toBe('won');
  expect(world.query(Beacon)).toHaveLength(0);
  expect(app.profiler.counters.get('pathsSolved')).toBeGreaterThan(100);
  expect(world.resource(Checkpoint).save).toBeNull();
});

test('a player who sets off the alarm and stands still is hunted down, and can start again', () => {
  const start = here();
  playUntil(() => world.query(Beacon).length < 9);
  for (let step = 0; step < 40 * STEPS_A_SECOND && world.resource(Run).phase === 'playing'; step++) app.step();
  expect(world.resource(Run)).toMatchObject({ phase: 'lost', shields: 0 });
  const end = here();
  controls.set('KeyW', 1);
  for (let step = 0; step < STEPS_A_SECOND; step++) app.step();
  expect(vec3.distance(here(), end)).toBeLessThan(0.1);
  controls.releaseAll();
  tap('KeyR');
  expect(world.resource(Run)).toMatchObject({ phase: 'ready', shields: 3, seconds: 0 });
  expect([here(), world.query(Beacon).length]).toEqual([start, 9]);
});

test('a saved run goes on from where it was, and a damaged save changes nothing', () => {
  const snapshot = () => ({
    runner: here(),
    seconds: world.resource(Run).seconds,
    beacons: byDistance(world.query(Beacon)).map(placeOf),
    drones: byDistance(world.query(Drone)).map(placeOf),
    entities: world.query(Transform).length,
  });
  playUntil(() => world.query(Beacon).length === 7);
  tap('KeyK');
  const saved = snapshot();
  tap('KeyR');
  const restarted = snapshot();
  expect(() => continueRun(world, world.resource(Checkpoint).save.replace('"seconds":', '"seconds":9'))).toThrow(
    'damaged',
  );
  expect(snapshot()).toEqual(restarted);
  tap('KeyC');
  expect(snapshot()).toEqual(saved);
  expect(world.get(world.query(FollowCamera)[0], FollowCamera).target.entity).toBe(world.query(Runner)[0]);
  playUntil(() => world.query(Beacon).length === 6);
  expect([world.resource(Run).phase, world.query(Beacon).length]).toEqual(['playing', 6]);
});

test('after a restart, a beacon does not replace the save of a run that got further', () => {
  playUntil(() => world.query(Beacon).length === 7);
  tap('KeyK');
  tap('KeyR');
  world.set(world.query(FollowCamera)[0], FollowCamera, { distance: 0, heading: 0 });
  playUntil(() => world.query(Beacon).length === 8);
  app.step();
  expect(notices.at(-1)).toMatch(/got further/);
  tap('KeyC');
  expect(world.query(Beacon)).toHaveLength(7);
});

test('a paused game is saved, restarted and continued', () => {
  playUntil(() => world.resource(Run).seconds > 1);
  const place = here();
  app.paused = true;
  const placesAfter = ['KeyK', 'KeyR', 'KeyC'].map((control) => {
    controls.set(control, 1);
    controls.set(control, 0);
    app.step(0);
    return here();
  });
  app.paused = false;
  expect(placesAfter).toEqual([place, expect.not.arrayContaining([place[2]]), place]);
});

test('a runner that falls off the map is put back at the start, and keeps its run', () => {
  const start = here();
  playUntil(() => world.resource(Run).seconds > 1);
  world.set(world.query(Runner)[0], Transform, { position: [-20, 90, 100] });
  for (let step = 0; step < 5 * STEPS_A_SECOND; step++) app.step();
  expect(vec3.distance(here(), start)).toBeLessThan(1);
  expect(world.resource(Run).phase).toBe('playing');
  expect(notices.at(-1)).toMatch(/fell off/);
});
