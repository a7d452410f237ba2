// Draws a glossy walled yard on one adapter, in Scarp and in three.js with screen-space reflections.
import { boxMesh, Camera, createApp, lookAt, Mesh, ReflectionProbeVolume, Sky, Transform } from 'scarp';
import { finishFrames, rendering, settleScene } from 'scarp/render';
import { median, race, report } from './measure.mjs';
import { courtyard } from './render/courtyard.mjs';
import { openThree, reflectingPipeline, THREE, uniformEnvironment } from './render/three.mjs';

const SIZE = [640, 360];
const ROUNDS = { rounds: 21, warmUp: 12 };
const { boxes, sky, camera, probe } = courtyard();

async function inScarp(settings) {
  const app = await createApp({ plugins: [rendering({ size: SIZE, ...settings })] });
  const { world } = app;
  const geometry = boxMesh();
  for (const { position, size, emissive, roughness = 1 } of boxes) {
    const material = { baseColor: emissive ? [0, 0, 0] : [1, 1, 1], metallic: 1, roughness, emissive };
    world.spawn(Transform({ position, scale: size }), Mesh({ geometry, material }));
  }
  const { eye, target, fieldOfView } = camera;
  world.spawn(Transform({ position: eye, rotation: lookAt(eye, target) }), Camera({ fieldOfView }));
  world.spawn(Transform({ position: probe.position }), ReflectionProbeVolume({ size: probe.size, blend: 0 }));
  world.spawn(Sky({ color: sky }));
  await settleScene(app);
  return app;
}

async function inThree() {
  const { renderer, frame, finish } = await openThree(SIZE);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(...sky);
  scene.environment = uniformEnvironment(sky);
  const geometry = new THREE.BoxGeometry();
  for (const { position, size, emissive, roughness = 1 } of boxes) {
    const material = new THREE.MeshStandardMaterial({ color: emissive ? 0 : 0xffffff, metalness: 1, roughness });
    material.emissive.fromArray(emissive ?? [0, 0, 0]);
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.fromArray(position);
    mesh.scale.fromArray(size);
    scene.add(mesh);
  }
  const eye = new THREE.PerspectiveCamera(camera.fieldOfView, SIZE[0] / SIZE[1], 0.1, 200);
  eye.position.fromArray(camera.eye);
  eye.lookAt(...camera.target);
  const pipeline = await reflectingPipeline(renderer, scene, eye);
  return () => {
    frame(() => pipeline.render());
    return finish();
  };
}

// Scarp goes first, because it finds a software driver where there is no other.
// Each has an app of its own, since a change of settings has the surroundings drawn again.
const plain = await inScarp({ fog: 0, bloom: 0 });
const app = await inScarp({});
function frameOf(which) {
  which.step();
  return finishFrames(which);
}
const times = await race({ plain: () => frameOf(plain), full: () => frameOf(app), three: await inThree() }, ROUNDS);

const { name, software } = app.profiler.adapter;
console.log(`${SIZE.join('x')} on ${name}${software ? ', a software adapter' : ''}`);
report('three.js, half-resolution stochastic SSR', times.three, 'ms');
report('Scarp, three tiers', times.plain, 'ms');
report('  against three.js', times.plain / times.three, 'x', { atMost: 0.25 });
report('Scarp, with fog and bloom too', times.full, 'ms');
report('  against three.js', times.full / times.three, 'x');

const passes = {};
app.profiler.listen(({ kind, name, durationMs }) => {
  if (kind === 'pass') passes[name] = [...(passes[name] ?? []), durationMs];
});
for (let frame = 0; frame < ROUNDS.rounds; frame++) await frameOf(app);
for (const [pass, durations] of Object.entries(passes)) report(`  pass: ${pass}`, median(durations), 'ms');
await Promise.all([plain.dispose(), app.dispose()]);
// three.js leaves its device open.
process.exit();
