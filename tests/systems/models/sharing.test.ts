import { dirname } from 'node:path';
import { encodePng } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { expect, onTestFinished, test, vi } from 'vitest';
import { saved } from '../../assets/formats/files.js';
import { flag, texturedJson } from '../../assets/formats/packed.js';
import { serveFolder } from '../../support/file-server.mjs';

async function serve(misbehave) {
  const model = texturedJson(undefined, 'shared.png');
  const server = await serveFolder(
    dirname(saved({ 'a.gltf': model, 'b.gltf': model, 'c.gltf': model, 'shared.png': encodePng(flag()) })),
    misbehave,
  );
  onTestFinished(server.close);
  return server;
}

const imageOf = (model) => model.nodes[0].parts[0].material.baseColorTexture.image;

test('models that name one texture fetch and decode it once, at the same time or later, unless one is reloaded', async () => {
  const { url, requests } = await serve();
  const [a, b] = await Promise.all(['a', 'b'].map((name) => loadModel(`${url}${name}.gltf`)));
  const c = await loadModel(`${url}c.gltf`);
  expect(requests.filter((name) => name === 'shared.png')).toHaveLength(1);
  expect(new Set([a, b, c].map(imageOf)).size).toBe(1);
  expect(imageOf(await loadModel(`${url}a.gltf`, { reload: true }))).not.toBe(imageOf(a));
});

test('a cancelled call rejects at once, and the download stops only when no other call waits', async () => {
  const held = [];
  const { url } = await serve((name, bytes, response) => name === 'shared.png' && held.push({ bytes, response }));
  const stops = [new AbortController(), new AbortController()];
  const loads = stops.map(({ signal }) => loadModel(`${url}a.gltf`, { signal }).catch(({ code }) => code));
  await vi.waitUntil(() => held.length === 1);
  stops[0].abort();
  expect(await loads[0]).toBe('cancelled');
  expect(held[0].response.destroyed).toBe(false);
  stops[1].abort();
  expect(await loads[1]).toBe('cancelled');
  await vi.waitUntil(() => held[0].response.destroyed);

  const again = loadModel(`${url}a.gltf`);
  await vi.waitUntil(() => held.length === 2);
  held[1].response.end(held[1].bytes);
  expect(imageOf(await again).width).toBe(32);
  await expect(loadModel(`${url}a.gltf`, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'cancelled' });
});
