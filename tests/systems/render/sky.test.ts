import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DirectionalLight, lookAt, Transform } from 'scarp';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { BLUE, chalk, expectColor, GREEN, RED, silver, useStudio, WHITE } from '../../support/gpu.js';

const studio = useStudio();

async function towards(direction) {
  studio.look([0, 0, 0], direction);
  return (await studio.shoot(1)).at(direction);
}

const imageOf = (width, height, colorAt) => ({
  width,
  height,
  data: Float32Array.from(
    Array.from({ length: width * height }, (_, at) =>
      colorAt(((at % width) + 0.5) / width, (Math.floor(at / width) + 0.5) / height),
    ).flat(),
  ),
});

test('a panorama has its middle towards +X and its top overhead, and can be turned', async () => {
  const image = imageOf(64, 32, (u, v) => [u, v, 0]);
  studio.setSky({ image });
  expectColor(await towards([1, 0, 0]), [0.5, 0.5, 0], 0.01);
  expectColor(await towards([0, 1, 1]), [0.75, 0.25, 0], 0.01);
  studio.setSky({ image, rotation: 90, intensity: 2 });
  expectColor(await towards([0, 0, -1]), [1, 1, 0], 0.02);
});

test('six faces lie as in a cube map', async () => {
  studio.setSky({ faces: [0, 1, 2, 3, 4, 5].map((face) => imageOf(16, 16, (u, v) => [u, v, face / 5])) });
  // From the table of cube map faces in the Vulkan specification: u is 0.75 and v is 0.25 in each.
  const directions = [
    [1, 0.5, -0.5],
    [-1, 0.5, 0.5],
    [0.5, 1, -0.5],
    [0.5, -1, 0.5],
    [0.5, 0.5, 1],
    [-0.5, 0.5, -1],
  ];
  for (const [face, direction] of directions.entries())
    expectColor(await towards(direction), [0.75, 0.25, face / 5], 0.02);
});

test('the sky lights matt surfaces by the cosine, and a mirror shows it', async () => {
  studio.setSky({ image: imageOf(64, 32, (_, v) => (v < 0.25 ? RED : v < 0.5 ? GREEN : BLUE)) });
  studio.floor(chalk(), { position: [-5, 0, 0], size: 10 });
  studio.floor(silver(), { position: [5, 0, 0], size: 10 });
  const picture = await studio.shoot();
  // The cap within 45 degrees of the zenith gives half of a level surface's light.
  expectColor(picture.at([-2, 0, 0]), [0.5, 0.5, 0], 0.04);
  expectColor(picture.at([2, 0, 0]), GREEN, 0.02);
});

test('a Radiance file is loaded by its path', async () => {
  const path = join(scratchFolder(), 'sky.hdr');
  const header = Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n');
  writeFileSync(path, Buffer.concat([header, Buffer.from([128, 64, 32, 131, 128, 64, 32, 131])]));
  studio.setSky({ image: path });
  expectColor(await towards([1, 0, 0]), [4, 2, 1], 0.03);
});

test('a sky that cannot be loaded is reported by name, once', async () => {
  studio.setSky({ image: join(scratchFolder(), 'missing.hdr') });
  await expect(studio.shoot()).rejects.toMatchObject({
    code: 'bad-input',
    message: expect.stringContaining('missing.hdr'),
  });
  await studio.shoot();
  studio.setSky({ faces: Array(6).fill(imageOf(2, 1, () => WHITE)) });
  await expect(studio.shoot()).rejects.toThrow('six square images');
});

test.each([[0x87ceeb], ['#87ceeb'], [[1, 1]], [[Number.NaN, 1, 1]]])('a sky colour of %j is refused', (color) => {
  expect(() => studio.setSky({ color })).toThrow('Sky.color must be 3 finite numbers');
});

test('the atmosphere is blue at noon, red towards a setting sun, and dark at night', async () => {
  studio.setSky({ clouds: 0 });
  const sun = studio.world.spawn(Transform(), DirectionalLight());
  const placeSun = (from) => studio.world.set(sun, Transform, { rotation: lookAt(from, [0, 0, 0]) });
  placeSun([0, 1, 0.2]);
  const [red, green, blue] = await towards([1, 1, 0]);
  expect(blue).toBeGreaterThan(1.3 * green);
  expect(green).toBeGreaterThan(1.3 * red);
  placeSun([1, 0.02, 0]);
  const sunset = await towards([1, 0.04, 0.1]);
  expect(sunset[0]).toBeGreaterThan(2 * sunset[2]);
  expect(sunset[0]).toBeGreaterThan(2 * (await towards([-1, 0.04, 0.1]))[0]);
  placeSun([1, -1, 0]);
  expect(Math.max(...(await towards([1, 1, 0])))).toBeLessThan(0.01 * blue);
});
