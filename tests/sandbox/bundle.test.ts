import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { unzipSync } from 'fflate';
import { resolveCliffSettings } from 'scarp/cliffs';
import { encodePng, loadHeightmap, loadMeshes } from 'scarp/formats';
import { expect, onTestFinished, test } from 'vitest';
import { packForBake } from '../../sandbox/page/files/bundle.js';
import { paintFrom } from '../../sandbox/page/files/painted-masks.js';
import { RULES } from '../../sandbox/page/tools/ground-edits.js';
import { scratchFolder } from '../support/cli.js';
import { serveFolder } from '../support/file-server.mjs';

const FIELD = { width: 2, height: 2, cellSize: [1, 1], heights: new Float32Array([0, 3.137, 6.274, 7.123]) };
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

async function exported(field, changes = {}) {
  const zip = await packForBake({ field, settings: { ...(await resolveCliffSettings('granite')), ...changes } });
  return folderWith(unzipSync(new Uint8Array(await zip.arrayBuffer())));
}

test.each([
  [3.137, 3.137],
  [0.25, undefined],
])('with cells of 1 m, steps of %f m are exported as %s', async (heightStep, expected) => {
  const folder = await exported({ ...FIELD, heightStep });
  expect(await loadHeightmap(join(folder, 'heights.asc'))).toEqual({ ...FIELD, heightStep: expected });
});

test('a heightstep that is no height is refused', async () => {
  const folder = folderWith({ 'a.asc': 'ncols 2\nnrows 2\ncellsize 1\nheightstep -1\n1 2 3 4' });
  await expect(loadHeightmap(join(folder, 'a.asc'))).rejects.toThrow('its heightstep is -1');
});

test('served art is exported with the files that it names', async () => {
  const red = { width: 1, height: 1, data: new Uint8Array([255, 0, 0, 255]) };
  const art = folderWith({
    'tile.obj': 'mtllib gone.mtl looks\\my tile.mtl\r\nusemtl red\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n',
    'looks/my tile.mtl': 'newmtl red\nPr 0.25\nmap_Kd -s 1 1 1 ../maps/red 1.png\n',
    'maps/red 1.png': encodePng(red),
  });
  const document = new Document();
  const positions = document.createAccessor('', document.createBuffer()).setType('VEC3');
  const primitive = document.createPrimitive().setAttribute('POSITION', positions.setArray(new Float32Array(TRIANGLE)));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  await new NodeIO().write(join(art, 'rock.gltf'), document);
  const { url, close } = await serveFolder(art);
  onTestFinished(close);

  const folder = await exported(FIELD, { tile: `${url}tile.obj`, rocks: [`${url}rock.gltf`] });
  const { tile, rocks } = await resolveCliffSettings(join(folder, 'style.json'));
  const warnings = [];
  const [{ material }] = await loadMeshes(tile, { onWarning: (text) => warnings.push(text) });
  expect(material).toMatchObject({ roughness: 0.25, baseColorTexture: { image: red } });
  expect(warnings).toEqual([expect.stringContaining('the material library "gone.mtl" was left out')]);
  expect([...(await loadMeshes(rocks[0]))[0].mesh.positions]).toEqual(TRIANGLE);
});

test('masks that are finer than the terrain become paint only where they fill a sample', () => {
  const maskOf = (row) => ({ width: 8, height: 1, values: Uint8Array.from(row, Number) });
  const codes = paintFrom({ include: maskOf('11011100'), exclude: maskOf('00001100') }, { width: 4, height: 1 });
  expect(Array.from(codes, (code) => RULES[code])).toEqual(['always', null, 'never', null]);
});
