import { Mesh, meshFromArrays, Terrain, Transform, Water } from 'scarp';
import { streaming } from 'scarp/streaming';
import { waterMaterial } from 'scarp/terrain';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { BLACK, difference, expectColor, GREEN, glowing, RED, useStudio, WHITE } from '../../support/gpu.js';
import { fieldOf } from '../../support/worlds.js';

const studio = useStudio({ antialias: false, ambientOcclusion: false });
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const CLEAR = { baseColor: BLACK, roughness: 0, liquid: { clarity: 2 } };

describe('a liquid', () => {
  beforeEach(() => {
    studio.setSky({ color: BLACK });
    studio.look([0, 20, 0.01], [0, 0, 0]);
  });

  test('passes a share of the light under it that falls by e at each clarity of depth, less what it reflects', async () => {
    studio.floor(CLEAR);
    const places = [0.01, 1, 2, 4].map((depth, at) => [3 * at - 4.5, -depth, 0]);
    for (const position of places) studio.floor(glowing(WHITE), { position, size: 2 });
    const picture = await studio.shoot();
    for (const place of places) expect(picture.at(place)[0]).toBeCloseTo(0.96 * Math.exp(place[1] / 2), 1);
  });

  test('tints its bed towards its own colour, and hides it wholly at its floor', async () => {
    const surface = studio.floor({ ...CLEAR, baseColor: [0.01, 0.05, 0.1] });
    studio.floor(glowing(WHITE), { position: [0, -1, 0] });
    const [red, green, blue] = (await studio.shoot()).at([0, 0, 0]);
    expect(red).toBeLessThan(0.5 * green);
    expect(green).toBeLessThan(0.85 * blue);
    studio.world.set(surface, Mesh, { material: { ...CLEAR, liquid: { clarity: 2, floor: 1 } } });
    expectColor((await studio.shoot()).at([0, 0, 0]), BLACK, 0.01);
  });

  test("bends the view by Snell's law where it is tilted, and takes in nothing that stands above it", async () => {
    const wgsl = `fn surface(input: SurfaceInput, base: Surface) -> Surface {
      var tilted = base;
      tilted.normal = vec3f(0.5, 0.866, 0.0);
      return tilted;
    }`;
    studio.floor({ ...CLEAR, liquid: { clarity: 100 }, surface: { wgsl } });
    studio.floor(glowing(GREEN), { position: [0, -2.01, 0] });
    studio.box([0, -2, 0], [0.15, 0.01, 4], glowing(RED));
    studio.box([-1.5, 0.5, 0], [0.3, 0.01, 4], glowing([0, 0, 1]));
    studio.look([0, 20, 0.01], [0, 0, 0], 4);
    const picture = await studio.shoot();
    const shift = 2 * Math.sin(Math.PI / 6 - Math.asin(0.5 / 1.333));
    expectColor(picture.at([shift, 0, 0]), RED, 0.1);
    expectColor(picture.at([0, 0, 0]), GREEN, 0.1);
    expectColor(picture.at([shift - 1.5, 0, 0]), GREEN, 0.1);
  });

  test("shows the sky from below only within Snell's window", async () => {
    studio.setSky({ color: WHITE });
    studio.floor({ ...CLEAR, doubleSided: true });
    studio.look([0, -2, 0], [0, 0, -2.27]);
    const picture = await studio.shoot();
    const towards = (degrees) => [0, 0, -2 * Math.tan((degrees * Math.PI) / 180)];
    expectColor(picture.at(towards(35)), WHITE, 0.1);
    expectColor(picture.at(towards(52)), BLACK, 0.01);
  });

  test('with a bad field is refused by name', async () => {
    const entity = studio.floor({ name: 'soup', liquid: { clarity: 0 } });
    await expect(studio.next()).rejects.toThrow(/liquid of soup.*clarity/);
    studio.world.despawn(entity);
  });
});

describe('flowing water', () => {
  const RIVER = waterMaterial({ color: BLACK });

  function river(flow, drop = 0) {
    const positions = [-10, drop, -10, -10, drop, 10, 10, -drop, -10, 10, -drop, 10];
    const uvs2 = Float32Array.from({ length: 8 }, (_, at) => flow[at % 2]);
    const geometry = { ...meshFromArrays({ positions, indices: [0, 1, 2, 2, 1, 3] }), uvs2 };
    return studio.world.spawn(Transform(), Mesh({ geometry, material: RIVER }));
  }

  beforeEach(() => {
    studio.setSky({ color: WHITE });
    studio.floor({ baseColor: BLACK }, { position: [0, -8, 0] });
    studio.look([0, 20, 0.01], [0, 0, 0], 4.5);
  });

  test('carries its ripples downstream at its speed', async () => {
    river([1.5, 0]);
    studio.settings.view = 'normals';
    const [before, after] = [await studio.shoot(1), await studio.next(8)];
    const mismatch = (shift) =>
      mean(
        Array.from({ length: 4000 }, (_, at) => [30 + (at % 100), 20 + Math.floor(at / 100)]).map(([x, y]) =>
          difference(before.pixel(x, y), after.pixel(x + shift, y)),
        ),
      );
    const shifts = [-8, -4, 0, 2, 4, 6, 8];
    // 8 frames at 1.5 m/s make 0.2 m, which is 4 pixels.
    expect(shifts.toSorted((a, b) => mismatch(a) - mismatch(b))[0]).toBe(4);
  });

  test('foams behind a rock and not before it, and all over a fall', async () => {
    studio.settings.view = 'diffuse';
    const level = river([2, 0]);
    studio.box([-1, -1, 0], [1, 2.3, 2], { baseColor: BLACK });
    const whiteness = (picture, x) =>
      mean(
        Array.from(
          { length: 100 },
          (_, at) => picture.at([x + 0.08 * (at % 10), 0, 0.16 * Math.floor(at / 10) - 0.8])[0],
        ),
      );
    const picture = await studio.shoot();
    expect(whiteness(picture, -3)).toBeLessThan(0.02);
    expect(whiteness(picture, -0.3)).toBeGreaterThan(0.1);
    studio.world.despawn(level);
    river([2, 0], 5);
    expect(whiteness(await studio.shoot(), -3.5)).toBeGreaterThan(0.2);
  });
});

describe('Water', () => {
  beforeAll(() => studio.app.use(streaming({ workers: 1 })));

  /** Over a square of 64 m, which slopes from 4 m under it to 4 m above. */
  async function coast(water, look, bed = glowing(RED)) {
    const terrain = studio.world.spawn(Terrain({ source: fieldOf(17, 17, 4, (x) => x / 8 - 4), material: bed }));
    const body = studio.world.spawn(Transform(), Water(water));
    studio.look(...look);
    await studio.shoot();
    const picture = await studio.shoot();
    for (const entity of [terrain, body]) studio.world.despawn(entity);
    await studio.app.settle();
    return picture;
  }

  test('ends at the edge of the map, unless it is a sea, which meets the horizon wherever the camera is', async () => {
    const outward = [
      [-3000, 500, 30],
      [-9000, 500, 30],
    ];
    studio.settings.view = 'roughness';
    const rowsOf = (picture) => Array.from({ length: 90 }, (_, row) => Number(picture.pixel(80, row)[0] > 0)).join('');
    expect(rowsOf(await coast({}, outward))).toBe('0'.repeat(90));
    expect(rowsOf(await coast({ sea: true }, outward))).toBe('0'.repeat(45) + '1'.repeat(45));
  });

  test('breaks white on a shore, and not out at sea', async () => {
    studio.setSky({ color: WHITE });
    studio.settings.view = 'diffuse';
    const picture = await coast({ color: BLACK, waves: 0.5 }, [[20, 50, 32.01], [20, 0, 32], 22]);
    const whiteness = (x) =>
      mean(Array.from({ length: 200 }, (_, at) => picture.at([x + 0.4 * (at % 10), 0, 22 + Math.floor(at / 10)])[2]));
    expect(whiteness(27)).toBeGreaterThan(0.05);
    expect(whiteness(4)).toBeLessThan(0.01);
  });

  test('hides more of the bed with distance from a camera under it', async () => {
    studio.setSky({ color: BLACK });
    const picture = await coast({ color: [0.02, 0.02, 0.02], clarity: 1 }, [
      [12, -1.5, 4],
      [12, -2.5, 10],
    ]);
    const [near, far] = [6.5, 16].map((z) => picture.at([12, -2.5, z])[0]);
    expect(near).toBeGreaterThan(0.2);
    expect(far).toBeLessThan(0.25 * near);
  });
});
