import { InstancedMesh, Mesh, meshFromArrays, ReflectionProbeVolume, Transform } from 'scarp';
import { rockMaterial, terrainMaterial, waterMaterial } from 'scarp/terrain';
import { beforeEach, describe, expect, test } from 'vitest';
import { BLACK, difference, expectColor, glowing, mirrored, RED, useStudio, WHITE } from '../../support/gpu.js';

const studio = useStudio();
beforeEach(() => {
  Object.assign(studio.settings, { antialias: false, ambientOcclusion: false, screenSpace: false });
  studio.resize(96, 96);
});

const RADIANS = Math.PI / 180;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const meanColor = (picture) => [0, 1, 2].map((channel) => mean(picture.pixels().map((pixel) => pixel[channel])));
const reds = (picture) => picture.pixels().map(([red]) => red);
const shareUnder = (picture, limit) => mean(reds(picture).map((value) => Number(value < limit)));
const meanDifference = (a, b) =>
  mean(a.pixels().map((pixel, at) => difference(pixel, b.pixel(at % 96, (at / 96) | 0))));
const flatColor = (...bytes) => ({ width: 1, height: 1, data: new Uint8Array([...bytes, 255]) });

/** The mean change in red between neighbouring pixels, across and down. */
function busyness(picture) {
  const values = reds(picture);
  return [1, picture.width].map((step) => mean(values.slice(step).map((value, at) => Math.abs(value - values[at]))));
}

function correlation(a, b) {
  const [first, second] = [a, b].map((values) => values.map((value) => value - mean(values)));
  const product = (x, y) => mean(x.map((value, at) => value * y[at]));
  return product(first, second) / Math.sqrt(product(first, first) * product(second, second));
}

/** A square with a slope and a bearing in degrees. Every vertex has the same UV and colour. */
function slab({ slope = 0, bearing = 0, size = 40, uv = [0, 0], color = WHITE }) {
  const [tilt, turn] = [slope * RADIANS, bearing * RADIANS];
  const normal = [Math.sin(tilt) * Math.sin(turn), Math.cos(tilt), Math.sin(tilt) * Math.cos(turn)];
  const right = [Math.cos(turn), 0, -Math.sin(turn)];
  const up = [-Math.cos(tilt) * Math.sin(turn), Math.sin(tilt), -Math.cos(tilt) * Math.cos(turn)];
  const corners = [0, 1, 2, 3].map((corner) => [corner & 1 ? size : -size, corner & 2 ? size : -size]);
  const geometry = meshFromArrays({
    positions: corners.flatMap(([u, v]) => [0, 1, 2].map((axis) => u * right[axis] + v * up[axis])),
    indices: [0, 1, 2, 1, 3, 2],
    uvs: corners.flatMap(() => uv),
    colors: corners.flatMap(() => [...color, 1]),
  });
  return { geometry, normal };
}

/** One view of a slab that fills the picture, square on, under a white sky. In `diffuse`, that is its colour. */
async function swatch(material, view, options = {}) {
  const { at = [0, 0, 0], size = 40, distance = 10, tint } = options;
  const { geometry, normal } = slab(options);
  const shapes = [{ levels: [{ mesh: geometry, error: 0 }] }];
  const drawn = tint
    ? InstancedMesh({ shapes, material, instances: new Float32Array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, ...tint, 0]) })
    : Mesh({ geometry, material });
  const entity = studio.world.spawn(Transform({ position: at }), drawn);
  studio.setSky({ color: WHITE });
  studio.settings.view = view;
  studio.look(
    at.map((part, axis) => part + distance * normal[axis]),
    at,
    size,
  );
  const picture = await studio.shoot(1);
  studio.world.despawn(entity);
  return picture;
}

describe('rock', () => {
  test("is the terrain's own steep face, so that a far cliff keeps its look", async () => {
    const face = { slope: 75, bearing: 30, at: [100, 60, 200] };
    const rock = await swatch(rockMaterial(), 'diffuse', face);
    expect(meanDifference(rock, await swatch(terrainMaterial(), 'diffuse', face))).toBeLessThan(0.002);
    expect(meanDifference(rock, await swatch(rockMaterial({ kind: 'granite' }), 'diffuse', face))).toBeGreaterThan(
      0.05,
    );
  });

  test('has as much detail on a face of any slope and bearing, both ways: it does not smear', async () => {
    const details = [];
    for (const slope of [45, 60, 90]) {
      for (const bearing of [0, 45, 90, 200]) {
        details.push(
          ...busyness(await swatch(rockMaterial({ kind: 'granite' }), 'diffuse', { slope, bearing, size: 8 })),
        );
      }
    }
    expect(Math.min(...details)).toBeGreaterThan(0.3 * Math.max(...details));
  });

  test('lies in level beds', async () => {
    const picture = await swatch(rockMaterial(), 'diffuse', { slope: 90, size: 380, at: [0, 190, 0] });
    const greenOf = (x, y) => picture.pixel(x, y)[1];
    const profile = (from) =>
      Array.from({ length: 96 }, (_, y) => mean([0, 3, 6, 9, 12].map((x) => greenOf(from + x, y))));
    expect(correlation(profile(0), profile(80))).toBeGreaterThan(0.5);
  });

  test('is multiplied by vertex colour and by instance tint', async () => {
    const [red, green, blue] = meanColor(await swatch(rockMaterial(), 'diffuse', { slope: 90 }));
    const dyed = await swatch(rockMaterial(), 'diffuse', { slope: 90, color: [0.5, 1, 1], tint: [1, 0.25, 1] });
    expectColor(meanColor(dyed), [red / 2, green / 4, blue], 0.005);
  });

  test.each([1, 20, 300])('has bumps in a view %i m wide', async (size) => {
    const [across] = busyness(await swatch(rockMaterial(), 'normals', { slope: 90, size }));
    expect(across).toBeGreaterThan(0.005);
  });

  test('does not repeat at the length of its image', async () => {
    const strip = async (x) => reds(await swatch(rockMaterial(), 'normals', { slope: 90, size: 78, at: [x, 50, 0] }));
    const strips = [];
    for (let repeat = 0; repeat < 6; repeat++) strips.push(await strip((repeat * 1024) / 13));
    expect(mean(strips.slice(1).map((next, at) => correlation(next, strips[at])))).toBeLessThan(0.5);
  });
});

describe('terrain', () => {
  const alpine = terrainMaterial({ palette: 'alpine', heightRange: [0, 1000] });
  const greenness = (picture) => mean(picture.pixels().map(([, green, blue]) => Number(green > 1.8 * blue)));

  test('is grass when low and gentle, and stone when high or steep', async () => {
    expect(greenness(await swatch(alpine, 'diffuse', { slope: 10, size: 200 }))).toBeGreaterThan(0.9);
    expect(greenness(await swatch(alpine, 'diffuse', { slope: 55, size: 200 }))).toBe(0);
    expect(greenness(await swatch(alpine, 'diffuse', { slope: 10, size: 200, at: [0, 1200, 0] }))).toBeLessThan(0.05);
  });

  test('is dimmed by the sky that is hidden from it', async () => {
    const [open] = meanColor(await swatch(alpine, 'diffuse'));
    const [hemmed] = meanColor(await swatch(alpine, 'diffuse', { uv: [0.5, 0] }));
    expect(hemmed / open).toBeCloseTo(0.5, 0.7);
  });

  test.each([0, 30, 80])('looks the same from wherever the camera is, on a slope of %i degrees', async (slope) => {
    const material = terrainMaterial({ waterLevel: -0.5 });
    const place = { slope, bearing: 50, size: 6, at: [15_000, 0, 9000] };
    const near = await swatch(material, 'diffuse', place);
    expect(meanDifference(near, await swatch(material, 'diffuse', { ...place, distance: 3000 }))).toBeLessThan(0.004);
  });

  test.each([0, 80])('does not shimmer from 5 km as the view moves, at %i degrees', async (slope) => {
    // A pixel of a 1080-line picture is about 5 m wide at 5 km.
    const view = (x) => swatch(terrainMaterial(), 'diffuse', { slope, size: 5 * 96, at: [x, 100, 0] });
    const still = await view(0);
    const [here, halfway, there] = [still, await view(2.5), await view(5)].map(reds);
    const step = mean(here.map((value, at) => Math.abs(there[at] - value)));
    const flicker = mean(here.map((value, at) => Math.abs(halfway[at] - (value + there[at]) / 2)));
    // What moves smoothly is halfway between at half a pixel. What aliases is as unrelated as noise, which gives 0.87.
    expect(flicker / step).toBeLessThan(0.5);
  });

  test("takes an artist's ground on the level and their rock on a cliff", async () => {
    const textures = { rock: { color: flatColor(0, 0, 188) }, ground: { color: flatColor(0, 188, 0) } };
    const material = terrainMaterial({ textures });
    expectColor(meanColor(await swatch(material, 'diffuse', { size: 400 })), [0, 0.5, 0], 0.07);
    expectColor(meanColor(await swatch(material, 'diffuse', { size: 400, slope: 80 })), [0, 0, 0.5], 0.07);
  });

  test("leans as an artist's normal map says, with green up", async () => {
    const leaning = { color: flatColor(188, 188, 188), normal: flatColor(128, 218, 218) };
    const material = terrainMaterial({ textures: { rock: leaning, ground: leaning } });
    expectColor(meanColor(await swatch(material, 'normals', { slope: 90 })), [0.5, 0.854, 0.854], 0.02);
    expectColor(meanColor(await swatch(material, 'normals')), [0.5, 0.854, 0.146], 0.02);
  });
});

/** How much redder than the sky the floor is, where it should mirror a red wall. */
async function reflectionIn(material, uv) {
  const floor = studio.world.spawn(Transform(), Mesh({ geometry: slab({ uv }).geometry, material }));
  const wall = studio.box([0, 2, -6], [12, 4, 1], glowing([10, 0, 0]));
  studio.look([0, 1, 6], [0, 0, 0]);
  const picture = await studio.shoot(3);
  for (const entity of [floor, wall]) studio.world.despawn(entity);
  const [red, green] = picture.at(mirrored([0, 2, -5.5]));
  return red - green;
}

describe('wetness', () => {
  const MIRROR = 0.06;

  test.each([
    ['ground', terrainMaterial, 0],
    ['rock', rockMaterial, 80],
  ])('darkens %s and makes it glossy, step by step', async (_, make, slope) => {
    const steps = [];
    for (const wetness of [0, 0.6, 1]) {
      const place = { slope, size: 300, at: [0, 200, 0] };
      const [red] = meanColor(await swatch(make({ wetness }), 'diffuse', place));
      const [roughness] = meanColor(await swatch(make({ wetness }), 'roughness', place));
      steps.push({ red, roughness });
    }
    const [dry, damp, soaked] = steps;
    expect(dry.roughness).toBeGreaterThan(0.8);
    expect(soaked.roughness).toBeLessThan(0.45);
    expect(soaked.red).toBeLessThan(0.5 * dry.red);
    expect(damp.red).toBeLessThan(dry.red);
    expect(damp.red).toBeGreaterThan(soaked.red);
  });

  test('leaves puddles in hollows, fewer on ridges, and none on slopes or dry ground', async () => {
    const puddles = async (wetness, options) =>
      shareUnder(await swatch(terrainMaterial({ wetness }), 'roughness', { size: 200, ...options }), MIRROR);
    expect(await puddles(0.5, { uv: [0, 1] })).toBeGreaterThan(0.6);
    expect(await puddles(0.5, { uv: [0, -1] })).toBeLessThan(0.02);
    expect(await puddles(1, { uv: [0, 1], slope: 15 })).toBe(0);
    expect(await puddles(0, { uv: [0, 1] })).toBe(0);
  });

  test('wets a band above open water, in dry weather too', async () => {
    const picture = await swatch(rockMaterial({ waterLevel: 20 }), 'roughness', { slope: 90, size: 4, at: [0, 21, 0] });
    expect(picture.at([0, 20.2, 0])[0]).toBeLessThan(0.5);
    expect(picture.at([0, 22, 0])[0]).toBeGreaterThan(0.8);
  });

  test('makes the ground mirror a wall', async () => {
    studio.settings.screenSpace = true;
    expect(await reflectionIn(terrainMaterial({ wetness: 1 }), [0, 1])).toBeGreaterThan(1);
    expect(await reflectionIn(terrainMaterial(), [0, 1])).toBeLessThan(0.2);
  });
});

describe('water', () => {
  test("turns from its bed's colour to its own with depth", async () => {
    const material = waterMaterial({ color: [0, 0, 0.3], bedColor: RED });
    const colors = [];
    for (const depth of [0, 0.3, 6]) colors.push(meanColor(await swatch(material, 'diffuse', { uv: [depth, 0] })));
    const [shore, shallow, deep] = colors;
    expect(shore[2]).toBeLessThan(0.01);
    expect(shallow[0]).toBeLessThan(0.6 * shore[0]);
    expect(shallow[0]).toBeGreaterThan(0.05);
    expectColor(deep, [0, 0, 0.3], 0.03);
  });

  test('has ripples that move, except when it is still and at the shore', async () => {
    const normals = (ripples, depth) => swatch(waterMaterial({ ripples }), 'normals', { size: 8, uv: [depth, 0] });
    const before = await normals(1, 2);
    for (let step = 0; step < 20; step++) await studio.app.advance(0.1);
    expect(meanDifference(before, await normals(1, 2))).toBeGreaterThan(0.01);
    expect(busyness(await normals(0, 2))).toEqual([0, 0]);
    expect(busyness(await normals(1, 0))).toEqual([0, 0]);
  });

  test('takes all three reflection tiers', async () => {
    const material = waterMaterial({ color: BLACK });
    const skyAlone = await reflectionIn(material, [5, 0]);
    studio.settings.screenSpace = true;
    const traced = await reflectionIn(material, [5, 0]);
    studio.settings.screenSpace = false;
    studio.world.spawn(Transform({ position: [0, 2, 2] }), ReflectionProbeVolume({ size: [30, 5, 15] }));
    // The studio's sky is greener than it is red.
    expect(skyAlone).toBeLessThan(-0.03);
    expect(traced).toBeGreaterThan(1);
    expect(await reflectionIn(material, [5, 0])).toBeGreaterThan(1);
  });
});
