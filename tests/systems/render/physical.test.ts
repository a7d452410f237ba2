import {
  DirectionalLight,
  lookAt,
  meshFromArrays,
  PointLight,
  ReflectionProbeVolume,
  sphereMesh,
  Transform,
} from 'scarp';
import { describe, expect, test } from 'vitest';
import {
  BLACK,
  BLUE,
  chalk,
  expectColor,
  GREEN,
  glowing,
  mirrored,
  RED,
  SKY,
  useStudio,
  WHITE,
} from '../../support/gpu.js';

const studio = useStudio();
const BALL = sphereMesh({ segments: 48 });
const CLEAR = { roughness: 0, physical: { transmission: 1 } };
const ball = (material) => studio.box([0, 0, 0], [4, 4, 4], material, { geometry: BALL });
const pane = (material, z = 0) => studio.box([0, 0, z], [3, 3, 0.01], material);
const sun = (from, intensity = 3) =>
  studio.world.spawn(Transform({ rotation: lookAt(from, [0, 0, 0]) }), DirectionalLight({ intensity }));
const texel = (...data) => ({ image: { width: 1, height: 1, data: Uint8Array.from(data) } });
const counter = (name) => studio.app.profiler.counters.get(name);

test('a scene without them takes no memory for them', async () => {
  ball({ roughness: 0.2 });
  await studio.shoot();
  const before = counter('gpuBytes');
  ball({ roughness: 0.2, physical: { clearcoat: 1 } });
  await studio.shoot();
  expect(counter('gpuBytes') - before).toBeGreaterThan(160 * 90 * 8);
});

test.each([
  [{ ior: 2.4, specular: 0.7 }, 0],
  [{ transmission: 1, thickness: 1, dispersion: 2 }, 0],
  [{ transmission: 0.5, diffuseTransmission: 0.5, clearcoat: 1, clearcoatRoughness: 0.2 }, 0],
  [{ sheenColor: WHITE, sheenRoughness: 0.3, anisotropy: 0.8, iridescence: 1 }, 1],
])('a white surface vanishes under a uniform sky: %j', async (physical, metallic) => {
  studio.setSky({ color: WHITE });
  studio.settings.ambientOcclusion = false;
  for (const roughness of [0.05, 0.6]) {
    const entity = ball({ roughness, metallic, physical });
    for (const color of (await studio.shoot()).pixels()) expectColor(color, WHITE, 0.04);
    studio.world.despawn(entity);
  }
});

test.each([{ sheenColor: WHITE, sheenRoughness: 0.5 }, { anisotropy: 0.7 }, { clearcoat: 1, clearcoatRoughness: 0.6 }])(
  'a white floor returns no more than the sun gives it, over all the ways that it can come: %j',
  async (physical) => {
    studio.setSky({ color: BLACK });
    studio.settings.shadows = false;
    studio.floor({ roughness: 0.6, metallic: Number('anisotropy' in physical), physical });
    studio.resize(16, 9);
    const light = sun([0, 1, 0], 1);
    const count = 48;
    let sum = 0;
    for (let at = 0; at < count; at++) {
      const [up, turn] = [(at + 0.5) / count, 2.39996 * at];
      const from = [Math.sqrt(1 - up * up) * Math.cos(turn), up, Math.sqrt(1 - up * up) * Math.sin(turn)];
      studio.world.set(light, Transform, { rotation: lookAt(from, [0, 0, 0]) });
      studio.settings.antialias = false;
      sum += (await (at === 0 ? studio.shoot() : studio.next())).at([0, 0, 0])[0];
    }
    expect((2 * Math.PI * sum) / count).toBeGreaterThan(0.75);
    expect((2 * Math.PI * sum) / count).toBeLessThan(1.08);
  },
);

describe('glass', () => {
  const wall = () => {
    studio.setSky({ color: BLACK });
    studio.look([0, 0, 6], [0, 0, 0]);
    studio.box([-10, 0, -3], [20, 20, 0.1], glowing(RED));
    studio.box([10, 0, -3], [20, 20, 0.1], glowing(GREEN));
  };

  test('shows what is behind it, tinted, and less what it reflects', async () => {
    wall();
    pane({ ...CLEAR, baseColor: [0.5, 1, 1] });
    const picture = await studio.shoot();
    expectColor(picture.at([-0.3, 0, 0]), [0.48, 0, 0], 0.02);
    expectColor(picture.at([0.3, 0, 0]), [0, 0.96, 0], 0.02);
  });

  test('blurs that when it is rough, and not what stands in front', async () => {
    wall();
    pane({ ...CLEAR, roughness: 0.6 });
    studio.box([0, 1, 2], [0.6, 0.3, 0.1], glowing(BLUE));
    const picture = await studio.shoot(8);
    const [red, green] = picture.at([0.15, -0.5, 0]);
    expect(red).toBeGreaterThan(0.2);
    expect(red + green).toBeCloseTo(0.96, 1);
    expect(picture.at([0, 0.8, 0])[2]).toBeLessThan(0.05);
  });

  test('bends light by its thickness, in the scale of its entity, and absorbs along the way', async () => {
    wall();
    const physical = { transmission: 1, thickness: 1, attenuationColor: [0.5, 0.25, 1], attenuationDistance: 1 };
    const rotation = [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)];
    const slab = studio.box([0, 0, 0], [2, 2, 2], { roughness: 0, physical }, { geometry: BALL });
    studio.world.set(slab, Transform, { rotation });
    const picture = await studio.shoot();
    expectColor(picture.at([-0.12, 0, 1]), [0.24, 0, 0], 0.03);
    const thin = picture.at([0.5, 0, 0.87]);
    expect(thin[1]).toBeCloseTo(0.06, 1);
  });

  test('does not hide what is blended behind it or in front', async () => {
    studio.setSky({ color: BLACK });
    studio.look([0, 0, 6], [0, 0, 0]);
    pane(CLEAR);
    const smoke = { unlit: true, baseColor: [0, 0, 1, 0.9], alphaMode: 'blend' };
    for (const z of [-1, 1]) studio.box([0.7 * z, 0, z], [0.6, 0.6, 0.01], smoke);
    const picture = await studio.shoot();
    for (const z of [-1, 1]) expectColor(picture.at([0.7 * z, 0, z]), [0, 0, 0.92], 0.08);
  });

  test('lets the sun through, unless it is dark', async () => {
    studio.setSky({ color: BLACK });
    sun([0, 1, 0]);
    studio.floor(chalk());
    studio.box([-2, 8, 0], [2, 0.1, 2], CLEAR);
    studio.box([2, 8, 0], [2, 0.1, 2], { ...CLEAR, baseColor: [0.1, 0.1, 0.1] });
    const picture = await studio.shoot(4);
    expect([-2, 2].map((x) => picture.at([x, 0, 0])[0] > 0.5)).toEqual([true, false]);
  });
});

test.each([
  ['a coat', { baseColor: BLACK, metallic: 1, roughness: 1, physical: { clearcoat: 1 } }],
  ['glass', { ...CLEAR, baseColor: BLACK }],
  ['a tinted reflection', { baseColor: BLACK, roughness: 0, physical: { ior: 1.51 } }],
])('%s reflects the screen, a probe and the sky', async (_, material) => {
  studio.setSky({ color: [0, 0, 10] });
  studio.floor(material);
  studio.box([-2, 1, -1], [1.2, 1.2, 1.2], glowing([10, 0, 0]));
  const above = [2, 5, -6];
  studio.box(above, [3, 2, 1], glowing([0, 10, 0]));
  studio.world.spawn(Transform({ position: [1, 0.2, 2] }), ReflectionProbeVolume({ size: [30, 12, 16] }));
  const picture = await studio.shoot(6);
  const hue = (point) => {
    const color = picture.at(mirrored(point));
    return color.map((part) => Math.round(part / Math.max(...color)));
  };
  expect([hue([-2, 1, -0.4]), hue(above), hue([5, 2, -1])]).toEqual([RED, GREEN, BLUE]);
  studio.settings.probes = false;
  expect((await studio.shoot(6)).at(mirrored([-2, 1, -0.4]))[0]).toBeGreaterThan(0.3);
});

test('a highlight is stretched along the grain, which turns', async () => {
  studio.setSky({ color: BLACK });
  studio.look([0, 5, 0.001], [0, 0, 0]);
  studio.world.spawn(Transform({ position: [0, 5, 0] }), PointLight({ intensity: 5 }));
  const ratio = async (anisotropyRotation) => {
    const floor = studio.floor({ metallic: 1, roughness: 0.3, physical: { anisotropy: 0.8, anisotropyRotation } });
    const picture = await studio.shoot();
    studio.world.despawn(floor);
    return picture.at([1.5, 0, 0])[0] / picture.at([0, 0, 1.5])[0];
  };
  expect(await ratio(0)).toBeGreaterThan(10);
  expect(await ratio(Math.PI / 2)).toBeLessThan(0.1);
});

test('a leaf is lit from behind', async () => {
  studio.setSky({ color: BLACK });
  studio.settings.shadows = false;
  sun([0, 0, -1], Math.PI);
  pane({ physical: { specular: 0, diffuseTransmission: 0.5, diffuseTransmissionColor: GREEN } });
  expectColor((await studio.shoot()).at([0, 0, 0]), [0, 0.5, 0], 0.02);
});

test('a blended surface has them too, and every texture can be given at once', async () => {
  studio.setSky({ color: WHITE });
  const names =
    `specular specularColor glossiness transmission thickness diffuseTransmission diffuseTransmissionColor clearcoat
    clearcoatRoughness clearcoatNormal sheenColor sheenRoughness anisotropy iridescence iridescenceThickness`.split(
      /\s+/,
    );
  const textures = Object.fromEntries(names.map((name) => [`${name}Texture`, texel(255, 0, 0, 255)]));
  const physical = { ...textures, ior: 0 };
  studio.box([-1.5, 0, 0], [2, 2, 0.1], { baseColor: BLACK, roughness: 0.3, physical });
  studio.box([1.5, 0, 0], [2, 2, 0.1], { baseColor: [0, 0, 0, 0.5], roughness: 0.3, physical, alphaMode: 'blend' });
  const picture = await studio.shoot();
  expectColor(picture.at([-1.5, 0, 0]), RED);
  expectColor(picture.at([1.5, 0, 0]), [1, 0.5, 0.5]);
});

test('a mistake in them is named, and the rest is drawn', async () => {
  studio.box([0, 0, 0], [1, 1, 1], { name: 'vase', physical: { transmision: 1 } });
  await expect(studio.shoot()).rejects.toThrow(/vase.*"transmision".*"transmission"/);
});

test('points and lines are a pixel wide, and cast no shadow that fails', async () => {
  studio.settings.antialias = false;
  sun([1, 2, 1]);
  studio.look([0, 0, 6], [0, 0, 0], 9);
  const draw = (color, topology, positions) =>
    studio.box(
      [0, 0, 0],
      [1, 1, 1],
      { unlit: true, baseColor: color },
      { geometry: meshFromArrays({ positions, topology }) },
    );
  draw(RED, 'lines', [-2, 0.05, 0, 2, 0.05, 0, 3.05, -1, 0, 3.05, 1, 0]);
  draw(GREEN, 'points', [0.05, 2.05, 0, 1.05, 2.05, 0, -3.05, 3.05, 0]);
  const pixels = (await studio.shoot()).pixels();
  const count = (color) => pixels.filter((pixel) => `${pixel}` === `${color}`).length;
  expect(Math.abs(count(RED) - 60)).toBeLessThanOrEqual(2);
  expect(count(GREEN)).toBe(3);
  expect(count(SKY)).toBe(pixels.length - count(RED) - 3);
});
