import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, MeshBasicMaterial, Raycaster, Vector3 } from 'three';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { resolveCliffSettings } from '../../../../assets/cliffs/index.js';
import {
  fieldSurface,
  meshSurface,
  prepareRocks,
  reseatRocks,
  STACK_STYLES,
  stackReach,
  stackRocks,
} from '../../../../assets/cliffs/stack/index.js';
import { INSTANCE } from '../../../../assets/geometry/instances.js';
import { sphereMesh } from '../../../../assets/geometry/shapes.js';
import { heightAt } from '../../../../assets/terrain/height-field.js';
import { wholeWindow, writeWindow } from '../../../../assets/terrain/window.js';
import {
  CELL,
  countUnseated,
  escarpment,
  fieldOf,
  gradientAt,
  listed,
  rotationOf,
  rowsOf,
  settingsOf,
  spanOf,
  stackOn,
  steeperThan40,
  under,
  verticesOf,
} from './support.js';

const NAMES = Object.keys(STACK_STYLES);
const slope = escarpment();
const wall = escarpment({ degrees: 84 });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The share of rays, from points on the ground along its normal, that meet a rock. */
function coverOf(instances, rocks, rays) {
  const material = new MeshBasicMaterial({ side: DoubleSide });
  const meshes = rowsOf(instances).map((row) => {
    const geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(new Float32Array(verticesOf(row, rocks).flat()), 3))
      .setIndex(new BufferAttribute(rocks.shapes[row[INSTANCE.shape]].levels[0].mesh.indices, 1));
    return new Mesh(geometry, material);
  });
  const meets = ([from, direction]) =>
    new Raycaster(new Vector3(...from), new Vector3(...direction).normalize(), 0, 20).intersectObjects(meshes).length >
    0;
  return rays.filter(meets).length / rays.length;
}

function raysFromFace(field) {
  const rays = [];
  for (let z = 20; z < 236; z += 3.1) {
    for (let x = 40; x < 160; x += 1.3) {
      const y = heightAt(field, x, z);
      const [east, south] = gradientAt(field, x, z);
      if (y > 10 && y < 60)
        rays.push([
          [x, y, z],
          [-east, 1, -south],
        ]);
    }
  }
  return rays.filter((_, index) => index % Math.ceil(rays.length / 250) === 0);
}

afterEach(() => vi.restoreAllMocks());

describe.each(NAMES)('%s', (name) => {
  test.each([
    ['a slope', slope],
    ['a wall', wall],
  ])('covers %s with rocks that are neither afloat nor sunk', (_, field) => {
    const settings = settingsOf(name);
    const instances = stackOn(field, settings);
    expect(countUnseated(instances, settings.rocks, under(field))).toEqual({ afloat: 0, sunk: 0 });
    expect(coverOf(instances, settings.rocks, raysFromFace(field))).toBeGreaterThan(0.9);
  });

  test('gives the same rocks however the ground is cut into regions', () => {
    const cut = fc.double({ min: 30, max: 220, noNaN: true });
    const property = fc.property(fc.nat(), cut, cut, fc.boolean(), (seed, x, z, overMesh) => {
      const settings = settingsOf(name, { seed, overMesh });
      const parts = [
        [x, 999],
        [-999, x],
      ].flatMap(([minX, maxX]) =>
        [
          [z, 999],
          [-999, z],
        ].map(([minZ, maxZ]) => stackOn(slope, { ...settings, region: { minX, maxX, minZ, maxZ } })),
      );
      expect(listed(...parts)).toEqual(listed(stackOn(slope, settings)));
    });
    fc.assert(property, { seed: 4, numRuns: 3 });
  });

  test('needs no ground beyond its reach', () => {
    const settings = settingsOf(name, { region: { minX: 180, maxX: 260, minZ: 190, maxZ: 270 } });
    const field = fieldOf(113, 113, (x, z) => 45 * Math.sin(x / 31) + 40 * Math.cos(z / 27 + x / 90));
    const reach = stackReach(settings);
    const isNear = (x, z) => Math.max(Math.abs(x - 220), Math.abs(z - 230)) <= 40 + reach + CELL;
    const window = fieldOf(113, 113, (x, z) => (isNear(x, z) ? heightAt(field, x, z) : NaN));
    const whole = stackOn(field, settings);
    expect(reach + CELL).toBeLessThan(180);
    expect(whole.length).toBeGreaterThan(0);
    expect(stackRocks(fieldSurface(window, steeperThan40(field)), settings)).toEqual(whole);
  });

  test('a coarse run gives the larger rocks of a full run, unchanged', () => {
    const settings = settingsOf(name);
    const full = stackOn(slope, settings);
    let finer = listed(full);
    for (const minSize of [3, 8, 14]) {
      const coarse = listed(stackOn(slope, { ...settings, minSize }));
      expect(coarse.length).toBeGreaterThan(0);
      expect(coarse.length).toBeLessThan(finer.length);
      expect(coarse.filter((rock) => !finer.includes(rock))).toEqual([]);
      finer = coarse;
    }
    const spans = (rows) => median(rows.map((row) => spanOf(row, settings.rocks)));
    expect(spans(finer.map((rock) => rock.split(',').map(Number)))).toBeGreaterThan(
      Math.max(14, 2 * spans(rowsOf(full))),
    );
  });
});

test('rocks lie on beds that dip to the right of the strike', () => {
  const style = { ...STACK_STYLES.sandstone, dip: 20, strike: 90, lean: 0, disorder: 0, scree: 0 };
  const ups = rowsOf(stackOn(wall, settingsOf('sandstone', { style, minSize: 12 }))).map((row) =>
    vec3.transformQuat([], [0, 1, 0], rotationOf(row)),
  );
  expect(ups.length).toBeGreaterThan(5);
  // Facing east, the right is south, which is +z.
  for (const up of ups) expect(vec3.dot(up, [0, Math.cos(Math.PI / 9), Math.sin(Math.PI / 9)])).toBeCloseTo(1, 5);
});

test('rocks at one height share a tint, and other layers differ', () => {
  const style = {
    ...STACK_STYLES.sandstone,
    dip: 0,
    scree: 0,
    buttresses: 0,
    tints: [
      [1, 0.2, 1],
      [1, 1, 1],
      [1, 2, 1],
    ],
  };
  const rows = rowsOf(stackOn(escarpment({ degrees: 84, rise: 160 }), settingsOf('sandstone', { style })));
  const hue = (row) => row[INSTANCE.tint + 1] / row[INSTANCE.tint];
  const meanGap = (isPair) => {
    const gaps = rows.flatMap((a) =>
      rows.filter((b) => isPair(Math.abs(a[1] - b[1]))).map((b) => Math.abs(hue(a) - hue(b))),
    );
    return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  };
  expect(meanGap((rise) => rise < 0.3)).toBeLessThan(meanGap((rise) => rise > 30) / 3);
});

describe('scree', () => {
  const straight = escarpment({ winding: 0 });
  const [brink, foot] = [78, 127];
  const between = (instances, from, to) => rowsOf(instances).filter(([x]) => x >= from && x < to).length;

  test('lies below a face, thins with distance, and never lies above it', () => {
    const instances = stackOn(straight, settingsOf());
    expect(between(instances, foot + 5, foot + 20)).toBeGreaterThan(2 * between(instances, foot + 20, foot + 35));
    expect(between(instances, foot + 20, foot + 35)).toBeGreaterThan(0);
    expect(between(instances, foot + 60, 999) + between(instances, 0, brink - 10)).toBe(0);
  });

  test('keeps off ground with a negative cliff value', () => {
    const cliffAt = (x, z) => (x > foot + 4 ? -1 : steeperThan40(straight)(x, z));
    expect(between(stackRocks(fieldSurface(straight, cliffAt), settingsOf()), foot + 5, 999)).toBe(0);
  });
});

test('over a mesh, a face takes under half as many rocks', () => {
  const style = { ...STACK_STYLES.sandstone, scree: 0 };
  const [alone, over] = [false, true].map(
    (overMesh) => stackOn(slope, settingsOf('sandstone', { style, overMesh })).length,
  );
  expect(over).toBeGreaterThan(0);
  expect(over).toBeLessThan(alone / 2);
});

test('flat ground takes no rocks, and neither does a void', () => {
  expect(
    stackOn(
      fieldOf(20, 20, () => 7),
      settingsOf(),
    ),
  ).toHaveLength(0);
  const holed = { ...slope, heights: slope.heights.map((height, at) => (Math.abs(at / 65 - 32) < 10 ? NaN : height)) };
  const instances = stackOn(holed, settingsOf());
  expect(instances.every(Number.isFinite)).toBe(true);
  expect(rowsOf(instances).filter(([, , z]) => Math.abs(z - 128) < 36)).toEqual([]);
});

test('positions are given from the origin, and keep their precision 100 km out', () => {
  const far = 100_000;
  const width = far / CELL + slope.width;
  const strip = { ...slope, width, heights: new Float32Array(width * slope.height).fill(NaN) };
  writeWindow(strip.heights, width, { ...wholeWindow(slope), column: far / CELL }, slope.heights);
  const region = { minX: far - 50, maxX: Infinity, minZ: -Infinity, maxZ: Infinity };
  const settings = settingsOf('granite', { region, origin: [far, 0, 0] });
  const instances = stackOn(strip, settings);
  expect(instances.length).toBeGreaterThan(0);
  expect(countUnseated(instances, settings.rocks, under(slope))).toEqual({ afloat: 0, sunk: 0 });
});

test.each(NAMES)('a closed mesh is covered in %s all over, top and underside too', (name) => {
  const ball = sphereMesh({ radius: 1, segments: 32 });
  const settings = settingsOf(name, { depth: 0.05 });
  const instances = stackRocks(meshSurface(ball, new Uint8Array(ball.indices.length / 3).fill(1)), settings);
  const rays = Array.from({ length: 200 }, (_, index) => {
    const y = (index + 0.5) / 100 - 1;
    const direction = [Math.sqrt(1 - y * y) * Math.cos(2.4 * index), y, Math.sqrt(1 - y * y) * Math.sin(2.4 * index)];
    return [direction, direction];
  });
  expect(countUnseated(instances, settings.rocks, (point) => vec3.length(point) < 1)).toEqual({ afloat: 0, sunk: 0 });
  expect(coverOf(instances, settings.rocks, rays)).toBeGreaterThan(0.9);
});

test("an artist's round rocks cover a face too", async () => {
  const rocks = await prepareRocks([sphereMesh({ radius: 30, segments: 8 })]);
  const instances = stackOn(slope, settingsOf('granite', { rocks }));
  expect(countUnseated(instances, rocks, under(slope))).toEqual({ afloat: 0, sunk: 0 });
  expect(coverOf(instances, rocks, raysFromFace(slope))).toBeGreaterThan(0.9);
});

test('nothing calls the Math functions that differ between engines', async () => {
  const ball = sphereMesh({ segments: 8 });
  vi.resetModules();
  const fresh = await import('../../../../assets/cliffs/stack/index.js');
  const unstable = [
    'sin',
    'cos',
    'tan',
    'asin',
    'acos',
    'atan',
    'atan2',
    'pow',
    'exp',
    'log',
    'log2',
    'hypot',
    'cbrt',
    'random',
  ];
  await prepareRocks([ball]);
  const spies = unstable.map((name) => vi.spyOn(Math, name));
  for (const rocks of [...NAMES.map(fresh.builtInRocks), await prepareRocks([ball])]) {
    const ground = (x, z) => heightAt(slope, x, z);
    const region = { minX: 0, maxX: 256, minZ: 100, maxZ: 140 };
    reseatRocks(stackOn(slope, settingsOf('granite', { rocks, region })), {
      rocks,
      origin: [0, 0, 0],
      fine: ground,
      coarse: ground,
    });
  }
  expect(unstable.filter((_, index) => spies[index].mock.calls.length > 0)).toEqual([]);
});

test('bad arguments are refused by name', () => {
  expect(() => stackOn(slope, settingsOf('granite', { depth: 0 }))).toThrow(/depth of 0/);
  expect(() => meshSurface(sphereMesh(), [1])).toThrow(/1 cliff values/);
});

test('a style takes what it leaves out from its base, and refuses what it does not know', async () => {
  const stackOf = async (stack) => (await resolveCliffSettings({ style: 'basalt', stack })).stack;
  expect(await stackOf(undefined)).toEqual(STACK_STYLES.basalt);
  expect(await stackOf({ dip: 12, lean: undefined })).toEqual({ ...STACK_STYLES.basalt, dip: 12 });
  for (const bad of [{ dipp: 3 }, { dip: 91 }, { tints: [] }, { set: 'chalk' }]) {
    await expect(stackOf(bad)).rejects.toThrow(Object.keys(bad)[0]);
  }
});
