// A game that uses every part of Scarp that has a worker, WebAssembly or a script that loads late.
import {
  Camera,
  ChunkLayers,
  Collider,
  createApp,
  DirectionalLight,
  lookAt,
  NavAgent,
  NavArrived,
  RigidBody,
  Saved,
  Sky,
  Terrain,
  Transform,
} from 'scarp';
import { loadModel, spawnModel } from 'scarp/models';
import { navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { finishFrames, RenderSettings, rendering, settleScene } from 'scarp/render';
import { loadWorld, saveWorld } from 'scarp/saves';
import { streaming } from 'scarp/streaming';
import { forest } from './forest.js';

const SIDE = 33;

const canvas = document.querySelector('canvas');
const app = await createApp({ plugins: [rendering({ canvas, draw: 'none' }), streaming(), physics(), navigation()] });
const { world } = app;
const source = { width: SIDE, height: SIDE, cellSize: [2, 2], heights: new Float32Array(SIDE * SIDE) };
world.resource(ChunkLayers).set(forest);
world.spawn(Terrain({ source, material: { baseColor: [0.5, 0.02, 0.02], roughness: 0.9 } }));
world.spawn(Sky({ color: [0.2, 0.4, 1] }));
world.spawn(Transform({ rotation: lookAt([1, 1, 3], [0, 0, 0]) }), DirectionalLight());
world.spawn(Transform({ position: [32, 5, 90] }), Camera());
const model = await loadModel(new URL('./sign.gltf', import.meta.url));
world.add(spawnModel(world, model, { position: [32, 5, 80] }), Saved());
loadWorld(world, saveWorld(world));
await settleScene(app);

const ball = world.spawn(Transform({ position: [1, 1.5, 1] }), RigidBody(), Collider({ shape: 'sphere', radius: 0.5 }));
const arrivals = world.reader(NavArrived);
world.spawn(Transform({ position: [60, 0, 62] }), NavAgent({ target: [63, 0, 62] }));
while (arrivals.read().length === 0) await app.advance(0.08);
for (let frame = 0; frame < 20; frame++) await app.advance(0.08);
world.resource(RenderSettings).draw = 'all';
await app.advance();
await finishFrames(app);
const ballHeight = world.get(ball, Transform).position[1];
document.body.dataset.ready = JSON.stringify({ ballHeight, ...Object.fromEntries(app.profiler.counters) });
