// Runs a character and its camera at the canyon's walls, and steps a heap of bodies in Scarp and in Rapier alone.
import rapier from '@dimforge/rapier3d-compat';
import {
  Camera,
  CharacterController,
  CliffPatch,
  Collider,
  createApp,
  FollowCamera,
  RigidBody,
  seededRandom,
  Terrain,
  Transform,
} from 'scarp';
import { cameras } from 'scarp/camera';
import { input } from 'scarp/input';
import { physics } from 'scarp/physics';
import { Streaming, streaming } from 'scarp/streaming';
import { describeCanyon } from 'scarp/terrain';
import { quantile, race, report } from './measure.mjs';

const BODIES = 1000;
const RUN_FRAMES = 3600;
const RUN_METRES_PER_SECOND = 8;

async function heap() {
  const app = await createApp({ plugins: [physics()] });
  const bare = new rapier.World({ x: 0, y: -9.81, z: 0 });
  app.world.spawn(Transform(), Collider({ size: [200, 1, 200] }));
  bare.createCollider(rapier.ColliderDesc.cuboid(100, 0.5, 100));
  const random = seededRandom(1);
  for (let count = 0; count < BODIES; count++) {
    const position = [count % 10, 1 + Math.floor(count / 100), Math.floor(count / 10) % 10].map(
      (cell) => 1.5 * cell + 0.4 * random(),
    );
    app.world.spawn(Transform({ position }), RigidBody(), Collider());
    const body = rapier.RigidBodyDesc.dynamic().setCcdEnabled(true);
    bare.createCollider(
      rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5),
      bare.createRigidBody(body.setTranslation(...position)),
    );
  }
  const times = await race({ scarp: () => app.step(), bare: () => bare.step() }, { rounds: 120, warmUp: 60 });
  report(`${BODIES} tumbling boxes: a frame`, times.scarp, 'ms');
  report('  over a step of Rapier alone', times.scarp / times.bare, 'x');
  await app.dispose();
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

await heap();
await canyonRun();
