import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodePng } from 'scarp/formats';
import { biomeLayers } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { scarp, scratchFolder } from '../support/cli.js';

const BIOME = {
  images: { cover: 'grey.png' },
  plants: { post: { model: 'art/my post.obj', height: [4, 8], density: 50, where: { image: { name: 'cover' } } } },
  ground: { asphalt: { maps: { color: 'grey.png' } } },
};

async function project(biome = BIOME) {
  const folder = scratchFolder();
  const [source, out] = ['source', 'out'].map((name) => join(folder, name));
  mkdirSync(join(source, 'art'), { recursive: true });
  const write = (name, content) => writeFileSync(join(source, name), content);
  write('grey.png', await encodePng({ width: 16, height: 16, data: new Uint8Array(1024).fill(200) }));
  write(
    'map.r16',
    new Uint16Array(17 * 17).map((_, at) => 100 * at),
  );
  write('art/my post.obj', 'mtllib ../wood.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 9 0\nf 1 2 3\n');
  write('wood.mtl', 'newmtl wood\nKd 1 0 0\n');
  write('wood.json', JSON.stringify(biome));
  const flags = ['--height-range', '0,10', '--cell-size', 2, '--workers', 1, '--style', 'none', '--out', out];
  const bake = (shapes = []) => {
    write('shapes.json', JSON.stringify(shapes));
    const [map, file, plans] = ['map.r16', 'wood.json', 'shapes.json'].map((name) => join(source, name));
    return scarp('bake', map, '--biome', file, '--shapes', plans, ...flags);
  };
  return { folder, source, out, bake };
}

const road = (...points) => ({ kind: 'road', points });

test("a baked folder holds its biome's files, and a shape off the map is warned of", async () => {
  const { folder, source, out, bake } = await project();
  mkdirSync(join(out, 'biome'), { recursive: true });
  for (const name of ['old.0123456789ab.png', 'notes.txt']) writeFileSync(join(out, 'biome', name), '');
  const { status, stderr } = await bake([road([-9, 9], [60, 9]), road([-9, 9], [-9, -9], [20, -9])]);
  expect(status, stderr).toBe(0);
  expect(stderr.match(/shapes\[\d\], a road, lies off the map/g)).toEqual(['shapes[1], a road, lies off the map']);
  expect(readdirSync(join(out, 'biome')).map((name) => name.replace(/\..*\./, '.'))).toEqual([
    'grey.png',
    'my_post.zip',
    'notes.txt',
  ]);
  const settingsOf = async (file) => (await biomeLayers(file))[0].settings;
  const before = await settingsOf(join(source, 'wood.json'));
  rmSync(source, { recursive: true });
  renameSync(out, join(folder, 'deployed'));
  expect(await settingsOf(join(folder, 'deployed/biome.json'))).toEqual(before);
});

test('a missing ground map and a misspelt layer are refused by name, before anything is written', async () => {
  const { folder, bake } = await project({ ...BIOME, ground: { asphalt: { maps: { color: 'tar.png' } } } });
  const misspelt = await bake([{ ...road([0, 9], [20, 9]), layer: 'asfalt' }]);
  expect(misspelt.stderr).toMatch(/shapes\.json: shapes\[0\] names a layer.*asfalt.*asphalt/);
  const missing = await bake();
  expect(missing.stderr).toContain('tar.png');
  expect([misspelt.status, missing.status]).not.toContain(0);
  expect(readdirSync(folder)).toEqual(['source']);
});
