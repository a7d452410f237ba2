// What shadows cost: the main thread's time under 200 lamps, on the null driver, and whole frames on the adapter.
import {
  AreaLight,
  boxMesh,
  Camera,
  createApp,
  DirectionalLight,
  lookAt,
  Mesh,
  PointLight,
  Sky,
  Transform,
} from 'scarp';
import { finishFrames, rendering, settleScene } from 'scarp/render';
import { race, report } from './measure.mjs';

const LAMPS = 200;
const LIGHTS = {
  point: (castShadow) => PointLight({ range: 9, castShadow }),
  area: (castShadow) => AreaLight({ shape: 'sphere', intensity: 50, range: 9, castShadow }),
};

/** A square of pillars, each with a lamp beside it if there is a `light`. Gives a function that draws a frame. */
async function square({ light, sun, walks = false, ...options }) {
  const app = await createApp({ plugins: [rendering({ bouncedLight: false, probes: false, ...options })] });
  const { world } = app;
  const solid = Mesh({ geometry: boxMesh(), material: { roughness: 0.9 } });
  world.spawn(Transform({ position: [0, -0.5, 0], scale: [200, 1, 200] }), solid);
  for (let index = 0; index < LAMPS; index++) {
    const [x, z] = [8 * (index % 20) - 76, -8 * Math.floor(index / 20)];
    world.spawn(Transform({ position: [x, 3, z], scale: [0.6, 6, 0.6] }), solid);
    if (light) world.spawn(Transform({ position: [x + 2, 3, z + 1] }), light);
  }
  if (sun) world.spawn(Transform({ rotation: lookAt([2, 1, 1], [0, 0, 0]) }), sun);
  world.spawn(Sky({ color: [0.01, 0.01, 0.02] }));
  world.spawn(Transform({ position: [0, 4, 8], rotation: lookAt([0, 4, 8], [0, 0, -6]) }), Camera());
  const walker = world.spawn(Transform({ scale: [0.5, 1.8, 0.5] }), solid);
  await settleScene(app);
  let steps = 0;
  const step = () => {
    if (walks) world.set(walker, Transform, { position: [5 * Math.sin(0.01 * ++steps), 0.9, -4] });
    app.step();
  };
  return { app, step };
}

async function timeAll(scenes, run, options) {
  const entries = Object.entries(scenes);
  const times = await race(Object.fromEntries(entries.map(([name, scene]) => [name, () => run(scene)])), options);
  for (const [, { app }] of entries) await app.dispose();
  return times;
}

// The adapter goes first, because it finds a software driver where there is no other.
const size = [640, 360];
const drawn = {};
for (const [kind, light] of Object.entries(LIGHTS)) {
  for (const casts of [false, true]) drawn[`${kind} ${casts}`] = await square({ size, light: light(casts) });
}
for (const castShadow of [false, true]) {
  drawn[`sun ${castShadow}`] = await square({ size, sun: DirectionalLight({ castShadow }) });
}
const adapter = drawn['sun true'].app.profiler.adapter.name;
const wholeFrame = ({ app, step }) => {
  step();
  return finishFrames(app);
};
const frames = await timeAll(drawn, wholeFrame, { rounds: 11, warmUp: 3 });
console.log(`Still frames of ${size.join('x')} on ${adapter}`);
for (const kind of ['sun', 'point', 'area']) {
  report(`${kind} light: with shadows, over without`, frames[`${kind} true`] / frames[`${kind} false`], 'x');
}

const scenes = {
  none: await square({ driver: 'none', light: LIGHTS.point(false) }),
  still: await square({ driver: 'none', light: LIGHTS.point(true) }),
  walker: await square({ driver: 'none', light: LIGHTS.point(true), walks: true }),
};
const between = () => Promise.all(Object.values(scenes).map(({ app }) => finishFrames(app)));
const mainThread = await timeAll(scenes, ({ step }) => step(), { rounds: 200, warmUp: 100, between });
report(`The main thread under ${LAMPS} lamps with no shadows`, mainThread.none, 'ms');
report('  with shadows, all still, over that', mainThread.still / mainThread.none, 'x');
report('  with a figure walking among them, over that', mainThread.walker / mainThread.none, 'x');
