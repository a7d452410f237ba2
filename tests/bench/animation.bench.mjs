// The main thread's time for a frame of many skinned characters, each at its own time in one clip. Dawn's null driver
// checks every command and draws nothing, so no GPU's time is in these figures.
import { Document, NodeIO } from '@gltf-transform/core';
import { Animator, Camera, createApp, cylinderMesh, DirectionalLight, lookAt, seededRandom, Transform } from 'scarp';
import { animation, playClip } from 'scarp/animation';
import { loadModel, spawnModel } from 'scarp/models';
import { finishFrames, rendering } from 'scarp/render';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { median, race, report } from './measure.mjs';
import { openThree, THREE } from './render/three.mjs';

const SIZE = [640, 360];
const EYE = [0, 60, 60];
const CHARACTERS = 1000;
const FAR_BEHIND = 2000;
const JOINTS = 24;
const KEYS = 30;
const FRAME_SECONDS = 1 / 60;
const random = seededRandom(1);
const starts = Array.from({ length: CHARACTERS }, () => ({
  position: [50 * (random() - 0.5), 0, 50 * (random() - 0.5)],
  time: random(),
}));

/** A column on a chain of joints, each of which sways, as a glb. */
function characterFile() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const each = (length, make) => Array.from({ length }, (_, index) => make(index)).flat();
  const { positions, normals, indices } = cylinderMesh({ segments: 256 });
  const vertices = positions.length / 3;
  const primitive = document
    .createPrimitive()
    .setIndices(accessor('SCALAR', indices))
    .setAttribute('POSITION', accessor('VEC3', positions))
    .setAttribute('NORMAL', accessor('VEC3', normals))
    .setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(each(4 * vertices, (at) => at % JOINTS))))
    .setAttribute('WEIGHTS_0', accessor('VEC4', new Float32Array(4 * vertices).fill(0.25)));
  const skin = document.createSkin();
  const clip = document.createAnimation('sway');
  const times = accessor('SCALAR', new Float32Array(each(KEYS, (key) => key / (KEYS - 1))));
  const scene = document.createScene();
  for (let index = 0, parent = scene; index < JOINTS; index++) {
    const joint = document.createNode(`joint${index}`).setTranslation([0, 0.05, 0]);
    parent.addChild(joint);
    parent = joint;
    skin.addJoint(joint);
    const turns = each(KEYS, (key) => {
      const half = 0.2 * Math.sin(index + (2 * Math.PI * key) / (KEYS - 1));
      return [Math.sin(half), 0, 0, Math.cos(half)];
    });
    const sampler = document
      .createAnimationSampler()
      .setInput(times)
      .setOutput(accessor('VEC4', new Float32Array(turns)));
    const channel = document.createAnimationChannel().setTargetNode(joint).setTargetPath('rotation');
    clip.addSampler(sampler).addChannel(channel.setSampler(sampler));
  }
  scene.addChild(document.createNode('body').setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin));
  return new NodeIO().writeBinary(document);
}

async function inScarp(file, count, { castShadow = false, alwaysPosed = false, behind = 0 }) {
  const app = await createApp({ plugins: [rendering({ size: SIZE, driver: 'none' }), animation()] });
  const { world } = app;
  world.spawn(Transform({ position: EYE, rotation: lookAt(EYE, [0, 0, 0]) }), Camera());
  world.spawn(Transform({ rotation: lookAt([1, 2, 1], [0, 0, 0]) }), DirectionalLight({ castShadow }));
  const model = await loadModel(`data:model/gltf-binary;base64,${Buffer.from(file).toString('base64')}`);
  for (const { position, time } of starts.slice(0, count)) {
    const root = spawnModel(world, model, { position });
    playClip(world, root, 'sway', { time });
    world.set(root, Animator, { alwaysPosed });
  }
  for (let index = 0; index < behind; index++) {
    const { position, time } = starts[index % CHARACTERS];
    playClip(world, spawnModel(world, model, { position: [position[0], 0, position[2] + FAR_BEHIND] }), 'sway', {
      time,
    });
  }
  return app;
}

async function inThree(file) {
  const { renderer, frame } = await openThree(SIZE, ['backend=null']);
  const scene = new THREE.Scene().add(new THREE.DirectionalLight());
  const loaded = await new GLTFLoader().parseAsync(file.slice().buffer, '');
  const mixers = starts.map(({ position, time }) => {
    const character = clone(loaded.scene);
    character.position.fromArray(position);
    scene.add(character);
    const mixer = new THREE.AnimationMixer(character);
    mixer.clipAction(loaded.animations[0]).play().time = time;
    return mixer;
  });
  const camera = new THREE.PerspectiveCamera(55, SIZE[0] / SIZE[1]);
  camera.position.fromArray(EYE);
  camera.lookAt(0, 0, 0);
  return () => {
    for (const mixer of mixers) mixer.update(FRAME_SECONDS);
    frame(() => renderer.render(scene, camera));
  };
}

/** The median growth of the heap in a frame. A frame in which garbage is collected falls below it. */
function bytesAllocated(app) {
  const growths = Array.from({ length: 31 }, () => {
    const before = process.memoryUsage().heapUsed;
    app.step(FRAME_SECONDS);
    return process.memoryUsage().heapUsed - before;
  });
  return median(growths);
}

const file = await characterFile();
const apps = {
  few: await inScarp(file, CHARACTERS / 10, { alwaysPosed: true }),
  many: await inScarp(file, CHARACTERS, { alwaysPosed: true }),
  bySize: await inScarp(file, CHARACTERS, {}),
  shadowed: await inScarp(file, CHARACTERS, { alwaysPosed: true, castShadow: true }),
};
const steps = Object.fromEntries(Object.entries(apps).map(([name, app]) => [name, () => app.step(FRAME_SECONDS)]));
await race(steps, { rounds: 1, warmUp: 100 });
const bytes = { few: bytesAllocated(apps.few), many: bytesAllocated(apps.many) };
const times = await race({ ...steps, three: await inThree(file) }, { rounds: 15 });

report(`1,000 skinned characters of ${JOINTS} joints: three.js, no shadows`, times.three, 'ms');
report('  Scarp, no shadows, each posed in every frame too', times.many, 'ms');
report('  against three.js', times.many / times.three, 'x');
report('  Scarp, with cascaded shadows', times.shadowed, 'ms');
report('  Scarp, no shadows, each posed as often as its size asks', times.bySize, 'ms');
for (const [name, count] of [
  ['few', CHARACTERS / 10],
  ['many', CHARACTERS],
]) {
  report(`  allocated in a frame of ${count}`, bytes[name] / 1000, 'kB');
  report(`  draw calls with ${count}`, apps[name].profiler.counters.get('drawCalls'), '');
}
for (const app of Object.values(apps)) await finishFrames(app).then(() => app.dispose());

const [alone, crowded] = [
  await inScarp(file, 200, { castShadow: true }),
  await inScarp(file, 200, { castShadow: true, behind: 4800 }),
];
const unseen = await race(
  {
    alone: () => alone.step(FRAME_SECONDS),
    crowded: () => crowded.step(FRAME_SECONDS),
    untimed: () => Promise.all([alone, crowded].map(finishFrames)),
  },
  { rounds: 60, warmUp: 60 },
);
report('200 characters in view, with shadows', unseen.alone, 'ms');
report('  and 4,800 far behind, against the 200', unseen.crowded / unseen.alone, 'x', { atMost: 4 });
for (const app of [alone, crowded]) await app.dispose();
// three.js leaves its device open.
process.exit();
