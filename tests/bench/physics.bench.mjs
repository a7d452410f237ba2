// Steps a heap of bodies in Scarp and in Rapier alone, lets crates fall asleep on terrain, plays among still colliders,
// and runs a character and its camera at the canyon's walls. Given names, it runs only those parts.
import rapier from '@dimforge/rapier3d-compat';
import {
  Camera,
  CharacterController,
  CliffPatch,
  Collider,
  createApp,
  FollowCamera,
  RigidBody,
  Still,
  seededRandom,
  Terrain,
  Transform,
} from 'scarp';
import { cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { physics } from 'scarp/physics';
import { Streaming, streaming } from 'scarp/streaming';
import { describeCanyon } from 'scarp/terrain';
import { median, quantile, race, report } from './measure.mjs';

const BODIES = 1000;
const RUN_FRAMES = 3600;
const RUN_METRES_PER_SECOND = 8;

/** Rapier as Scarp sets it up: swept bodies, and events for their contacts, which are drained. */
function bareRapier() {
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  const events = new rapier.EventQueue(true);
  // Scarp skips this pass over all bodies too. It serves soft bodies alone.
  world.mapNewSoftBodies = () => {};
  return {
    add(body, position, size) {
      const box = rapier.ColliderDesc.cuboid(...size.map((side) => side / 2)).setMass(1);
      box.setRestitutionCombineRule(rapier.CoefficientCombineRule.Max);
      box.setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
      world.createCollider(box, world.createRigidBody(body.setTranslation(...position)));
    },
    step() {
      world.step(events);
      events.drainCollisionEvents(() => {});
    },
  };
}

async function heap() {
  const app = await createApp({ plugins: [physics()] });
  const bare = bareRapier();
  app.world.spawn(Transform(), Collider({ size: [200, 1, 200] }));
  bare.add(rapier.RigidBodyDesc.fixed(), [0, 0, 0], [200, 1, 200]);
  const random = seededRandom(1);
  for (let count = 0; count < BODIES; count++) {
    const position = [count % 10, 1 + Math.floor(count / 100), Math.floor(count / 10) % 10].map(
      (cell) => 1.5 * cell + 0.4 * random(),
    );
    app.world.spawn(Transform({ position }), RigidBody(), Collider());
    bare.add(rapier.RigidBodyDesc.dynamic().setCcdEnabled(true), position, [1, 1, 1]);
  }
  const times = await race({ scarp: () => app.step(), bare: () => bare.step() }, { rounds: 120, warmUp: 60 });
  report(`${BODIES} tumbling boxes: a frame`, times.scarp, 'ms');
  report('  over a step of Rapier alone', times.scarp / times.bare, 'x', { atMost: 1.2 });
  await app.dispose();
}

/** Drops crates on to rolling hills, 6 m apart, and times each frame until all are asleep. */
async function dropCrates(count) {
  const app = await createApp({ plugins: [streaming(), physics()] });
  const { world } = app;
  const heightAt = (x, z) => 3 * Math.sin(x / 31) * Math.cos(z / 23);
  const heights = Float32Array.from({ length: 257 ** 2 }, (_, at) =>
    heightAt(2 * (at % 257), 2 * Math.floor(at / 257)),
  );
  world.spawn(Terrain({ source: { width: 257, height: 257, cellSize: [2, 2], heights } }));
  await app.settle();
  const random = seededRandom(3);
  const side = Math.ceil(Math.sqrt(count));
  for (let crate = 0; crate < count; crate++) {
    const [x, z] = [crate % side, Math.floor(crate / side)].map((cell) => 30 + 6 * cell + 3 * random());
    world.spawn(Transform({ position: [x, heightAt(x, z) + 1, z] }), RigidBody(), Collider());
  }
  const isBusy = (crate) => {
    const { waiting, velocity } = world.columns(RigidBody);
    return waiting[crate] === 1 || velocity[3 * crate + 1] !== 0;
  };
  const frames = [];
  do {
    const start = performance.now();
    app.step();
    frames.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve));
  } while (world.query(RigidBody).some(isBusy) && frames.length < RUN_FRAMES);
  return { app, frames, awake: world.query(RigidBody).filter(isBusy).length };
}

async function crates() {
  const [few, many] = [await dropCrates(500), await dropCrates(5000)];
  const { frames } = many;
  report(
    `5,000 crates on terrain: the ${frames.length} frames until they sleep`,
    frames.reduce((sum, ms) => sum + ms) / 1000,
    's',
  );
  report('  the first', frames[0], 'ms');
  report('  their median', median(frames), 'ms');
  report('  the longest, over that', Math.max(...frames) / median(frames), 'x', { atMost: 3 });
  report('  still awake', many.awake, 'crates', { atMost: 0 });
  const raceAsleep = () =>
    race({ few: () => few.app.step(), many: () => many.app.step() }, { rounds: 600, warmUp: 600 });
  const times = await raceAsleep();
  report('  a frame once they are asleep', times.many, 'ms');
  report('  over that of 500', times.many / times.few, 'x', { atMost: 2 });
  for (const { app } of [few, many]) app.world.store(Transform);
  const compared = await raceAsleep();
  report('  the same once the store of Transform is taken', compared.many, 'ms');
  report('  over that of 500', compared.many / compared.few, 'x', { atMost: 2 });
  await Promise.all([few.app.dispose(), many.app.dispose()]);
}

async function firstBody() {
  const app = await createApp({ plugins: [physics()] });
  for (let count = 0; count < 1_000_000; count++) app.world.spawn(Transform(), Still());
  app.step();
  globalThis.gc?.();
  const start = performance.now();
  app.world.spawn(Transform(), RigidBody(), Collider());
  app.step();
  report('The first body among 1,000,000 entities: spawning it, and its frame', performance.now() - start, 'ms');
  await app.dispose();
}

/** A character walks on a floor among posts. */
async function posts(count) {
  const app = await createApp({ plugins: [physics()] });
  app.world.spawn(Transform({ position: [0, -0.5, 0] }), Collider({ size: [200, 1, 200] }), Still());
  app.world.spawn(Transform({ position: [2, 0, 2] }), CharacterController({ move: [1, 0, 0] }));
  const side = Math.ceil(Math.sqrt(count));
  for (let post = 0; post < count; post++) {
    const position = [4 * (post % side), 0.5, 4 * Math.floor(post / side)];
    app.world.spawn(Transform({ position }), Collider(), Still());
  }
  return app;
}

async function still() {
  const [few, many] = [await posts(1000), await posts(100_000)];
  const times = await race({ few: () => few.step(), many: () => many.step() }, { rounds: 600, warmUp: 300 });
  report('A character among 100,000 still colliders: a frame', times.many, 'ms');
  report('  over that among 1,000', times.many / times.few, 'x');
  await Promise.all([few.dispose(), many.dispose()]);
}

async function canyonRun() {
  const app = await createApp({ plugins: [input(), cameras(), streaming(), physics()] });
  const { world } = app;
  world.spawn(Terrain({ size: 257 }));
  world.spawn(CliffPatch({ method: 'strata+stack' }));
  const { river } = describeCanyon({ size: 257 });
  const [startX, startZ] = river[river.length >> 1];
  const hero = world.spawn(Transform({ position: [startX, -1000, startZ] }), CharacterController());
  world.spawn(Transform(), Camera(), FollowCamera({ target: hero }));
  await app.settle();

  const spans = { physics: [], 'physics.ground': [], 'cameras.tracking': [] };
  app.profiler.listen(({ name, durationMs }) => spans[name]?.push(durationMs));
  const random = seededRandom(2);
  const counts = { waiting: 0, buried: 0 };
  for (let frame = 0; frame < RUN_FRAMES; frame++) {
    const [x, y, z] = world.get(hero, Transform).position;
    if (frame % 600 === 0) {
      const toward = [startX + 600 * (random() - 0.5) - x, 0, startZ + 200 * (random() - 0.5) - z];
      const move = toward.map((part) => (RUN_METRES_PER_SECOND * part) / Math.hypot(...toward));
      world.set(hero, CharacterController, { move, jump: 5 });
    }
    if (frame > 0 && y < world.resource(Streaming).heightAt(x, z) - 0.05) counts.buried++;
    await app.advance();
    if (world.get(hero, CharacterController).waiting) counts.waiting++;
  }
  for (const [name, times] of Object.entries(spans)) {
    report(`A minute's run in the canyon: ${name}, median`, quantile(times, 0.5), 'ms');
    report('  99th percentile', quantile(times, 0.99), 'ms');
  }
  report('Frames spent waiting for ground', counts.waiting, 'frames');
  report('Frames that ended under the terrain', counts.buried, 'frames', { atMost: 0 });
  await app.dispose();
}

const parts = { heap, crates, firstBody, still, canyonRun };
const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(parts)) await parts[name]();
