// Bounced light in a hut and a canyon, on one adapter: Scarp at its defaults, and three.js with VXGI and with SSGI.
// Error is a share of a path tracer's light, over what is in shade. Usage: npm run bench -- bounce [hut | canyon]
import { vec3 } from 'gl-matrix';
import { createApp, lookAt, Transform } from 'scarp';
import { captureFrame, finishFrames, rendering, settleScene } from 'scarp/render';
import { canyon, errorsOf, hut, spawnScene, traceReference } from '../support/traced-scenes.mjs';
import { race, report } from './measure.mjs';
import { bouncingInThree } from './render/three-bounce.mjs';

const SIZE = [640, 360];
const ROUNDS = { rounds: 9, warmUp: 3 };
/** Still frames that come before the timed ones, so that every temporal filter is full when the picture is taken. */
const FILLING_FRAMES = 12;
const SUN_DEGREES_A_FRAME = 0.5;

// three.js has the advantage of knowing each scene: its shadow map and voxels are fitted to it, and its options are those
// that came closest to the path tracer of some ten tried for each. "Quick" has the cones of its example. With its default
// `aoDistance` of 1 m, a roof would not hide the sky.
const QUICK_VXGI = { resolution: 64, aoDistance: 0 };
const FINE_VXGI = { ...QUICK_VXGI, bounces: 2, directionalRadiance: true, coneAngle: 25 };
const MEDIUM_SSGI = { sliceCount: 2, stepCount: 8, thickness: 10, radius: 25 };
const SCENES = {
  hut: {
    scene: hut(),
    bounds: [
      [-5, -0.5, -4],
      [7, 3.5, 4],
    ],
    peers: {
      'VXGI, tuned': { ...FINE_VXGI, aoIntensity: 4, giIntensity: 0.6 },
      'VXGI, quick': { ...QUICK_VXGI, aoIntensity: 4, giIntensity: 0.6 },
      'SSGI, tuned': { ...MEDIUM_SSGI, aoIntensity: 4, giIntensity: 0.3 },
    },
  },
  canyon: {
    scene: canyon(),
    bounds: [
      [-60, -4, -160],
      [60, 80, 160],
    ],
    peers: {
      'VXGI, tuned': FINE_VXGI,
      'VXGI, quick': QUICK_VXGI,
      'SSGI, tuned': { ...MEDIUM_SSGI, aoIntensity: 2 },
    },
  },
};

async function inScarp(scene) {
  const app = await createApp({ plugins: [rendering({ size: SIZE })] });
  const { sun } = spawnScene(app.world, scene);
  await settleScene(app);
  const { name, software } = app.profiler.adapter;
  return {
    adapter: `${name}${software ? ', a software adapter' : ''}`,
    turnSun: (direction) => app.world.set(sun, Transform, { rotation: lookAt(direction, [0, 0, 0]) }),
    draw() {
      app.step();
      return finishFrames(app);
    },
    capture: () => captureFrame(app, { linear: true }),
    dispose: () => app.dispose(),
  };
}

/** Races the renderers, and takes each one's error after its last frame. `before` gets it and its frames still to come. */
async function measure(renderers, reference, { rounds, warmUp }, before) {
  const turnsOf = (renderer) => {
    let left = rounds + warmUp;
    return () => {
      left--;
      before?.(renderer, left);
      return renderer.draw();
    };
  };
  const entries = Object.entries(renderers);
  const times = await race(Object.fromEntries(entries.map(([name, one]) => [name, turnsOf(one)])), { rounds, warmUp });
  const results = {};
  for (const [name, renderer] of entries) {
    results[name] = { time: times[name], error: errorsOf(await renderer.capture(), reference).shade };
  }
  return results;
}

function reportAll(title, { Scarp: own, ...peers }) {
  console.log(title);
  report('  Scarp: error', own.error, '');
  report('  Scarp: a frame', own.time, 'ms');
  for (const [name, { error, time }] of Object.entries(peers)) {
    report(`  three.js, ${name}: error`, error, '');
    report(`  three.js, ${name}: a frame`, time, 'ms');
    report("    Scarp's error against it", own.error / error, 'x', { atMost: 1 });
    report("    Scarp's time against it", own.time / time, 'x', { atMost: 1 });
  }
}

async function compare(name, { scene, bounds, peers }) {
  const reference = traceReference(scene, SIZE, { stride: 24, margin: 5, paths: 4000 });
  // Scarp goes first, because it finds a software driver where there is no other.
  const renderers = { Scarp: await inScarp(scene) };
  for (const [peer, options] of Object.entries(peers)) {
    renderers[peer] = await bouncingInThree(scene, { size: SIZE, bounds, technique: peer.split(',')[0], options });
  }
  console.log(`\nThe ${name}, ${SIZE.join('x')} on ${renderers.Scarp.adapter}`);
  reportAll('Still', await measure(renderers, reference, { ...ROUNDS, warmUp: ROUNDS.warmUp + FILLING_FRAMES }));

  // The sun jumps back, and comes to where it was traced in the last frame. So the error includes any lag.
  const turn = (renderer, framesLeft) => {
    const angle = (framesLeft * SUN_DEGREES_A_FRAME * Math.PI) / 180;
    renderer.turnSun(vec3.rotateY([0, 0, 0], scene.sun.direction, [0, 0, 0], angle));
  };
  reportAll(
    `While the sun turns by ${SUN_DEGREES_A_FRAME}° a frame`,
    await measure(renderers, reference, ROUNDS, turn),
  );
  for (const renderer of Object.values(renderers)) await renderer.dispose();
}

const [wanted] = process.argv.slice(2);
if (wanted && !Object.hasOwn(SCENES, wanted)) {
  console.error(`There is no scene "${wanted}". Choose from: ${Object.keys(SCENES).join(', ')}.`);
  process.exit(2);
}
for (const name of wanted ? [wanted] : Object.keys(SCENES)) await compare(name, SCENES[name]);
// three.js leaves its device open.
process.exit();
