// Moves and turns 100,000 entities and updates their matrices: in Scarp, in a raw typed-array loop, and in three.js.
// Then frames in which little or nothing moves. None has a renderer.
import { getHeapStatistics } from 'node:v8';
import { createApp, defineComponent, field, Parent, Still, seededRandom, Transform, WorldMatrices } from 'scarp';
import { Object3D, Scene } from 'three';
import { median, race, report } from './measure.mjs';

const COUNT = 100_000;
const CHURN_ROUNDS = 5;
const DT = 1 / 60;
const [SPIN_SINE, SPIN_COSINE] = [Math.sin(0.01), Math.cos(0.01)];
const Velocity = defineComponent('Velocity', { value: field.vec3([1, 2, 3]) });
const Debris = defineComponent('Debris', {});

function move(entity, position, rotation, velocity, turning) {
  position[3 * entity] += velocity[3 * entity] * DT;
  position[3 * entity + 1] += velocity[3 * entity + 1] * DT;
  position[3 * entity + 2] += velocity[3 * entity + 2] * DT;
  if (!turning) return;
  const y = rotation[4 * entity + 1];
  const w = rotation[4 * entity + 3];
  rotation[4 * entity + 1] = y * SPIN_COSINE + w * SPIN_SINE;
  rotation[4 * entity + 3] = w * SPIN_COSINE - y * SPIN_SINE;
}

async function scarpFrame(count, { turning, churned }) {
  const app = await createApp();
  const { world } = app;
  const spawn = () => world.spawn(Transform(), Velocity());
  const random = seededRandom(1);
  let entities = Array.from({ length: count }, spawn);
  // Each round replaces a random half in random order, among short-lived others that leave holes in the indices.
  for (let round = 0; churned && round < CHURN_ROUNDS; round++) {
    const shuffled = entities
      .map((entity) => [random(), entity])
      .sort((a, b) => a[0] - b[0])
      .map(([, entity]) => entity);
    for (const entity of shuffled.splice(count / 2)) world.despawn(entity);
    const replace = () => {
      if (random() < 0.5) world.spawn(Transform(), Debris());
      return spawn();
    };
    entities = [...shuffled, ...Array.from({ length: count / 2 }, replace)];
    app.step();
    for (const entity of world.query(Debris)) world.despawn(entity);
  }
  app.addSystem('fixed', 'move', () => {
    const { position, rotation } = world.store(Transform);
    const velocity = world.store(Velocity).value;
    const moving = world.query(Transform, Velocity);
    for (let i = 0; i < moving.length; i++) move(moving[i], position, rotation, velocity, turning);
  });
  return () => {
    app.step();
    if (world.resource(WorldMatrices).changedCount !== count) throw new Error('Not every matrix was updated.');
  };
}

/** With `detecting`, it also compares each pose with the last and lists the changes, as Scarp does. */
function rawFrame({ turning, detecting }) {
  const filled = (pattern) =>
    Float64Array.from({ length: COUNT * pattern.length }, (_, i) => pattern[i % pattern.length]);
  const [position, rotation, scale, velocity] = [
    [0, 0, 0],
    [0, 0, 0, 1],
    [1, 1, 1],
    [1, 2, 3],
  ].map(filled);
  const state = {
    position,
    rotation,
    scale,
    matrices: new Float64Array(16 * COUNT),
    last: new Float64Array(7 * COUNT),
    changed: new Uint32Array(COUNT),
  };
  return () => {
    for (let i = 0; i < COUNT; i++) move(i, position, rotation, velocity, turning);
    composeRaw(state, detecting);
  };
}

function composeRaw({ position, rotation, scale, matrices, last, changed }, detecting) {
  let count = 0;
  for (let i = 0; i < COUNT; i++) {
    const x = rotation[4 * i];
    const y = rotation[4 * i + 1];
    const z = rotation[4 * i + 2];
    const w = rotation[4 * i + 3];
    const sx = scale[3 * i];
    const sy = scale[3 * i + 1];
    const sz = scale[3 * i + 2];
    const m = 16 * i;
    const l = 7 * i;
    let same = false;
    if (detecting) {
      same =
        last[l] === x &&
        last[l + 1] === y &&
        last[l + 2] === z &&
        last[l + 3] === w &&
        last[l + 4] === sx &&
        last[l + 5] === sy &&
        last[l + 6] === sz;
      if (
        same &&
        matrices[m + 12] === position[3 * i] &&
        matrices[m + 13] === position[3 * i + 1] &&
        matrices[m + 14] === position[3 * i + 2]
      )
        continue;
      changed[count++] = i;
      if (!same) {
        last[l] = x;
        last[l + 1] = y;
        last[l + 2] = z;
        last[l + 3] = w;
        last[l + 4] = sx;
        last[l + 5] = sy;
        last[l + 6] = sz;
      }
    }
    if (!same) {
      matrices[m] = (1 - 2 * (y * y + z * z)) * sx;
      matrices[m + 1] = 2 * (x * y + w * z) * sx;
      matrices[m + 2] = 2 * (x * z - w * y) * sx;
      matrices[m + 4] = 2 * (x * y - w * z) * sy;
      matrices[m + 5] = (1 - 2 * (x * x + z * z)) * sy;
      matrices[m + 6] = 2 * (y * z + w * x) * sy;
      matrices[m + 8] = 2 * (x * z + w * y) * sz;
      matrices[m + 9] = 2 * (y * z - w * x) * sz;
      matrices[m + 10] = (1 - 2 * (x * x + y * y)) * sz;
    }
    matrices[m + 12] = position[3 * i];
    matrices[m + 13] = position[3 * i + 1];
    matrices[m + 14] = position[3 * i + 2];
  }
}

function threeFrame({ turning }) {
  const scene = new Scene();
  const velocity = { x: 1, y: 2, z: 3 };
  for (let i = 0; i < COUNT; i++) scene.add(new Object3D());
  return () => {
    for (const { position, quaternion } of scene.children) {
      position.addScaledVector(velocity, DT);
      const { y, w } = quaternion;
      if (turning) quaternion.set(0, y * SPIN_COSINE + w * SPIN_SINE, 0, w * SPIN_COSINE - y * SPIN_SINE);
    }
    scene.updateMatrixWorld();
  };
}

function bytesPerFrame(frame) {
  const samples = Array.from({ length: 200 }, () => {
    const before = getHeapStatistics().used_heap_size;
    frame();
    return getHeapStatistics().used_heap_size - before;
  });
  return median(samples.slice(100));
}

for (const turning of [false, true]) {
  console.log(turning ? '\nMoving and turning' : 'Moving');
  const ms = await race({
    fresh: await scarpFrame(COUNT, { turning }),
    churned: await scarpFrame(COUNT, { turning, churned: true }),
    raw: rawFrame({ turning, detecting: true }),
    blind: rawFrame({ turning, detecting: false }),
    three: threeFrame({ turning }),
  });
  report('Scarp, a whole frame', ms.fresh, 'ms');
  report('  over a raw loop doing the same work', ms.fresh / ms.raw, 'x', { atMost: 1.5 });
  report('  the same, after heavy spawning and despawning', ms.churned / ms.raw, 'x', { atMost: 2 });
  report('  over a raw loop that detects no changes', ms.fresh / ms.blind, 'x');
  report('  the same, after heavy spawning and despawning', ms.churned / ms.blind, 'x');
  report('  over three.js', ms.fresh / ms.three, 'x');
}

console.log('\nHeap allocated by a steady frame, the measurement included');
const [few, many] = [await scarpFrame(COUNT / 100, { turning: true }), await scarpFrame(COUNT, { turning: true })];
const [manyBytes, fewBytes] = [bytesPerFrame(many), bytesPerFrame(few)];
report('1,000 entities', fewBytes, 'bytes');
report('100,000 entities', manyBytes, 'bytes');
report('  for each further entity', Math.max(0, manyBytes - fewBytes) / (0.99 * COUNT), 'bytes', { atMost: 0.01 });

/** A world of two-part props. With `churning`, one is replaced in each frame. */
async function propsFrame(entities, { tags = [], churning }) {
  const app = await createApp();
  const { world } = app;
  // As in most games. Until something has taken it, no pose is compared.
  world.store(Transform);
  function spawnProp(x) {
    const root = world.spawn(Transform({ position: [x, 0, 0] }), ...tags);
    world.spawn(Transform({ position: [0, 1, 0] }), Parent({ entity: root }), ...tags);
    return root;
  }
  let last;
  for (let x = 0; x < entities / 2; x++) last = spawnProp(x);
  if (churning) {
    app.addSystem('update', 'churn', () => {
      world.despawn(last);
      last = spawnProp(0);
    });
  }
  return () => app.step();
}

function comparePoses(poses, copies) {
  for (let i = 0; i < poses.length; i++) if (poses[i] !== copies[i]) copies[i] = poses[i];
}

console.log('\nAt rest');
const [poses, copies] = [0, 1].map(() => new Float64Array(10 * COUNT).fill(1));
const resting = await race(
  {
    raw: () => comparePoses(poses, copies),
    quiet: await propsFrame(COUNT, {}),
    churning: await propsFrame(COUNT, { churning: true }),
  },
  { rounds: 100, warmUp: 50 },
);
report('100,000 entities, a whole frame', resting.quiet, 'ms');
report('  over a raw loop that compares their poses', resting.quiet / resting.raw, 'x', { atMost: 1.2 });
report('  with a prop replaced in each frame, over without', resting.churning / resting.quiet, 'x', { atMost: 1.3 });

for (const churning of [false, true]) {
  const options = { tags: [Still()], churning };
  const frames = { small: await propsFrame(10_000, options), large: await propsFrame(1_000_000, options) };
  const ms = await race(frames, { rounds: 1000, warmUp: 1000 });
  report(`1,000,000 Still entities${churning ? ', with a prop replaced in each frame' : ''}`, 1000 * ms.large, 'µs');
  report('  over 10,000', ms.large / ms.small, 'x', { atMost: 1.5 });
}
