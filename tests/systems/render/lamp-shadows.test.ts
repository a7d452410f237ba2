import fc from 'fast-check';
import {
  AreaLight,
  Camera,
  DirectionalLight,
  InstancedMesh,
  lookAt,
  Mesh,
  PointLight,
  ReflectionProbeVolume,
  RenderFeatures,
  SpotLight,
  Transform,
} from 'scarp';
import { describe, expect, test, vi } from 'vitest';
import { Atlas } from '../../../systems/render/lamps/atlas.js';
import { LAMP_BUDGETS } from '../../../systems/render/lamps/budgets.js';
import { BLACK, BOX, chalk, glowing, mirrored, silver, useStudio } from '../../support/gpu.js';

const studio = useStudio();
/** It reflects nothing, so no light bounces into its shadow. */
const SOOT = glowing(BLACK);
const DOWN = lookAt([0, 1, 0], [0, 0, 0]);
const range = (length) => Array.from({ length }, (_, index) => index);
const lamp = (position, light, rotation = DOWN) => studio.world.spawn(Transform({ position, rotation }), light);

function night(material = chalk()) {
  studio.setSky({ color: BLACK });
  studio.look([0, 7, 5], [0, 0, 0]);
  studio.floor(material);
}

/** Gives the share of its unshadowed light that a point gets. */
async function litShares(frames = 2) {
  const shadowed = await studio.shoot(frames);
  studio.settings.shadows = false;
  const open = await studio.shoot(frames);
  studio.settings.shadows = true;
  return (point) => shadowed.at(point)[0] / open.at(point)[0];
}

async function facesDrawnIn(work) {
  const passes = vi.spyOn(studio.renderer().gpu, 'renderPass');
  await work();
  const { length } = passes.mock.calls.filter(([name]) => name === 'lamp shadows');
  passes.mockRestore();
  return length;
}

const LAMPS = {
  'point light': () => PointLight(),
  'spot light': () => SpotLight({ outerAngle: 58 }),
  'wide spot light': () => SpotLight({ outerAngle: 90 }),
  sphere: () => AreaLight({ shape: 'sphere', intensity: 50 }),
  tube: () => AreaLight({ shape: 'tube', radius: 0.05, intensity: 100 }),
  rectangle: () => AreaLight({ shape: 'rectangle', width: 0.6, height: 0.6, intensity: 30 }),
};

describe.each(Object.keys(LAMPS))('a %s', (kind) => {
  test('does not shine through a wall of 0.3 m, and the floor before it does not shade itself', async () => {
    night();
    studio.box([0, 2, 0], [0.3, 4, 20], SOOT);
    lamp([1.5, 2.5, 0], LAMPS[kind]());
    const share = await litShares();
    for (const z of [-1.5, 0, 1.5]) {
      for (const x of [-0.45, -0.8, -1.2]) expect(share([x, 0, z])).toBeLessThan(0.01);
      for (let x = 0.8; x < 4; x += 0.23) expect(share([x, 0, z])).toBeGreaterThan(0.98);
    }
  });
});

test.each(['point light', 'sphere', 'tube'])(
  'a %s that all but touches a slanted wall does not shine through',
  async (kind) => {
    night();
    studio.settings.view = 'direct';
    const wall = studio.box([0, 2, 0], [0.3, 4, 20], SOOT);
    studio.world.set(wall, Transform, { rotation: lookAt([0, 0, 0], [1, 0, -1]) });
    lamp([0.13, 1, 0.13], LAMPS[kind](), lookAt([0, 0, 0], [1, 0, 1]));
    studio.look([-4, 5, -4], [-1, 0, -1]);
    const picture = await studio.shoot(4);
    for (const away of [0.3, 0.6, 1, 1.8]) {
      for (const along of [-1.5, 0, 1.5]) expect(picture.at([along - away, 0, -along - away])[0]).toBeLessThan(0.002);
    }
  },
);

test('a shadow falls on the far side of its caster in all six directions, far from the origin too', async () => {
  studio.setSky({ color: BLACK });
  studio.settings.view = 'direct';
  const centre = [70_000, 50, -70_000];
  lamp(centre, PointLight());
  for (const face of range(6)) {
    // Ahead of the lamp, and aside by different amounts along the other two axes.
    const turned = (parts) => range(3).map((axis) => parts[(axis + (face >> 1)) % 3]);
    const at = (ahead, a, b) => turned([face % 2 ? -ahead : ahead, a, b]).map((part, axis) => part + centre[axis]);
    const things = [
      studio.box(at(4.5, 0, 0), turned([1, 9, 9]), chalk()),
      studio.box(at(2, 0.8, 0.4), [0.4, 0.4, 0.4], SOOT),
    ];
    studio.look(at(-3, -2.5, -2.5), at(4, 0, 0));
    const picture = await studio.shoot();
    const isLit = ([a, b]) => picture.at(at(4, a, b))[0] > 0.02;
    const places = [
      [1.6, 0.8],
      [-1.6, 0.8],
      [1.6, -0.8],
      [-1.6, -0.8],
    ];
    expect(places.map(isLit), `face ${face}`).toEqual([false, true, true, true]);
    for (const thing of things) studio.world.despawn(thing);
  }
});

test('castShadow refuses, on the lamp or on the mesh, and each light of an entity has its own', async () => {
  night();
  const caster = studio.box([1, 2, 0], [1, 0.1, 1], SOOT);
  const light = lamp([0, 4, 0], PointLight({ color: [1, 0, 0] }));
  studio.world.add(light, SpotLight({ color: [0, 1, 0] }));
  const lit = async () =>
    (await studio.shoot())
      .at([2, 0, 0])
      .slice(0, 2)
      .map((part) => part > 0.005);
  expect(await lit()).toEqual([false, false]);
  studio.world.set(light, PointLight, { castShadow: false });
  expect(await lit()).toEqual([true, false]);
  studio.world.set(caster, Mesh, { castShadow: false });
  expect(await lit()).toEqual([true, true]);
});

const SHAPES = [{ levels: [{ mesh: BOX, error: 0 }] }];
const PLACINGS = {
  single: (scale, material) => studio.box([0, 2.1, 0], scale, material),
  instanced(scale, material) {
    const instances = Float32Array.from([0, -9].flatMap((x) => [x, 2.1, 0, 0, 0, 0, 1, ...scale, 1, 1, 1, 0]));
    return studio.world.spawn(Transform(), InstancedMesh({ shapes: SHAPES, instances, material }));
  },
};

test.each(Object.keys(PLACINGS))(
  'a lamp shines out of a fitting or a large globe, and not of a crate: %s',
  async (way) => {
    night();
    studio.settings.view = 'direct';
    lamp([0, 2, 0], PointLight());
    const light = async () => (await studio.shoot()).at([2, 0, 1])[0];
    const open = await light();
    for (const [size, material, share] of [
      [[0.5, 0.7, 0.5], SOOT, 1],
      [[1.5, 1.5, 1.5], SOOT, 0],
      [[1.5, 1.5, 1.5], glowing([1, 1, 1]), 1],
    ]) {
      const around = PLACINGS[way](size, material);
      expect((await light()) / open).toBeCloseTo(share, 1);
      studio.world.despawn(around);
    }
  },
);

test('an area light’s penumbra is the share of it that shows past an edge, and a tube’s lies only along it', async () => {
  night();
  studio.look([0, 1.9, 3], [0, 0, 0]);
  // Its edge is halfway down, so from x on the floor it hides all of the light that lies left of -x.
  studio.box([-5, 2, 0], [10, 0.02, 10], SOOT);
  const light = lamp([0, 4, 0], AreaLight({ shape: 'rectangle', width: 2, height: 0.5 }));
  const meanAt = (share, x) => range(9).reduce((sum, step) => sum + share([x, 0, 0.08 * (step - 4)]), 0) / 9;
  const soft = await litShares(12);
  for (const x of [-1.4, -0.5, 0, 0.5, 1.4]) {
    expect(Math.abs(meanAt(soft, x) - Math.min(Math.max(0.5 + x / 2, 0), 1)), `at ${x}`).toBeLessThan(0.12);
  }
  studio.world.set(light, AreaLight, { shape: 'tube', radius: 0.03, intensity: 100 });
  studio.world.set(light, Transform, { rotation: lookAt([0, 0, 0], [1, 0, 0]) });
  const sharp = await litShares(12);
  expect(meanAt(sharp, -0.25)).toBeLessThan(0.03);
  expect(meanAt(sharp, 0.25)).toBeGreaterThan(0.97);
});

test.each([
  ['blended', { baseColor: [1, 1, 1, 0.8], roughness: 1, alphaMode: 'blend' }],
  ['physical', { ...chalk(), physical: { clearcoat: 0.5 } }],
])('a %s material takes a lamp’s shadow', async (_, material) => {
  night(material);
  studio.box([1, 2, 0], [1, 0.1, 1], SOOT);
  lamp([0, 4, 0], PointLight());
  const share = await litShares();
  expect(share([2, 0, 0])).toBeLessThan(0.02);
  expect(share([-2, 0, 0])).toBeGreaterThan(0.95);
});

test('a probe captures a lamp’s shadow', async () => {
  studio.setSky({ color: BLACK });
  studio.settings.screenSpace = false;
  studio.look([0, 2, 5], [0, 0, 0]);
  studio.floor(silver());
  studio.box([0, 2, -4.5], [8, 4, 1], chalk());
  studio.box([1, 2, -2], [1, 1, 0.1], SOOT);
  lamp([0, 2, 0], PointLight({ intensity: 30 }));
  studio.world.spawn(
    Transform({ position: [0, 2, 0] }),
    ReflectionProbeVolume({ size: [8, 4, 8], captureOffset: [-2, -1, 0] }),
  );
  const picture = await studio.shoot();
  expect(picture.at(mirrored([-2, 2, -4]))[0]).toBeGreaterThan(0.3);
  expect(picture.at(mirrored([2, 2, -4]))[0]).toBeLessThan(0.05);
});

test('a plugin finds a lamp’s shadow in the air', async () => {
  night();
  studio.box([1, 3, 0], [1, 0.1, 1], SOOT);
  lamp([0, 4, 0], PointLight());
  const wgsl = `
@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let position = positionAt(pixel.uv, distanceAt(pixel.uv)) + vec3f(0.0, 1.0, 0.0);
  var sum = vec3f(0.0);
  var cursor = lampsAt(position, pixel.position.xy);
  while (nextLamp(&cursor)) { sum += lampInAir(cursor, position)[1]; }
  return vec4f(sum, 1.0);
}`;
  const run = (frame) => frame.draw({ reads: ['depth', 'lights'], wgsl });
  const remove = studio.world.resource(RenderFeatures).add(() => [{ name: 'air', phase: 'hdr', run }]);
  const picture = await studio.shoot().finally(remove);
  // 10 candela, from 3 m above and 3 m aside.
  expect(picture.at([-3, 0, 0])[0]).toBeCloseTo(10 / 18, 1);
  expect(picture.at([3, 0, 0])[0]).toBe(0);
});

test('a shadow follows its caster and its lamp in the same frame, and outlives the coming of a sun', async () => {
  night();
  Object.assign(studio.settings, { antialias: false, view: 'direct' });
  const caster = studio.box([1, 2, 0], [1, 0.1, 1], SOOT);
  const light = lamp([0, 4, 0], PointLight());
  const lit = async () => {
    const picture = await studio.next();
    return [-2, 2].map((x) => picture.at([x, 0, 0])[0] > 0.02);
  };
  expect(await lit()).toEqual([true, false]);
  studio.world.set(caster, Transform, { position: [-1, 2, 0] });
  expect(await lit()).toEqual([false, true]);
  studio.world.set(light, Transform, { position: [-4, 4, 0] });
  expect(await lit()).toEqual([true, false]);
  lamp([0, 0, 0], DirectionalLight({ intensity: 0.001 }));
  expect(await lit()).toEqual([true, false]);
  studio.world.despawn(caster);
  expect(await lit()).toEqual([true, true]);
});

describe('200 lamps', () => {
  const placeOf = (index) => [3 * (index % 20) - 28.5, 0, 3 * Math.floor(index / 20) - 13.5];
  const beside = ([x, , z], across, y = 0) => [x + across, y, z];
  const { facesPerFrame } = LAMP_BUDGETS.low;

  function street() {
    night();
    Object.assign(studio.settings, {
      antialias: false,
      bouncedLight: false,
      probes: false,
      screenSpace: false,
      ambientOcclusion: false,
    });
    studio.resize(480, 250);
    studio.look([0, 40, 0.01], [0, 0, 0], 31);
    return range(200).map((index) => {
      studio.box(beside(placeOf(index), 0.4, 0.6), [0.1, 1.2, 1.4], SOOT);
      return lamp(beside(placeOf(index), -0.2, 0.8), PointLight({ intensity: 3, range: 1.7 }));
    });
  }

  function expectAllShadowed(picture) {
    for (const place of range(200).map(placeOf)) {
      expect(picture.at(beside(place, -0.5))[0]).toBeGreaterThan(0.2);
      expect(picture.at(beside(place, 0.85))[0]).toBeLessThan(0.001);
    }
  }

  test('all cast once the scene has settled, and then draw only where something moves within reach', async () => {
    const lamps = street();
    const mover = studio.box([0, 9, 0], [0.5, 0.5, 0.5], SOOT);
    expectAllShadowed(await studio.shoot(1));
    const facesAfter = (change) => facesDrawnIn(() => studio.next(change() ?? 1));
    expect(await facesAfter(() => 3)).toBe(0);
    expect(await facesAfter(() => void studio.world.set(lamps[0], PointLight, { intensity: 2.5 }))).toBe(0);
    expect(await facesAfter(() => void studio.world.set(mover, Transform, { position: [5, 9, 0] }))).toBe(0);
    const position = beside(placeOf(0), -1.4, 0.8);
    expect(await facesAfter(() => void studio.world.set(mover, Transform, { position }))).toBe(1);
    // It lights little of the picture, so it rests between turns, and the last change is not lost.
    expect(await facesAfter(() => void studio.world.despawn(mover))).toBe(0);
    expect(await facesAfter(() => 7)).toBe(1);
  });

  test('draw nothing for a crowd that is out of reach, and follow one of it that comes near', async () => {
    street();
    studio.resize(64, 64);
    studio.look([placeOf(1)[0], 40, placeOf(1)[2] + 0.01], placeOf(1), 8);
    const crowd = range(100).map((index) => studio.box([index, 9, 40], [0.5, 0.5, 0.5], SOOT));
    const walk = async (frames, first) => {
      for (const frame of range(frames)) {
        for (const [index, box] of crowd.entries()) {
          studio.world.set(box, Transform, { position: index === 99 && first ? first : [index, 9, 41 + frame] });
        }
        await studio.app.advance();
      }
    };
    await walk(2);
    await studio.shoot(1);
    expect(await facesDrawnIn(() => walk(7))).toBe(0);
    const lightUnder = async () => (await studio.next(0)).at(beside(placeOf(1), -1.3))[0];
    await walk(7, beside(placeOf(1), -0.9, 0.3));
    expect(await lightUnder()).toBeLessThan(0.03);
    await walk(12);
    expect(await lightUnder()).toBeGreaterThan(0.08);
  });

  test('that come at once take turns within the budget, and the app is busy until all cast', async () => {
    // A frame with no lamps drops the maps of the test before.
    await studio.next();
    street();
    studio.resize(48, 25);
    const first = await facesDrawnIn(() => studio.next());
    expect(first).toBeGreaterThan(0);
    expect(first).toBeLessThanOrEqual(facesPerFrame);
    expect(await facesDrawnIn(() => studio.app.settle())).toBe(6 * 200 - first);
  });

  test('cast for a second camera too, once the scene has settled', async () => {
    street();
    studio.world.set(studio.camera, Camera, { viewport: [0, 0, 1, 1], order: 1 });
    studio.world.spawn(Transform({ position: [0, 500, 0] }), Camera({ viewport: [0, 0, 0.01, 0.01], order: 0 }));
    expectAllShadowed(await studio.shoot(1));
  });
});

test('an atlas’s tiles never overlap, and all of it is whole again once they are given back', () => {
  const step = fc.record({ count: fc.constantFrom(1, 6), side: fc.constantFrom(16, 64, 256, 512), frees: fc.nat(40) });
  const overlap = (a, b) =>
    a.layer === b.layer && ['x', 'y'].every((k) => a[k] < b[k] + b.side && b[k] < a[k] + a.side);
  const property = fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
    const atlas = new Atlas(5, 2, 1536);
    const held = [];
    for (const { count, side, frees } of steps) {
      atlas.release(held.splice(frees, 1).flat());
      held.push(atlas.take(count, side) ?? []);
    }
    const tiles = held.flat();
    expect(tiles.every(({ x, y, side, layer }) => Math.max(x, y) + side <= 1536 && layer >= 5 && layer < 7)).toBe(true);
    expect(tiles.some((a) => tiles.some((b) => a !== b && overlap(a, b)))).toBe(false);
    atlas.release(tiles);
    expect(atlas.take(19, 512)).toBeUndefined();
    expect(atlas.take(18, 512)).toHaveLength(18);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
