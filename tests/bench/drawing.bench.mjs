// The main thread's time for a frame of many meshes, and of many instances. Dawn's null driver checks every command and
// draws nothing, so no GPU's time is in these figures.
import {
  boxMesh,
  Camera,
  createApp,
  DirectionalLight,
  INSTANCE,
  InstancedMesh,
  lookAt,
  Mesh,
  seededRandom,
  sphereMesh,
  Transform,
} from 'scarp';
import { createModel, spawnModel } from 'scarp/models';
import { finishFrames, rendering } from 'scarp/render';
import { race, report } from './measure.mjs';
import { openThree, THREE } from './render/three.mjs';

const SIZE = [640, 360];
const EYE = [0, 150, 150];
const MOVERS = 10_000;
const KINDS = 10;
const CHUNKS = 256;
const SHAPES = 8;
const random = seededRandom(1);
const places = Array.from({ length: MOVERS }, () => [140 * (random() - 0.5), 0, 140 * (random() - 0.5)]);

/** What three.js does not do here either. */
const NO_EFFECTS = {
  bouncedLight: false,
  fog: 0,
  screenSpace: false,
  ambientOcclusion: false,
  antialias: false,
  bloom: 0,
};

async function openScarp(castShadow, settings) {
  const app = await createApp({ plugins: [rendering({ size: SIZE, driver: 'none', ...settings })] });
  app.world.spawn(Transform({ position: EYE, rotation: lookAt(EYE, [0, 0, 0]) }), Camera());
  app.world.spawn(Transform({ rotation: lookAt([1, 2, 1], [0, 0, 0]) }), DirectionalLight({ castShadow }));
  return app;
}

async function moversInScarp(castShadow, settings, turns = false) {
  const app = await openScarp(castShadow, settings);
  const { world } = app;
  const kinds = Array.from({ length: KINDS }, (_, kind) =>
    createModel([
      { name: 'ball', geometry: sphereMesh({ segments: 8 + kind }), material: { baseColor: [kind / KINDS, 0.5, 0.5] } },
    ]),
  );
  for (const [index, position] of places.entries()) spawnModel(world, kinds[index % KINDS], { position });
  app.addSystem('update', 'bob', ({ frame }) => {
    const { position, rotation } = world.store(Transform);
    const entities = world.query(Mesh);
    const height = (frame % 100) / 100;
    for (let i = 0; i < entities.length; i++) position[3 * entities[i] + 1] = height;
    const [sine, cosine] = [Math.sin(height), Math.cos(height)];
    for (let i = 0; turns && i < entities.length; i++) {
      rotation[4 * entities[i] + 1] = sine;
      rotation[4 * entities[i] + 3] = cosine;
    }
  });
  return app;
}

const ballOf = (kind) => new THREE.SphereGeometry(0.5, 8 + kind, 2 * Math.ceil((8 + kind) / 4));
const colorOf = (kind) => new THREE.Color(kind / KINDS, 0.5, 0.5);

/** One InstancedMesh for each kind, whose matrices are written in place. Nothing is culled. */
function asInstances() {
  const meshes = Array.from({ length: KINDS }, (_, kind) => {
    const material = new THREE.MeshStandardMaterial({ color: colorOf(kind) });
    const mesh = new THREE.InstancedMesh(ballOf(kind), material, MOVERS / KINDS);
    mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    mesh.frustumCulled = false;
    return mesh;
  });
  for (const [index, place] of places.entries()) {
    meshes[index % KINDS].setMatrixAt(Math.floor(index / KINDS), new THREE.Matrix4().setPosition(...place));
  }
  function lift(height) {
    for (const { instanceMatrix } of meshes) {
      const { array } = instanceMatrix;
      for (let at = 13; at < array.length; at += 16) array[at] = height;
      instanceMatrix.needsUpdate = true;
    }
  }
  return { meshes, lift };
}

/** The same, with each matrix made from a position and a rotation. */
function asTurningInstances() {
  const { meshes } = asInstances();
  const [matrix, position, rotation] = [new THREE.Matrix4(), new THREE.Vector3(), new THREE.Quaternion()];
  const scale = new THREE.Vector3(1, 1, 1);
  function lift(height) {
    rotation.set(0, Math.sin(height), 0, Math.cos(height));
    for (let index = 0; index < MOVERS; index++) {
      matrix.compose(position.set(places[index][0], height, places[index][2]), rotation, scale);
      meshes[index % KINDS].setMatrixAt(Math.floor(index / KINDS), matrix);
    }
    for (const { instanceMatrix } of meshes) instanceMatrix.needsUpdate = true;
  }
  return { meshes, lift };
}

/** One BatchedMesh for all. It culls each model, as Scarp does, and does not sort them, since they are opaque. */
function asBatch() {
  const balls = Array.from({ length: KINDS }, (_, kind) => ballOf(kind));
  const vertices = balls.reduce((sum, ball) => sum + ball.attributes.position.count, 0);
  const indices = balls.reduce((sum, ball) => sum + ball.index.count, 0);
  const mesh = new THREE.BatchedMesh(MOVERS, vertices, indices, new THREE.MeshStandardMaterial());
  Object.assign(mesh, { frustumCulled: false, sortObjects: false });
  const shapes = balls.map((ball) => mesh.addGeometry(ball));
  const ids = places.map((_, index) => mesh.addInstance(shapes[index % KINDS]));
  for (const [index, id] of ids.entries()) mesh.setColorAt(id, colorOf(index % KINDS));
  const matrix = new THREE.Matrix4();
  function lift(height) {
    for (let index = 0; index < MOVERS; index++) {
      mesh.setMatrixAt(ids[index], matrix.setPosition(places[index][0], height, places[index][2]));
    }
  }
  return { meshes: [mesh], lift };
}

async function moversInThree({ meshes, lift }) {
  const { renderer, frame, finish } = await openThree(SIZE, ['backend=null']);
  const scene = new THREE.Scene().add(new THREE.DirectionalLight(), ...meshes);
  const camera = new THREE.PerspectiveCamera(55, SIZE[0] / SIZE[1]);
  camera.position.fromArray(EYE);
  camera.lookAt(0, 0, 0);
  let frames = 0;
  function step() {
    lift((++frames % 100) / 100);
    frame(() => renderer.render(scene, camera));
  }
  return { step, finish };
}

/** Rocks in chunks, under a camera that travels fast enough to redraw the shadows. */
async function rocksInScarp(count, chunks) {
  const app = await openScarp(true);
  const levels = [0, 0.05, 0.2].map((error) => ({ mesh: boxMesh(), error }));
  const shared = { shapes: Array.from({ length: SHAPES }, () => ({ levels })), material: {} };
  const side = Math.sqrt(chunks);
  const metres = 1024 / side;
  for (let chunk = 0; chunk < chunks; chunk++) {
    const instances = new Float32Array(INSTANCE.stride * Math.ceil(count / chunks));
    for (let at = 0, rock = 0; at < instances.length; at += INSTANCE.stride, rock++) {
      instances.set([metres * random(), 0, metres * random(), 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, rock % SHAPES], at);
    }
    const position = [metres * (chunk % side) - 512, 0, metres * Math.floor(chunk / side) - 512];
    app.world.spawn(Transform({ position }), InstancedMesh({ ...shared, instances }));
  }
  const [camera] = app.world.query(Camera);
  app.addSystem('update', 'travel', ({ frame, world }) => {
    world.store(Transform).position[3 * camera] = 2 * (frame % 100);
  });
  return app;
}

const apps = {
  movers: await moversInScarp(false),
  plain: await moversInScarp(false, NO_EFFECTS),
  turning: await moversInScarp(false, NO_EFFECTS, true),
  shadowed: await moversInScarp(true),
  few: await rocksInScarp(10_000, CHUNKS / 16),
  many: await rocksInScarp(1_000_000, CHUNKS),
};
const peers = {
  instanced: await moversInThree(asInstances()),
  turned: await moversInThree(asTurningInstances()),
  batched: await moversInThree(asBatch()),
};
const time = (...names) =>
  race(Object.fromEntries(names.map((name) => [name, () => (apps[name] ?? peers[name]).step()])), {
    rounds: 200,
    warmUp: 200,
    between: (name) => (apps[name] ? finishFrames(apps[name]) : peers[name].finish()),
  });
const rocks = await time('few', 'many');
const meshes = await time('plain', 'instanced', 'movers', 'batched', 'shadowed');
const turning = await time('turning', 'turned');

report('10,000 moving models of ten kinds: Scarp, no effects', meshes.plain, 'ms');
report('  three.js InstancedMesh, which culls none', meshes.instanced, 'ms');
report('    Scarp against it', meshes.plain / meshes.instanced, 'x', { atMost: 1 });
report('  three.js BatchedMesh, which culls each', meshes.batched, 'ms');
report('    Scarp against it', meshes.plain / meshes.batched, 'x', { atMost: 0.25 });
report('  Scarp, with bounced light, SSR, SSAO, TAA, fog and bloom', meshes.movers, 'ms');
report('    against InstancedMesh', meshes.movers / meshes.instanced, 'x', { atMost: 1 });
report('    against BatchedMesh', meshes.movers / meshes.batched, 'x', { atMost: 0.25 });
report('  Scarp, with those and cascaded shadows', meshes.shadowed, 'ms');
report('The same models, turning too: Scarp, no effects', turning.turning, 'ms');
report('  against InstancedMesh', turning.turning / turning.turned, 'x', { atMost: 1 });
report(`10,000 instances in ${CHUNKS / 16} entities`, rocks.few, 'ms');
report(`1,000,000 instances in ${CHUNKS} entities`, rocks.many, 'ms');
report('  against 10,000', rocks.many / rocks.few, 'x', { atMost: 1.5 });
for (const name of ['few', 'many'])
  report(`  draw calls with ${name}`, apps[name].profiler.counters.get('drawCalls'), '');
for (const app of Object.values(apps)) await finishFrames(app).then(() => app.dispose());
// three.js leaves its device open.
process.exit();
