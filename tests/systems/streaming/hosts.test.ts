// Baked worlds, heightmaps and models on hosts that behave as real ones do.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as wait } from 'node:timers/promises';
import { bakeWorld } from 'scarp/bake';
import { resolveCliffSettings } from 'scarp/cliffs';
import { encodePng } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { serveFolder } from '../../support/file-server.mjs';
import { drawnHeights, fieldOf, hills, spawnCamera, streamedApp } from '../../support/worlds.js';

const site = mkdtempSync(join(tmpdir(), 'scarp-test-'));

beforeAll(async () => {
  await bakeWorld(fieldOf(129, 65, 2, hills), { out: join(site, 'world'), workers: 1 });
  for (const name of ['v1.2', 'valley.final']) cpSync(join(site, 'world'), join(site, name), { recursive: true });
  writeFileSync(join(site, 'map.dem'), encodePng({ width: 4, height: 4, data: new Uint8Array(64).fill(255) }));
  writeFileSync(join(site, 'world/rock.obj'), 'mtllib rock.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
  writeFileSync(join(site, 'world/rock.mtl'), 'newmtl red\nKd 1 0 0\n');
  writeFileSync(join(site, 'world/style.json'), '{ "mask": "mask.png" }');
});
afterAll(() => rmSync(site, { recursive: true }));

/** `behave(request, response, bytes)` returns true if it has answered. */
async function host(behave = () => false) {
  const server = await serveFolder(site, (_, bytes, response) => behave(response.req, response, bytes));
  onTestFinished(server.close);
  return server;
}

async function expectWorldAt(source, options = {}) {
  const { app, world, streamed } = await streamedApp(
    { source },
    { maxErrorPixels: 0.01, retrySeconds: 0.01, ...options },
  );
  spawnCamera(world, [0, 300, 64], [100, 100, 64]);
  await app.settle();
  expect(streamed.heightAt(200, 100)).toBeCloseTo(hills(200, 100), 2);
  expect(drawnHeights(world, 202.01, 102.02)).toEqual([expect.closeTo(hills(202, 102), 1)]);
}

const redirect = (response, location) => response.writeHead(302, { location }).end();
const moved = (file) => (request, response) =>
  request.url === `/latest/${file}` && redirect(response, `/world/${file}`);
const keyed = (request, response) => !request.url.endsWith('?key=a') && response.writeHead(403).end();
/** Each file is sent on to a store in which nothing lies beside it. */
const scattered = (request, response) => {
  const stored = /^\/store\/([0-9a-f]+)$/.exec(request.url)?.[1];
  if (stored) return response.end(readFileSync(join(site, Buffer.from(stored, 'hex').toString())));
  return request.url.startsWith('/world/') && redirect(response, `/store/${Buffer.from(request.url).toString('hex')}`);
};
/** The signature holds for one file. The others are public, and refuse it. */
const signedOnce = (file) => (request, response) =>
  request.url.includes('?') && !request.url.includes(file) && response.writeHead(403).end();

const movedWithoutKey = (file) => (request, response) =>
  request.url === `/latest/${file}?key=a`
    ? redirect(response, `/world/${file}`)
    : !request.url.endsWith(file) && keyed(request, response);

const HOSTS = [
  ['drops the key in a redirect, and wants it after', movedWithoutKey, (file) => `latest/${file}?key=a`],
  ['redirects only the first file', moved, (file) => `latest/${file}`],
  ['wants a key with every file', () => keyed, (file) => `world/${file}?key=a`],
  ['redirects each file to a place of its own', () => scattered, (file) => `world/${file}`],
  ['has signed only the first file', signedOnce, (file) => `world/${file}?signature=a`],
];

test.each(HOSTS)('a world and a model load from a host that %s', async (_, behaviour, path) => {
  await expectWorldAt((await host(behaviour('tileset.json'))).url + path('tileset.json'));
  const model = await loadModel((await host(behaviour('rock.obj'))).url + path('rock.obj'));
  expect(model.nodes[0].parts[0].material.baseColor).toEqual([1, 0, 0, 1]);
});

test("a style's art lies beside where it was redirected to, and keeps its query", async () => {
  const { url } = await host(
    (request, response) => request.url.includes('latest') && redirect(response, '/world/style.json?key=a'),
  );
  expect((await resolveCliffSettings(`${url}latest/style.json`)).mask).toBe(`${url}world/mask.png?key=a`);
});

test.each([
  ['/latest', '/world/'],
  ['/latest/', '/world'],
  ['/latest', '/world/tileset.json'],
])('a short link at %s to %s opens the world', async (link, target) => {
  const { url } = await host((request, response) => request.url === link && redirect(response, target));
  await expectWorldAt(url + link.slice(1));
});

test.each(['v1.2', 'valley.final', 'world?key=a'])('%s is taken for a folder', async (name) => {
  await expectWorldAt((await host()).url + name);
  if (!name.includes('?')) await expectWorldAt(join(site, name));
});

test('a heightmap with an extension of its own is still read, and what is neither says both causes', async () => {
  const { app, streamed } = await streamedApp({ source: join(site, 'map.dem'), cellSize: 1, heightRange: [0, 50] });
  await app.settle();
  expect(streamed.heightAt(1, 1)).toBe(50);
  const missing = await streamedApp({ source: join(scratchFolder(), 'typo.dem') });
  await expect(missing.app.settle()).rejects.toThrow(
    /typo\.dem: there is no such file.*Nor does it open as a baked world/,
  );
});

test('a download that trickles for longer than the timeout is not cut off', async () => {
  const trickle = async (response, bytes) => {
    for (let part = 0; part < 30; part++, await wait(100)) {
      response.write(bytes.subarray((part * bytes.length) / 30, ((part + 1) * bytes.length) / 30));
    }
    response.end();
  };
  const { url, requests } = await host(
    (request, response, bytes) => request.url.endsWith('.json') && trickle(response, bytes),
  );
  await expectWorldAt(`${url}world/`, { timeoutSeconds: 2 });
  expect(requests.filter((name) => name.endsWith('.json')).length).toBe(1);
});

test('a download that stops halfway times out', async () => {
  const { url } = await host((_, response) => response.write('{') || true);
  await expect(expectWorldAt(`${url}world/`, { timeoutSeconds: 0.05 })).rejects.toThrow('nothing arrived for 0.05 s');
});

test.each(['tileset.json', 'ground/', 'chunks/1-'])(
  'a host that is busy for many tries of %s is waited for',
  async (file) => {
    let refusals = 0;
    const { url } = await host(
      (request, response) => request.url.includes(file) && ++refusals <= 9 && response.writeHead(503).end(),
    );
    await expectWorldAt(`${url}world/`);
    expect(refusals).toBe(10);
  },
);

test('a heightmap is waited for too', async () => {
  const { url, requests } = await host((_, response) => requests.length <= 2 && response.writeHead(503).end());
  const { app, streamed } = await streamedApp({ source: `${url}map.dem`, cellSize: 1, heightRange: [0, 50] });
  await app.settle();
  expect(streamed.heightAt(1, 1)).toBe(50);
});

test.each([
  ['seconds', () => ({ 'retry-after': '1' })],
  [
    "a date on the host's own clock",
    () => ({ date: new Date(1e12).toUTCString(), 'retry-after': new Date(1e12 + 1000).toUTCString() }),
  ],
])('Retry-After as %s is honoured', async (_, headers) => {
  const times = [];
  const { url } = await host(
    (_, response) => times.push(performance.now()) === 1 && response.writeHead(429, headers()).end(),
  );
  await expectWorldAt(`${url}world/`);
  expect(times[1] - times[0]).toBeGreaterThan(990);
});

test('a host that asks for an hour is not waited for', async () => {
  const { url } = await host((_, response) => response.writeHead(503, { 'retry-after': '3600' }).end());
  await expect(expectWorldAt(`${url}world/`)).rejects.toThrow('503, and asked for a wait of 3600 s');
});

test('the tileset is revalidated, and only a file that came damaged is fetched past the cache', async () => {
  const asked = [];
  const { url } = await host(({ url: path, headers }, response, bytes) => {
    asked.push([path.split(/[/.]/)[2], headers['cache-control']]);
    return path.includes('ground/') && headers['cache-control'] !== 'no-cache' && response.end(bytes.subarray(1));
  });
  await expectWorldAt(`${url}world/`);
  expect(asked.filter(([, control]) => control)).toEqual([
    ['tileset', 'max-age=0'],
    ['ground', 'no-cache'],
  ]);
});
