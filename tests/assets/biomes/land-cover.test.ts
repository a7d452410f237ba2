import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { writeArrayBuffer } from 'geotiff';
import { expect, test } from 'vitest';
import { imageWeight } from '../../../assets/biomes/images.js';
import { loadBiome, resolveBiome } from '../../../assets/biomes/load.js';
import { scratchFolder } from '../../support/cli.js';

const size = { width: 2, height: 1, channels: 1 };
const paletted = (palette) => encode({ ...size, data: Uint8Array.of(1, 0), palette });

test.each([
  ['an 8-bit PNG', 10, encode({ ...size, data: Uint8Array.of(10, 30) })],
  ['a 16-bit PNG', 311, encode({ ...size, depth: 16, data: Uint16Array.of(311, 312) })],
  [
    'a palette of colours',
    1,
    paletted([
      [255, 255, 0],
      [0, 100, 0],
    ]),
  ],
  [
    'a palette of colours, by colour',
    '#006400',
    paletted([
      [255, 255, 0],
      [0, 100, 0],
    ]),
  ],
  [
    'a palette of greys',
    10,
    paletted([
      [30, 30, 30],
      [10, 10, 10],
    ]),
  ],
  ['a GeoTIFF', 10, new Uint8Array(writeArrayBuffer(Uint8Array.of(10, 30), { width: 2, height: 1 }))],
])('a class is found in %s', async (_, wanted, bytes) => {
  const cover = join(scratchFolder(), 'cover');
  writeFileSync(cover, bytes);
  const image = { name: 'cover', classes: [wanted] };
  const { images } = await loadBiome({ images: { cover }, zones: { forest: { image } } });
  const weightAt = imageWeight(images.cover, image);
  expect([weightAt(0.25, 0.5), weightAt(0.75, 0.5)]).toEqual([1, 0]);
});

test("a misspelt layer for a stream's bed is refused", async () => {
  await expect(resolveBiome({ biome: 'alpine', streams: { layer: 'rivrbed' } })).rejects.toThrow(/rivrbed.*riverbed/);
});
