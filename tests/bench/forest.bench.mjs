// The main thread's cost of a world of a million trees against one of ten thousand, and a forest's frame beside three.js.
// Usage: npm run bench -- forest [TREES [WxH]]
import {
  Biome,
  Camera,
  createApp,
  DirectionalLight,
  Ground,
  InstancedMesh,
  lookAt,
  Mesh,
  Sky,
  Terrain,
  Transform,
} from 'scarp';
import { finishFrames, RenderSettings, rendering, settleScene } from 'scarp/render';
import { streaming } from 'scarp/streaming';
import { Trees, vegetation } from 'scarp/vegetation';
import { makePlantArt } from '../../dist/assets/plants/plant-art.js';
import { race, report } from './measure.mjs';
import { forestInThree } from './render/three-forest.mjs';

const TREES = Number(process.argv[2] ?? 1_000_000);
const SIZE = (process.argv[3] ?? '1920x1080').split('x').map(Number);
const DENSITY = 300;
const CELL_METRES = 5;
const FIELD_OF_VIEW = 60;
const SKY = [0.3, 0.45, 0.7];
const TOWARDS_SUN = [1, 0.8, 0.4];
const heightAt = (x, z) => 40 * Math.sin(x / 310) * Math.cos(z / 420) + 8 * Math.sin(z / 90);

/** A world that would hold `trees` at the full density, and has `share` of them. */
async function forest(trees, share, options) {
  const width = Math.ceil(Math.sqrt((trees / DENSITY) * 10_000) / CELL_METRES) + 1;
  const heights = new Float32Array(width * width).map((_, at) =>
    heightAt((at % width) * CELL_METRES, Math.floor(at / width) * CELL_METRES),
  );
  const app = await createApp({ plugins: [rendering({ size: SIZE, ...options }), streaming(), vegetation()] });
  const { world } = app;
  const material = { baseColor: [0.06, 0.08, 0.03], roughness: 1 };
  world.spawn(Terrain({ source: { width, height: width, cellSize: [CELL_METRES, CELL_METRES], heights }, material }));
  world.spawn(
    Biome({ source: { plants: { spruce: { form: 'spruce', height: [10, 28], density: share * DENSITY } } } }),
  );
  world.spawn(Sky({ color: SKY }));
  world.spawn(Transform({ rotation: lookAt(TOWARDS_SUN, [0, 0, 0]) }), DirectionalLight());
  const camera = world.spawn(Transform(), Camera({ fieldOfView: FIELD_OF_VIEW }));
  const side = (width - 1) * CELL_METRES;
  /** From near a corner, towards the opposite one. */
  const poseAt = (metres, above) => {
    const along = 0.1 * side + metres;
    const y = heightAt(along, along) + above;
    return [
      [along, y, along],
      [along + 100, y - 0.3 * above, along + 100],
    ];
  };
  const look = (eye, target) => world.set(camera, Transform, { position: eye, rotation: lookAt(eye, target) });
  look(...poseAt(0, 40));
  await settleScene(app);
  return { app, world, poseAt, look };
}

async function mainThread() {
  const worlds = {
    many: await forest(TREES, 1, { driver: 'none' }),
    few: await forest(TREES, 0.01, { driver: 'none' }),
  };
  for (const { world } of Object.values(worlds)) {
    report('trees in a world', world.resource(Trees).within(world.resource(Ground).extent).length, '');
  }
  for (const [motion, metresPerFrame] of [
    ['still', 0],
    ['flying at 30 m/s', 0.35],
  ]) {
    const totals = { many: 0, few: 0 };
    const frames = 600;
    for (let frame = 0; frame < frames; frame++) {
      for (const [name, { app, look, poseAt }] of Object.entries(worlds)) {
        look(...poseAt(frame * metresPerFrame, 40));
        const startMs = performance.now();
        app.step();
        totals[name] += performance.now() - startMs;
        await finishFrames(app);
        await new Promise((resolve) => setTimeout(resolve, 2));
      }
    }
    report(`${motion}: main thread with many trees`, totals.many / frames, 'ms');
    report(`${motion}: over that with a hundredth of them`, totals.many / totals.few, 'x', { atMost: 1.5 });
  }
  for (const { app } of Object.values(worlds)) await app.dispose();
}

const shown = (world, component) =>
  Array.from(world.query(component), (entity) => ({
    ...world.get(entity, component),
    ...world.get(entity, Transform),
  })).filter(({ visible }) => visible);

/** Both draw the same trees with a sun, a sky and temporal anti-aliasing, and no shadows. Only Scarp's sway and pass light. */
async function besideThree() {
  const off = {
    shadows: false,
    ambientOcclusion: false,
    screenSpace: false,
    bouncedLight: false,
    worldRays: false,
    fog: 0,
    bloom: 0,
  };
  const { app, world, poseAt, look } = await forest(TREES / 10, 1, off);
  const release = world.resource(Ground).hold(world.resource(Ground).extent);
  await settleScene(app);
  const batches = shown(world, InstancedMesh);
  const grounds = shown(world, Mesh);
  release();
  // Scarp's errors are for 1.5 pixels and a tree 1 tall, whose bounding sphere has a radius of a little over a half.
  const impostorPixels = (0.55 * 1.5) / batches[0].shapes[0].levels.at(-1).error;
  const art = await makePlantArt({ form: 'spruce', isTree: true });
  const scene = { art, batches, grounds, towardsSun: TOWARDS_SUN, sky: SKY };
  const three = await forestInThree(scene, { size: SIZE, lodPixels: 1.5, impostorPixels, fieldOfView: FIELD_OF_VIEW });
  for (const [place, above] of [
    ['among the trees', 2],
    ['from 40 m', 40],
    ['from 300 m', 300],
  ]) {
    look(...poseAt(0, above));
    await settleScene(app);
    const scarp = async () => {
      await app.advance();
      await finishFrames(app);
    };
    const times = await race({ scarp, three: () => three.draw(...poseAt(0, above)) }, { rounds: 7, warmUp: 4 });
    const stop = app.profiler.listen(() => undefined);
    app.profiler.gauge('trianglesDrawn', 0);
    await scarp();
    stop();
    report(`${place}: Scarp's frame on ${app.profiler.adapter.name}`, times.scarp, 'ms');
    report(`${place}: three.js's frame over Scarp's`, times.three / times.scarp, 'x', { atLeast: 1 });
    report(
      `${place}: Scarp's triangles on ${world.resource(RenderSettings).quality}`,
      app.profiler.counters.get('trianglesDrawn'),
      '',
      { atMost: 3.3e6 },
    );
  }
  await app.dispose();
}

await mainThread();
await besideThree();
process.exit();
