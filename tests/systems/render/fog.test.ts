import { vec3 } from 'gl-matrix';
import {
  DirectionalLight,
  FogVolume,
  lookAt,
  Mesh,
  PointLight,
  ReflectionProbeVolume,
  RenderFeatures,
  SpotLight,
  screenEffect,
  Transform,
} from 'scarp';
import { finishFrames } from 'scarp/render';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { BLACK, difference, expectColor, glowing, RED, SKY, silver, useStudio, WHITE } from '../../support/gpu.js';
import { box, intersect, lightsSeenFrom, pixelDirection } from '../../support/path-tracer.mjs';
import { meshOf } from '../../support/traced-scenes.mjs';

const studio = useStudio();
const SOOT = glowing(BLACK);
const ANISOTROPY = 0.6;

const evenFog = (fog) => Object.assign(studio.settings, { fog, fogHeight: Infinity });
const volume = (transform, values) => studio.world.spawn(Transform(transform), FogVolume({ blend: 0, ...values }));
const spawnSun = (direction) =>
  studio.world.spawn(Transform({ rotation: lookAt(direction, [0, 0, 0]) }), DirectionalLight());
const wallAt = (distance, material = SOOT) =>
  studio.box([0, 0, -distance - 0.5], [4 * distance, 4 * distance, 1], material);
const expectWithin = (actual, expected, share) =>
  expect(Math.abs(actual / expected - 1), `${actual} should be ${expected}`).toBeLessThan(share);

/** Half Henyey and Greenstein's, and half isotropic. */
function phase(cosine, g = ANISOTROPY) {
  return (1 + (1 - g * g) / (1 + g * g - 2 * g * cosine) ** 1.5) / (8 * Math.PI);
}

/** The light that even fog scatters once towards the eye, by small steps as far as the first solid. */
function scattered(scene, eye, direction, density, lightsAt = (point) => lightsSeenFrom(scene, point)) {
  const steps = 400;
  const step = (intersect(scene, eye, direction)?.distance ?? 8 / density) / steps;
  let sum = 0;
  for (let metres = step / 2; metres < steps * step; metres += step) {
    for (const light of lightsAt(vec3.scaleAndAdd([0, 0, 0], eye, direction, metres))) {
      sum +=
        light.illuminance[1] *
        phase(vec3.dot(direction, light.direction)) *
        density *
        step *
        Math.exp(-density * metres);
    }
  }
  return sum;
}

/** Spawns solids that reflect nothing, so that the picture shows the fog alone. */
function stage({ solids, sun, lamps = [], camera }) {
  for (const solid of solids) {
    const { position, geometry } = meshOf(solid);
    studio.box(position, [1, 1, 1], SOOT, { geometry });
  }
  if (sun) spawnSun(sun.direction);
  for (const { position, intensity } of lamps) studio.world.spawn(Transform({ position }), PointLight({ intensity }));
  studio.setSky({ color: BLACK });
  studio.look(camera.eye, camera.target);
}

/** The summed error of a picture's green, as a share of the true light. */
function errorOf(picture, scene, density, lightsAt?) {
  const camera = { ...scene.camera, fieldOfView: 50 };
  let [error, light] = [0, 0];
  for (let y = 4; y < picture.height; y += 13) {
    for (let x = 4; x < picture.width; x += 13) {
      const direction = pixelDirection(camera, [picture.width, picture.height], [x, y]);
      const truth = scattered(scene, camera.eye, direction, density, lightsAt);
      error += Math.abs(picture.pixel(x, y)[1] - truth);
      light += truth;
    }
  }
  return error / light;
}

/** A room of 6 by 3 by 8 m, with walls of 0.3 m, and perhaps a window in that towards +X. */
function room(hasWindow) {
  const sunny = hasWindow
    ? [
        box([3, 0, -4], [3.3, 3, -1.8], {}),
        box([3, 0, -0.2], [3.3, 3, 4], {}),
        box([3, 0, -1.8], [3.3, 1.2, -0.2], {}),
        box([3, 2.7, -1.8], [3.3, 3, -0.2], {}),
      ]
    : [box([3, 0, -4], [3.3, 3, 4], {})];
  const solids = [
    ...sunny,
    box([-3.3, -0.3, -4.3], [3.3, 0, 4.3], {}),
    box([-3.3, 3, -4.3], [3.3, 3.3, 4.3], {}),
    box([-3.3, 0, -4], [-3, 3, 4], {}),
    box([-3.3, 0, -4.3], [3.3, 3, -4], {}),
    box([-3.3, 0, 4], [3.3, 3, 4.3], {}),
  ];
  return {
    solids,
    sun: { direction: [1, 0.5, 0], intensity: 6 },
    camera: { eye: [2, 1.5, 3.5], target: [0, 1.3, -4] },
  };
}

const brightest = ({ data }) => data.reduce((most, value) => Math.max(most, value), 0);

/** Replaces the picture with what a plugin's `fogged` puts before black at a distance. Returns what undoes that. */
function showFogAt(distance) {
  const wgsl = `fn effect(uv: vec2f) -> vec3f { return fogged(vec3f(0.0), positionAt(uv + view.jitter, ${distance})); }`;
  return studio.world.resource(RenderFeatures).add(screenEffect({ name: 'fog alone', reads: ['lights'], wgsl }));
}

/** The names of the passes of the next frame. */
async function passesOfFrame() {
  const names = new Set();
  await finishFrames(studio.app);
  const stop = studio.app.profiler.listen(({ kind, name }) => kind === 'pass' && names.add(name));
  await studio.next();
  stop();
  return [...names];
}

beforeEach(() => studio.look([0, 0, 0], [0, 0, -1]));

describe('thick fog', () => {
  test('vanishes under a uniform sky, and takes each colour by Beer’s law', async () => {
    evenFog(0.05);
    const wall = wallAt(20, glowing(SKY));
    volume({ position: [3, 0, -10] }, { density: 0.3, blend: 2 });
    for (const pixel of (await studio.shoot()).pixels()) expect(difference(pixel, SKY)).toBeLessThan(0.01);
    studio.world.despawn(wall);
    wallAt(20);
    studio.world.despawn(studio.world.query(FogVolume)[0]);
    studio.settings.fogTint = [2, 1, 0.5];
    expectColor(
      (await studio.shoot()).at([0, 0, -20]),
      [0.5, 0.5, 0.5].map((part) => part * (1 - Math.exp(-1))),
      0.01,
    );
  });

  test('hides the sky, and glows towards the sun by its phase function', async () => {
    evenFog(0.05);
    studio.setSky({ color: BLACK });
    spawnSun([0, 0.5, -1]);
    for (const toward of [
      [0, 0.1, -1],
      [1, 0.1, 0],
      [0, 0.1, 1],
    ]) {
      studio.look([0, 0, 0], toward);
      const cosine = Math.cos(vec3.angle(toward, [0, 0.5, -1]));
      expectWithin((await studio.shoot()).at(toward)[1], 6 * phase(cosine), 0.06);
    }
    studio.settings.fogAnisotropy = 0;
    expectWithin((await studio.shoot()).at([0, 0.1, 1])[1], 6 / (4 * Math.PI), 0.02);
  });

  test('comes out of thin fog with no step', async () => {
    wallAt(300);
    spawnSun([1, 1, 0]);
    let before = 0;
    for (let fog = 4e-4; fog < 2.5e-3; fog *= 1.15) {
      evenFog(fog);
      const now = (await studio.shoot(1)).at([0, 0, -300])[1];
      if (before) expectWithin(now, 1.15 * before, 0.1);
      before = now;
    }
  });

  test.each(['low', 'medium'])('shows the shaft from a window in its first frame, at %s', async (quality) => {
    const scene = room(true);
    stage(scene);
    Object.assign(evenFog(0.05), { quality });
    studio.resize(320, 180);
    expect(errorOf(await studio.shoot(1), scene, 0.05)).toBeLessThan(0.12);
  });

  test('lets neither the sun nor a lamp through the walls of a closed room', async () => {
    stage({ ...room(false), lamps: [{ position: [3.6, 1.5, -2], intensity: 100 }] });
    evenFog(0.1);
    // Along the sunny wall, and straight at it. Outside, the fog's radiance is over 0.3.
    for (const target of [
      [2.9, 1.5, -4],
      [3, 2, 2],
    ]) {
      studio.look([2.7, 1.5, 3.5], target);
      expect(brightest(await studio.shoot())).toBeLessThan(1e-3);
    }
  });

  test('glows round a lamp, but not in the shadow of a wall', async () => {
    const scene = {
      solids: [box([-40, -40, -13], [40, 40, -12], {}), box([1, -6, -11], [1.2, 6, -1.5], {})],
      lamps: [{ position: [-1, 0.3, -6], intensity: 20 }],
      camera: { eye: [1.1, 0, 0], target: [0, 0, -6] },
    };
    stage(scene);
    Object.assign(evenFog(0.05), { quality: 'medium' });
    studio.resize(320, 180);
    const picture = await studio.shoot(1);
    expect(errorOf(picture, scene, 0.05)).toBeLessThan(0.1);
    expect(picture.at([4, 0, -12])[1]).toBeLessThan(0.25 * picture.at([-10, 0, -12])[1]);
  });

  test('shows a spot’s beam against the sky, and nothing beside it', async () => {
    const [position, target] = [
      [-5, 3, -9],
      [5, -3, -7],
    ];
    const scene = { solids: [], camera: { eye: [0, 0, 0], target: [0, 0, -1] } };
    stage(scene);
    const beam = SpotLight({ intensity: 100, innerAngle: 10, outerAngle: 25 });
    studio.world.spawn(Transform({ position, rotation: lookAt(position, target) }), beam);
    const [inner, outer] = [10, 25].map((degrees) => Math.cos((degrees * Math.PI) / 180));
    const lightsAt = (point) => {
      const toLamp = vec3.subtract([0, 0, 0], position, point);
      const cosine = Math.cos(vec3.angle(toLamp, vec3.subtract([0, 0, 0], position, target)));
      const cone = Math.min(Math.max((cosine - outer) / (inner - outer), 0), 1) ** 2;
      return [
        { illuminance: [0, (100 * cone) / vec3.squaredLength(toLamp)], direction: vec3.normalize(toLamp, toLamp) },
      ];
    };
    Object.assign(evenFog(0.1), { quality: 'medium' });
    studio.resize(320, 180);
    const picture = await studio.shoot(1);
    expect(errorOf(picture, scene, 0.1, lightsAt)).toBeLessThan(0.2);
    expect(picture.at([-5, -3, -9])[1]).toBe(0);
  });

  test('does not flicker with the picture’s jitter, or when it comes to rest, and answers a change at once', async () => {
    stage(room(true));
    evenFog(0.05);
    // The fog before a plane in the room, which has no outlines of its own for the jitter to move.
    onTestFinished(showFogAt(5));
    const first = await studio.shoot(9);
    for (const frames of [1, 1, 1, 60, 1, 1]) {
      const { data } = await studio.next(frames);
      const change = brightest({ data: data.map((value, at) => Math.abs(value - first.data[at])) });
      expect(change).toBeLessThan(0.005 * brightest(first));
    }
    studio.world.set(studio.world.query(DirectionalLight)[0], DirectionalLight, { intensity: 0 });
    expect(brightest(await studio.next())).toBe(0);
  });

  test('is the same before what is opaque, blended or physical, and for a plugin', async () => {
    evenFog(0.05);
    studio.setSky({ color: BLACK });
    spawnSun([1, 0, 0.01]);
    const expected = 6 * phase(0) * (1 - Math.exp(-0.5));
    const seen = async () => (await studio.shoot()).at([0, 0, -10])[1];
    for (const more of [{}, { alphaMode: 'blend' }, { physical: { sheenColor: BLACK } }]) {
      const card = studio.box([0, 0, -10], [8, 8, 0.01], { ...SOOT, ...more });
      expectWithin(await seen(), expected, 0.04);
      studio.world.despawn(card);
    }
    onTestFinished(showFogAt(10));
    expectWithin(await seen(), expected, 0.04);
  });
});

describe('with bounced light, fog in a closed room', () => {
  const hall = {
    solids: [-1, 1].flatMap((side) => [
      box([-5, 2.9 + 3.1 * side, -20], [5, 3.3 + 3.1 * side, 20], {}),
      box([5.2 * side - 0.2, -0.2, -20.4], [5.2 * side + 0.2, 6.4, 20.4], {}),
      box([-5, -0.2, 20.2 * side - 0.2], [5, 6.4, 20.2 * side + 0.2], {}),
    ]),
    camera: { eye: [3, 1.7, 9], target: [0, 4, -20] },
  };

  test.each([
    ['thin', 4e-4],
    ['thick', 0.03],
  ])('is dark up to its ceiling when it is %s, though the sky is bright', async (_, fog) => {
    stage(hall);
    studio.setSky({ color: WHITE });
    Object.assign(evenFog(fog), { bouncedLight: true });
    const underOpenSky = 1 - Math.exp(-29 * fog);
    expect(brightest(await studio.shoot(1))).toBeLessThan(0.02 * underOpenSky);
  });

  test('takes the light of glowing walls', async () => {
    stage(hall);
    for (const wall of studio.world.query(Mesh)) studio.world.set(wall, Mesh, { material: glowing(SKY) });
    Object.assign(evenFog(0.1), { bouncedLight: true });
    // In an even glow, white fog gives what it takes.
    expectColor((await studio.shoot(1)).at([0, 4, -20]), SKY, 0.1);
  });
});

describe('a fog volume', () => {
  /** What a white wall keeps of its light behind black smoke. */
  async function keptAt(...points) {
    const picture = await studio.shoot();
    return points.map((point) => picture.at(point)[1]);
  }
  beforeEach(() => {
    studio.setSky({ color: BLACK });
    studio.settings.quality = 'medium';
    wallAt(60, glowing(WHITE));
  });

  test('dims by the length of the ray within it, however thin it is, and adds to another', async () => {
    volume({ position: [0, 0, -40] }, { size: [30, 30, 0.1], density: 5 });
    volume({ position: [-20, 0, -45], scale: [1, 1, 2] }, { size: [40, 30, 2], density: 0.25 });
    const [both, one, none] = await keptAt([-8, 0, -40], [8, 0, -40], [25, 0, -40]);
    const slant = Math.hypot(1, 0.2);
    expectWithin(both, Math.exp(-1.5 * slant), 0.03);
    expectWithin(one, Math.exp(-0.5 * slant), 0.03);
    expectWithin(none, 1, 0.002);
  });

  test('turns with its entity, may be an ellipsoid, and works far from the origin', async () => {
    const x = 3e6;
    studio.box([x, 0, -60], [200, 200, 1], glowing(WHITE));
    studio.look([x, 0, 0], [x, 0, -1], 40);
    const quarterTurn = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
    volume({ position: [x, 0, -30], rotation: quarterTurn }, { shape: 'ellipsoid', size: [10, 36, 60], density: 0.1 });
    const [middle, aside, corner] = await keptAt([x, 0, -30], [x + 18, 0, -30], [x + 29, 17, -30]);
    expectWithin(middle, Math.exp(-1), 0.04);
    expectWithin(aside, Math.exp(-0.8), 0.04);
    expectWithin(corner, 1, 0.01);
  });

  test('fades in over its blend, and thins from its bottom', async () => {
    studio.look([0, 0, 0], [0, 0, -1], 20);
    volume({ position: [0, 0, -30] }, { size: [100, 30, 10], density: 0.3, blend: 4, falloff: 12 });
    for (const [index, kept] of (await keptAt([0, -5, -30], [0, 5, -30])).entries()) {
      // Each fade holds half of its length.
      expectWithin(-Math.log(kept), 0.3 * 6 * Math.exp(-(10 + 10 * index) / 12), 0.04);
    }
  });

  test('is tinted by its colour, covers the sky, and is not before a thing that stands in front of it', async () => {
    for (const entity of [...studio.world.query(Transform)]) if (entity !== studio.camera) studio.world.despawn(entity);
    studio.setSky({ color: WHITE });
    volume({ position: [0, 0, -20] }, { size: [60, 60, 10], density: 2, color: RED });
    studio.box([0, 0, -10], [0.6, 30, 0.1], SOOT);
    const picture = await studio.shoot();
    expectColor(picture.at([0, 0, -10]), BLACK, 0.01);
    expectColor(picture.at([0.6, 0, -10]), RED, 0.02);
  });

  test('shows in a probe', async () => {
    studio.setSky({ color: WHITE });
    studio.settings.screenSpace = false;
    volume({ position: [0, 0, 8] }, { size: [40, 40, 4], density: 3, color: RED });
    studio.box([0, 0, -3], [4, 4, 0.1], silver());
    studio.world.spawn(Transform(), ReflectionProbeVolume({ size: [8, 8, 8] }));
    expectColor((await studio.shoot()).at([0, 0, -3]), RED, 0.05);
  });

  test('with no size or no density is not there, and a negative density is refused', async () => {
    volume({ position: [0, 0, -20], scale: [1, 0, 1] }, { density: 5 });
    volume({ position: [0, 0, -20] }, { density: 0 });
    expectWithin((await keptAt([0, 0, -20]))[0], 1, 0.002);
    expect(() => volume({}, { density: -1 })).toThrow(/FogVolume.*density/);
  });
});

describe('haze', () => {
  beforeEach(() => {
    // With an odd height, the middle pixel's ray is level.
    studio.resize(161, 91);
    Object.assign(studio.settings, { fog: 1e-12, antialias: false });
    studio.setSky({ clouds: 0, haze: 2 });
    studio.look([0, 1000, 0], [0, 1000, -1]);
  });

  test('takes light as the air and dust at its height do, blue first, and goes with the fog', async () => {
    spawnSun([1, 1, 0]);
    studio.setSky({ haze: 2, intensity: 0 });
    wallAt(20_000, glowing(WHITE));
    const seen = async () => (await studio.shoot()).at([0, 1000, -20_000]);
    // For each kilometre at 1 km: air with a scale height of 8 km, and dust with one of 1.2 km.
    const depths = [0.007, 0.017, 0.0333].map((air) => air * Math.exp(-1 / 8) + 2 * 0.008 * Math.exp(-1 / 1.2));
    expectColor(
      await seen(),
      depths.map((depth) => Math.exp(-20 * depth)),
      0.01,
    );
    studio.settings.aerialPerspective = 3;
    expectColor(
      await seen(),
      depths.map((depth) => Math.exp(-60 * depth)),
      0.01,
    );
    studio.settings.fog = 0;
    expectColor(await seen(), WHITE, 0.002);
  });

  test.each([
    ['at noon', [0.3, 1, 0]],
    ['towards a low sun', [0.5, 0.25, -1]],
    ['away from it', [0, 0.25, 1]],
  ])('turns what is far enough into the sky’s own horizon, %s', async (_, toSun) => {
    spawnSun(toSun);
    // A level ray meets as much air on its way to space as in this many metres at its own height (Chapman's function).
    const distance = Math.sqrt((Math.PI * 6_360_000 * 8000) / 2);
    const horizon = [0, 1000 + 0.008 * distance, -distance];
    for (const haze of [0, 20]) {
      studio.setSky({ haze });
      const sky = (await studio.shoot()).at(horizon);
      const wall = wallAt(distance);
      const hazed = (await studio.shoot()).at(horizon);
      studio.world.despawn(wall);
      for (const channel of [0, 1, 2]) expectWithin(hazed[channel], sky[channel], 0.2);
    }
  });
});

test('default fog and haze run no pass of their own, nor does a volume that is out of view', async () => {
  studio.settings.fog = 1.5e-4;
  studio.setSky({});
  wallAt(100);
  const mist = volume({ position: [0, 0, 50] }, {});
  await studio.shoot();
  const passes = await passesOfFrame();
  expect(passes).toContain('lighting');
  expect(passes.filter((name) => name === 'fog' || name === 'haze')).toEqual([]);
  studio.world.set(mist, Transform, { position: [0, 0, -50] });
  expect(await passesOfFrame()).toContain('fog');
});
