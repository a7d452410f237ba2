import {
  Camera,
  DirectionalLight,
  InstancedMesh,
  lookAt,
  Mesh,
  Parent,
  PointLight,
  ReflectionProbeVolume,
  sphereMesh,
  Transform,
} from 'scarp';
import { describe, expect, test } from 'vitest';
import { BLACK, BOX, chalk, difference, expectColor, glowing, RED, SKY, useStudio, WHITE } from '../../support/gpu.js';
import { canyon, errorsOf, hut, spawnScene, traceReference } from '../../support/traced-scenes.mjs';

const studio = useStudio({ bouncedLight: true });
const WALL = 0.3;
const GREY = chalk([0.5, 0.5, 0.5]);
const SECOND = 60;
const add = (a, b) => a.map((part, axis) => part + b[axis]);
const brightest = (picture) => picture.data.reduce((most, part) => Math.max(most, part));
const mean = ({ data }) => data.reduce((sum, part) => sum + part) / data.length;

const sun = (towards = [1, 1, 0.3]) =>
  studio.world.spawn(Transform({ rotation: lookAt(towards, [0, 0, 0]) }), DirectionalLight({ intensity: 6 }));
const lamp = (position, values) =>
  studio.world.spawn(Transform({ position }), PointLight({ intensity: 10, ...values }));

/** Six walls round a space of `size`: at -x, +x, -y, +y, -z and +z. */
function room({ size = [5, 3, 5], centre = [0, 0, 0], material = GREY, parent } = {}) {
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((side) => {
      const position = centre.with(axis, centre[axis] + (side * (size[axis] + WALL)) / 2);
      const wall = studio.box(position, size.map((length) => length + 2 * WALL).with(axis, WALL), material);
      if (parent !== undefined) studio.world.add(wall, Parent({ entity: parent }));
      return wall;
    }),
  );
}

const lookInside = (centre = [0, 0, 0]) => studio.look(add(centre, [1, 0.3, 2]), add(centre, [-1, -0.3, -2]));

async function passesOf(frames) {
  const names = [];
  const stop = studio.app.profiler.listen(({ kind, name }) => kind === 'pass' && names.push(name));
  await studio.next(frames).finally(stop);
  return names;
}

test.each([
  ['inside a hut', hut, 0.25],
  ['on a canyon’s shaded wall', canyon, 0.12],
])('the light %s is that of a path tracer', async (_, describeScene, bound) => {
  const { sky, camera, ...scene } = describeScene();
  studio.setSky({ color: sky });
  studio.look(camera.eye, camera.target);
  studio.world.set(studio.camera, Camera, { fieldOfView: camera.fieldOfView });
  spawnScene(studio.world, scene);
  const picture = await studio.shoot(4);
  const reference = traceReference({ ...scene, sky, camera }, [picture.width, picture.height], {
    stride: 14,
    paths: 600,
  });
  expect(errorsOf(picture, reference).shade).toBeLessThan(bound);
});

test('white things that light each other vanish under a uniform sky', async () => {
  studio.settings.ambientOcclusion = false;
  studio.floor(chalk(), { size: 8 });
  studio.box([-1, 1, 0], [1, 2, 2], chalk());
  studio.box([1.5, 1, 0], [1, 1, 1], chalk(), { geometry: sphereMesh({ radius: 1 }) });
  for (const color of (await studio.shoot()).pixels()) expectColor(color, SKY, 0.1);
});

test('in a room that glows all over, the bounces sum to a geometric series', async () => {
  studio.settings.ambientOcclusion = false;
  room({ material: { ...chalk([0, 0.3, 0.6]), emissive: WHITE } });
  lookInside();
  const [red, green, blue] = (await studio.shoot()).at([-0.5, 0, -2.5]);
  expectColor([red, green * 0.7, blue * 0.4], WHITE, 0.07);
});

describe('no light passes a wall of 0.3 m', () => {
  test.each([
    ['of a small room', [3, 2.4, 3], [0, 0, 0], 0],
    ['of a room that is turned, 16 km out', [5, 3, 5], [16000.3, 900.1, -16000.7], 0.6],
    ['at the far end of a long hall', [2.5, 2.3, 46], [0.4, 0.2, 0], 0.25],
    ['at the far end of a wide one', [6.5, 4.5, 42], [3.1, -2, 0.7], 0.06],
    ['at the far end of one of 90 m', [4, 2.8, 90], [-5, 1.3, 2], 1.1],
  ])('%s', async (_, size, centre, angle) => {
    studio.setSky({ color: [10, 10, 10] });
    const rotation = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
    room({ size, parent: studio.world.spawn(Transform({ position: centre, rotation })) });
    studio.floor(chalk(), { position: add(centre, [0, -size[1] / 2 - 0.1, 0]), size: 100 });
    const back = size[2] / 2 - 0.4;
    studio.look(add(centre, [back * Math.sin(angle), 0, back * Math.cos(angle)]), centre);
    expect(brightest(await studio.shoot())).toBeLessThan(0.02);
  });

  test('from a lamp or a glowing panel in the next room', async () => {
    studio.setSky({ color: BLACK });
    room({ size: [10, 3, 5] });
    studio.box([0, 0, 0], [WALL, 3, 5], GREY);
    lamp([1, 0, 0]);
    studio.box([0.18, 0, 1], [0.06, 1, 1], glowing([10, 0, 0]));
    studio.look([-4, 0.3, 1], [0, 0, 0]);
    expect(brightest(await studio.shoot())).toBeLessThan(0.005);
    studio.look([4, 0.3, 1], [0, 0, 0]);
    expect(mean(await studio.shoot())).toBeGreaterThan(0.3);
  });

  test('where the floor on both sides of it is in view, and the light is filtered', async () => {
    Object.assign(studio.settings, { quality: 'medium', view: 'diffuse', antialias: false });
    studio.setSky({ color: BLACK });
    studio.floor(GREY, { size: 8 });
    studio.box([0, 1.5, 0], [WALL, 3, 8], chalk(BLACK));
    studio.box([-1.5, 0.75, 0], [0.3, 1.5, 2], glowing([5, 5, 5]));
    studio.look([0, 5, 0.01], [0, 0, 0], 3);
    const picture = await studio.shoot();
    expect(picture.at([0.3, 0, 0])[0]).toBeLessThan(0.02 * picture.at([-0.3, 0, 0])[0]);
  });

  test('onto what moves, what is blended, or what has a physical material', async () => {
    room();
    lookInside();
    const mover = studio.box([0, 0, 0], [0.6, 0.6, 0.6], chalk());
    studio.box([-1, 0, 0], [0.6, 0.6, 0.6], { baseColor: [1, 1, 1, 0.5], roughness: 0.1, alphaMode: 'blend' });
    studio.box([0.7, 0, -1], [0.6, 0.6, 0.6], { ...chalk(), physical: { clearcoat: 1, sheenColor: WHITE } });
    await studio.shoot();
    studio.world.set(mover, Transform, { position: [0, 0.3, 0] });
    expect(brightest(await studio.next())).toBeLessThan(0.005);
  });
});

test('a blended pane takes the same bounced light as an opaque one', async () => {
  studio.settings.ambientOcclusion = false;
  room({ material: glowing([0.8, 0.2, 0]) });
  studio.look([0, 0, 2], [0, 0, 0]);
  studio.box([-0.5, 0, 0], [0.5, 0.5, 0.01], GREY, { castShadow: false });
  studio.box([0.5, 0, 0], [0.5, 0.5, 0.01], { ...GREY, alphaMode: 'blend' });
  const picture = await studio.shoot();
  for (const x of [-0.5, 0.5]) expectColor(picture.at([x, 0, 0]), [0.4, 0.1, 0], 0.03);
});

test('instances hide the sky as meshes do, and what casts no shadow hides none', async () => {
  studio.floor(chalk([0.1, 0.1, 0.1]), { size: 10 });
  studio.look([0, 1, 3], [0, 0, 0]);
  const instances = Float32Array.of(0, 8, 0, 0, 0, 0, 1, 16, 0.3, 16, 1, 1, 1, 0);
  const shapes = [{ levels: [{ mesh: BOX, error: 0 }] }];
  const roof = studio.world.spawn(Transform(), InstancedMesh({ shapes, instances, material: glowing(BLACK) }));
  const blueBelow = async () => (await studio.shoot()).at([0, 0, 0])[2];
  const covered = await blueBelow();
  studio.world.set(roof, InstancedMesh, { castShadow: false });
  // A square of 16 m that is 7.85 m up has a form factor of 0.56.
  expect(covered / (await blueBelow())).toBeCloseTo(0.44, 1);
});

test('a lightmap and a probe volume still give the diffuse light where they are', async () => {
  studio.settings.view = 'diffuse';
  studio.settings.ambientOcclusion = false;
  room({ material: glowing(RED) });
  studio.look([0, 0, 2], [0, 0, 0]);
  const lightmap = { image: { width: 1, height: 1, data: Uint8Array.of(0, 255, 0, 255) } };
  studio.box([-0.7, 0, 0], [0.5, 0.5, 0.01], { ...chalk(), lightmap });
  studio.box([0.7, 0, 0], [0.5, 0.5, 0.01], chalk());
  // Its cube is seen from above the roof.
  const volume = { size: [1, 1, 1], blend: 0, captureOffset: [0, 40, 0] };
  studio.world.spawn(Transform({ position: [0.7, 0, 0] }), ReflectionProbeVolume(volume));
  const picture = await studio.shoot();
  expectColor(picture.at([-0.7, 0, 0]), [0, 1, 0], 0.06);
  expectColor(picture.at([0.7, 0, 0]), SKY, 0.06);
});

describe('within a second, and with no flicker, it follows', () => {
  /** The light must go one way only, and end where settling would put it. */
  async function expectToFollow(change) {
    studio.resize(48, 27);
    const before = mean(await studio.shoot());
    change();
    const means = [];
    for (let frame = 0; frame < SECOND; frame += 3) means.push(mean(await studio.next(3)));
    const settled = mean(await studio.shoot());
    const span = Math.abs(settled - before);
    expect(span).toBeGreaterThan(0.4 * Math.max(settled, before));
    expect(Math.abs(means.at(-1) - settled)).toBeLessThan(0.06 * span);
    const travel = means.reduce((sum, now, at) => sum + Math.abs(now - (means[at - 1] ?? before)), 0);
    expect(travel).toBeLessThan(1.15 * span);
  }

  test('a door that closes', async () => {
    const [, , , , , door] = room();
    lookInside();
    studio.world.set(door, Transform, { position: [0, 10, 2.65] });
    await expectToFollow(() => studio.world.set(door, Transform, { position: [0, 0, 2.65] }));
  });

  test('a door that is slammed at the far end of a room', async () => {
    studio.resize(48, 27);
    studio.floor(GREY, { position: [0, -1.9, 0], size: 200 });
    const [, , , , , door] = room({ size: [5, 3, 6.5] });
    studio.look([1.5, 0.3, -2.7], [-1, -0.3, 3]);
    const slide = (x) => studio.world.set(door, Transform, { position: [x, 0, 3.4] });
    slide(1.5);
    const open = mean(await studio.shoot());
    for (let frame = 9; frame >= 0; frame--) {
      slide(0.15 * frame);
      await studio.next();
    }
    expect(mean(await studio.next(SECOND))).toBeLessThan(0.06 * open);
  });

  test('a wall that is taken away', async () => {
    const walls = room();
    lookInside();
    await expectToFollow(() => studio.world.despawn(walls[5]));
  });

  test('a surface that starts to glow', async () => {
    const walls = room();
    lookInside();
    await expectToFollow(() => studio.world.set(walls[5], Mesh, { material: glowing(RED) }));
  });

  test('the sun', async () => {
    studio.settings.view = 'diffuse';
    studio.setSky({ color: BLACK });
    studio.world.despawn(room()[5]);
    lookInside();
    const light = sun([0, 1, -1]);
    await expectToFollow(() => studio.world.set(light, Transform, { rotation: lookAt([0, 1, 1], [0, 0, 0]) }));
  });

  test.each([
    ['a lamp that goes out', false, true],
    ['a lamp that goes out in a probe volume', true, true],
    ['the same, where the volume lights itself', true, false],
  ])('%s', async (_, hasVolume, bouncedLight) => {
    Object.assign(studio.settings, { view: 'diffuse', bouncedLight });
    room();
    lookInside();
    if (hasVolume) studio.world.spawn(Transform(), ReflectionProbeVolume({ size: [5, 3, 5] }));
    const light = lamp([0, 0.5, 0]);
    await expectToFollow(() => studio.world.set(light, PointLight, { intensity: 0 }));
    expect(mean(await studio.next())).toBeLessThan(0.003);
  });

  test('a lamp that goes out, though the world is kilometres wide', async () => {
    studio.settings.view = 'diffuse';
    studio.floor(GREY, { position: [0, -1.7, 0], size: 2000 });
    room();
    lookInside();
    const light = lamp([0, 0.5, 0]);
    await expectToFollow(() => studio.world.set(light, PointLight, { intensity: 0 }));
  });

  test.each([12, 300])('a camera that jumps %d m into a closed room, where no frame shows daylight', async (x) => {
    studio.resize(48, 27);
    studio.floor(GREY, { position: [0, -1.7, 0], size: 2000 });
    room({ centre: [x, 0, 0] });
    const outside = mean(await studio.shoot());
    lookInside([x, 0, 0]);
    for (let frame = 0; frame < SECOND / 3; frame++) expect(mean(await studio.next())).toBeLessThan(0.03 * outside);
  });

  test('a camera that walks to another room', async () => {
    studio.resize(48, 27);
    const centre = [20, 0, 0];
    room({ centre, material: { ...GREY, emissive: [0.2, 0, 0] } });
    lookInside();
    await studio.shoot();
    for (let x = 0; x <= centre[0]; x += 0.5) {
      lookInside([x, 0, 0]);
      await studio.next();
    }
    expectColor((await studio.next(SECOND / 2)).at([19.5, 0, -2.5]), [0.4, 0, 0], 0.04);
  });
});

test('a frame draws one cascade and traces once at most, and a still scene comes to cost neither', async () => {
  studio.resize(48, 27);
  studio.floor(GREY, { size: 40 });
  await studio.shoot();
  room();
  const busy = await passesOf(1);
  expect(['probe survey', 'probe rays'].map((pass) => busy.filter((name) => name === pass).length)).toEqual([1, 1]);
  await studio.next(2 * SECOND);
  const before = await studio.next();
  expect((await passesOf(8)).filter((name) => /probe|voxel/.test(name))).toEqual([]);
  const after = await studio.next(7);
  expect(Math.max(...after.pixels().map((color, at) => difference(color, before.pixels()[at])))).toBeLessThan(0.05);
});

test('a mesh that keeps moving costs the voxels nothing', async () => {
  studio.resize(48, 27);
  studio.floor(GREY, { size: 10 });
  const mover = studio.box([0, 1, 0], [1, 1, 1], GREY);
  await studio.shoot();
  const passes = [];
  for (let frame = 0; frame < 20; frame++) {
    studio.world.set(mover, Transform, { position: [frame / 20, 1.1, 0] });
    passes.push(await passesOf(1));
  }
  expect(passes.slice(0, 2).flat()).toContain('voxels');
  expect(passes.slice(10).flat()).not.toContain('voxels');
});

describe('what moves still stops the light', () => {
  const DAYLIGHT = 10;

  /** A cabin on a plain, with the camera inside. `drive` moves it on for some frames, and gives their pictures. */
  function vehicle({ size, material, omit } = {}) {
    studio.resize(48, 27);
    studio.setSky({ color: [DAYLIGHT, DAYLIGHT, DAYLIGHT] });
    studio.floor(GREY, { position: [0, -2.5, 0], size: 200 });
    const parent = studio.world.spawn(Transform());
    const walls = room({ size, material, parent });
    if (omit !== undefined) studio.world.despawn(walls[omit]);
    lookInside();
    studio.world.add(studio.camera, Parent({ entity: parent }));
    let travelled = 0;
    async function drive(frames, step = 0.3) {
      const pictures = [];
      for (let frame = 0; frame < frames; frame++) {
        travelled += step;
        const angle = travelled / 20;
        const pose = { position: [travelled, 0, 0], rotation: [0, Math.sin(angle), 0, Math.cos(angle)] };
        if (step > 0) studio.world.set(parent, Transform, pose);
        pictures.push(await studio.next());
      }
      return pictures;
    }
    return { parent, drive };
  }

  test('a closed cabin stays dark in every frame, as it starts, drives and stops', async () => {
    const { drive } = vehicle();
    await studio.shoot();
    const pictures = [...(await drive(30)), ...(await drive(30, 0))];
    expect(Math.max(...pictures.map(mean))).toBeLessThan(0.01 * DAYLIGHT);
  });

  test('so does one with mirrors for walls, and glass in it', async () => {
    studio.settings.worldRays = true;
    const { parent, drive } = vehicle({ material: { metallic: 1, roughness: 0.1 } });
    const pane = studio.box([0, 0, 0], [0.6, 0.6, 0.6], { baseColor: [1, 1, 1, 0.5], alphaMode: 'blend' });
    studio.world.add(pane, Parent({ entity: parent }));
    const pictures = [await studio.shoot(), ...(await drive(20))];
    expect(Math.max(...pictures.map(mean))).toBeLessThan(0.01 * DAYLIGHT);
  });

  test('one that is open at the back is as bright as when it is parked', async () => {
    const { drive } = vehicle({ omit: 5 });
    const parked = mean(await studio.shoot());
    const means = (await drive(40)).map(mean);
    expect(parked).toBeLessThan(0.15 * DAYLIGHT);
    for (const now of means) expect(Math.abs(now / parked - 1)).toBeLessThan(0.3);
  });

  test('a lamp in it bounces as when it is parked', async () => {
    studio.settings.view = 'diffuse';
    const { parent, drive } = vehicle();
    studio.world.add(lamp([1, 0.5, -1]), Parent({ entity: parent }));
    const parked = mean(await studio.shoot());
    expect(Math.abs(mean((await drive(40)).at(-1)) / parked - 1)).toBeLessThan(0.15);
  });

  test('one that is seen from outside is dark within, and its memory is given back once it has stopped', async () => {
    const bytes = () => studio.app.profiler.counters.get('gpuBytes');
    const { drive } = vehicle({ omit: 5, size: [3, 3, 6] });
    studio.look([0, 0, 7], [0, 0, 0]);
    const farWall = (picture) => picture.pixel(24, 13)[1];
    const parked = farWall(await studio.shoot());
    const driving = farWall((await drive(SECOND, 0.1)).at(-1));
    expect(Math.abs(driving - parked)).toBeLessThan(0.02 * DAYLIGHT);
    const held = bytes();
    await drive(SECOND, 0);
    expect(bytes()).toBeLessThan(held - 4e6);
  });

  test('a gate that opens slowly lets in only what its gap does', async () => {
    studio.resize(48, 27);
    const [, , , , , gate] = room();
    lookInside();
    await studio.shoot();
    for (let frame = 1; frame <= SECOND; frame++) {
      studio.world.set(gate, Transform, { position: [frame / 50 / 2, 0, 2.65] });
      await studio.next();
    }
    const ajar = mean(await studio.next());
    studio.world.despawn(gate);
    expect(ajar).toBeLessThan(0.2 * mean(await studio.shoot()));
  });
});

test('each half of a split screen has its own, however far apart they are', async () => {
  room({ centre: [500, 0, 0] });
  studio.floor(GREY, { size: 10 });
  studio.world.set(studio.camera, Camera, { viewport: [0, 0, 0.5, 1] });
  studio.world.spawn(Transform({ position: [500, 0, 0] }), Camera({ viewport: [0.5, 0, 0.5, 1] }));
  const picture = await studio.shoot(1);
  expectColor(picture.pixel(40, 45), [0.125, 0.25, 0.5], 0.03);
  expectColor(picture.pixel(120, 45), BLACK, 0.005);
});

test('switched off, the sky lights a closed room, and the memory is given back', async () => {
  const bytes = () => studio.app.profiler.counters.get('gpuBytes');
  room();
  lookInside();
  await studio.shoot();
  const held = bytes();
  studio.settings.bouncedLight = false;
  expect(mean(await studio.next(2))).toBeGreaterThan(0.2);
  expect(bytes()).toBeLessThan(held - 4e6);
});
