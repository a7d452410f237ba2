import { expect, test } from 'vitest';
import { frequencyOf, slopeImage } from '../../../assets/materials/artist-textures.js';
import { PALETTES, rockMaterial, terrainMaterial, waterMaterial } from '../../../assets/materials/index.js';

const imagesOf = (material) => material.surface.textures.map(({ image }) => image);
const texel = (...bytes) => ({ width: 1, height: 1, data: new Uint8Array(bytes) });

/** The mean difference between each texel of one line and the next line's, down the image or across it. */
function stepAfter({ width, data }, line, across) {
  const byteAt = (along, at, channel) => data[4 * (across ? along * width + at : at * width + along) + channel];
  let sum = 0;
  for (let byte = 0; byte < 4 * width; byte++) {
    sum += Math.abs(byteAt(byte >> 2, line, byte & 3) - byteAt(byte >> 2, (line + 1) % width, byte & 3));
  }
  return sum / (4 * width);
}

test('every generated image repeats without a seam', () => {
  const materials = [
    terrainMaterial({ waterLevel: 0 }),
    rockMaterial({ kind: 'granite' }),
    rockMaterial({ kind: 'basalt' }),
  ];
  const images = new Set([...materials, waterMaterial()].flatMap(imagesOf).filter(({ width }) => width > 1));
  expect(images.size).toBe(8);
  for (const image of images) {
    for (const across of [true, false]) {
      const steps = Array.from({ length: image.width }, (_, line) => stepAfter(image, line, across));
      expect(steps.at(-1)).toBeLessThanOrEqual(1.1 * Math.max(...steps.slice(0, -1)));
    }
  }
});

test('changing the wetness keeps the shader and the images, so nothing is compiled or uploaded again', () => {
  const textures = { rock: { color: texel(9, 9, 9, 255), normal: texel(128, 128, 255, 255) } };
  for (const options of [{}, { waterLevel: 3 }, { textures }]) {
    const dry = terrainMaterial(options);
    const wet = terrainMaterial({ ...options, wetness: 1 });
    expect(wet.surface.wgsl).toBe(dry.surface.wgsl);
    for (const [slot, image] of imagesOf(wet).entries()) expect(image).toBe(imagesOf(dry)[slot]);
  }
});

test('plain colours for export look like what they stand for', () => {
  const [sandRed, sandGreen, sandBlue] = rockMaterial().baseColor;
  const [meadowRed, meadowGreen, meadowBlue] = terrainMaterial({ palette: 'alpine' }).baseColor;
  expect(sandRed > sandGreen && sandGreen > sandBlue).toBe(true);
  expect(meadowGreen > meadowRed && meadowGreen > meadowBlue).toBe(true);
  expect(rockMaterial({ kind: 'basalt' }).baseColor[1]).toBeLessThan(rockMaterial({ kind: 'granite' }).baseColor[1]);
  expect(waterMaterial({ color: [0, 0.1, 0.2] }).baseColor).toEqual([0, 0.1, 0.2]);
});

test('normal maps of different sizes become slopes in one image', () => {
  // Leaning 45 degrees to the right falls by 1 in 1, which is half of what a byte holds. So does leaning up the image.
  const leansRight = texel(218, 128, 218, 255);
  const levelThenLeansUp = { width: 2, height: 1, data: new Uint8Array([128, 128, 255, 255, 128, 218, 218, 255]) };
  expect([...slopeImage(leansRight, levelThenLeansUp).data]).toEqual([65, 128, 128, 128, 65, 128, 128, 192]);
});

test("a texture's size is rounded to a whole number of repeats in 1,024 m", () => {
  expect(frequencyOf({ color: texel(0, 0, 0, 0), size: 3 }) * 1024).toBe(341);
});

test.each([
  [() => terrainMaterial({ palette: 'moon' }), /palette must be one of canyon, alpine, or .*not "moon"/],
  [() => terrainMaterial({ palette: { ...PALETTES.canyon, soil: [1, Number.NaN] } }), /palette.*soil/s],
  [() => terrainMaterial({ heightRange: [10, 0] }), /heightRange must be two heights with the lower first/],
  [() => rockMaterial({ kind: 'toString' }), /kind must be one of .*not "toString"/],
  [() => rockMaterial({ wetness: 2 }), /wetness must be a number from 0 to 1, not 2/],
  [() => rockMaterial({ waterLevel: Number.NaN }), /waterLevel must be a number/],
  [() => rockMaterial({ textures: { rock: { color: texel(0, 0, 0, 0), size: 0 } } }), /size must be a number above 0/],
  [() => waterMaterial({ ripples: -1 }), /ripples must be a number from 0 to 1/],
  [() => waterMaterial({ clarity: 0 }), /clarity must be a number above 0/],
])('a bad option is refused by name (%#)', (make, message) => {
  expect(make).toThrow(message);
});
