// Scarp beside 3d-tiles-renderer with three.js: one tileset, one flight, one error target, over HTTP from another process.
// Each flight has a new process, as a visit has a new page. Scarp's time includes starting its worker.
// Neither draws, fades or has textures. In Node the peer decodes on its main thread, as it does by default in a browser.
// Usage: npm run bench -- tiles [HEIGHTMAP or BAKED_FOLDER]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Camera, createApp, Ground, lookAt, Terrain, Transform } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { fileKind, loadHeightmap } from 'scarp/formats';
import { streaming } from 'scarp/streaming';
import { generateTerrain } from 'scarp/terrain';
import { serveFolder } from '../support/file-server.mjs';
import { openInPeer } from '../support/tiles-peer.mjs';
import { median, quantile, report } from './measure.mjs';
import { FRAME_SECONDS, pacedFrame, temporaryFolder } from './worlds.mjs';

const ERROR_PIXELS = 4;
const STOPS = 5;
const FRAMES_A_LEG = 20;
const ROUNDS = 3;
/** An engine has finished once it has been idle for this many frames, which are not counted. */
const QUIET_FRAMES = 3;

async function openInScarp(url) {
  const app = await createApp({ plugins: [streaming({ maxErrorPixels: ERROR_PIXELS, fadeSeconds: 0 })] });
  app.world.spawn(Terrain({ source: url, material: {}, rockMaterial: {} }));
  const camera = app.world.spawn(Transform(), Camera());
  return {
    place: (position, target) => app.world.set(camera, Transform, { position, rotation: lookAt(position, target) }),
    step: () => app.step(FRAME_SECONDS),
    busy: () => app.busy.length > 0,
    close: () => ({ chunks: app.profiler.counters.get('chunksLoaded'), closed: app.dispose() }),
  };
}

function openPeer(url) {
  const peer = openInPeer(url, { errorPixels: ERROR_PIXELS });
  const close = () => {
    if (peer.errors.length > 0) throw peer.errors[0];
    return { chunks: peer.tiles.stats.loaded, closed: peer.tiles.dispose() };
  };
  return { ...peer, close };
}

/** Points 80 m over samples that are spread through the map and are not voids. */
function stopsOver({ width, cellSize, heights }) {
  const solid = [...heights.keys()].filter((at) => !Number.isNaN(heights[at]));
  return Array.from({ length: STOPS + 1 }, (_, stop) => {
    const at = solid[Math.floor(((0.3 + stop * 0.618) % 1) * solid.length)];
    return [(at % width) * cellSize[0], heights[at] + 80, Math.floor(at / width) * cellSize[1]];
  });
}

/** At each stop the camera waits for full detail, then flies a tenth of the way to the next and teleports the rest. */
async function fly(engine, stops) {
  const frames = [];
  let waitedMs = 0;
  for (let stop = 0; stop < STOPS; stop++) {
    const [from, to] = stops.slice(stop);
    const start = performance.now();
    let finished = start;
    engine.place(from, to);
    for (let quiet = 0; quiet < QUIET_FRAMES; quiet = engine.busy() ? 0 : quiet + 1) {
      frames.push(await pacedFrame(engine.step));
      if (quiet === 0) finished = performance.now();
    }
    waitedMs += finished - start;
    for (let count = 1; count <= FRAMES_A_LEG; count++) {
      engine.place(
        from.map((value, axis) => value + ((to[axis] - value) * count) / FRAMES_A_LEG / 10),
        to,
      );
      frames.push(await pacedFrame(engine.step));
    }
  }
  const { chunks, closed } = engine.close();
  await closed;
  return { chunks, waitedMs, busyMs: frames.reduce((sum, ms) => sum + ms), worstMs: quantile(frames, 0.99) };
}

async function bake(path) {
  const field = path ? await loadHeightmap(path) : generateTerrain({ size: 385 });
  const out = temporaryFolder();
  await bakeWorld(field, { out, layout: [{ style: await loadCliffStyle() }] });
  return out;
}

async function groundOf(source) {
  const app = await createApp({ plugins: [streaming()] });
  app.world.spawn(Terrain({ source }));
  await app.settle();
  const { field } = app.world.resource(Ground);
  await app.dispose();
  return field;
}

const ROLES = {
  serve: async (folder) => (await serveFolder(folder)).url,
  scarp: async ({ url, stops }) => fly(await openInScarp(url), stops),
  peer: ({ url, stops }) => fly(openPeer(url), stops),
};

async function inChild(role, argument) {
  const child = fork(new URL(import.meta.url), [role, JSON.stringify(argument)]);
  const [answer] = await once(child, 'message');
  return { answer, child };
}

async function compare(path) {
  const out = path && !fileKind(path) ? path : await bake(path);
  const server = await inChild('serve', out);
  const flight = { url: server.answer, stops: stopsOver(await groundOf(out)) };
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [role, runs] of Object.entries({ scarp: ours, peer: theirs })) {
      const { answer, child } = await inChild(role, flight);
      runs.push(answer);
      child.disconnect();
    }
  }
  server.child.disconnect();
  for (const [name, label, unit] of [
    ['chunks', 'chunks held at the end', ''],
    ['busyMs', 'main-thread time', 'ms'],
    ['worstMs', 'main-thread time in a frame, 99th percentile', 'ms'],
    ['waitedMs', `time to full detail at ${STOPS} stops`, 'ms'],
  ]) {
    const [scarp, peer] = [ours, theirs].map((runs) => median(runs.map((run) => run[name])));
    report(`${label}: Scarp`, scarp, unit);
    report('  3d-tiles-renderer', peer, unit);
    if (unit) report('  Scarp against it', scarp / peer, '×', { atMost: name === 'waitedMs' ? 0.7 : 1 });
  }
}

if (process.send) {
  // The peer warns of every 3D Tiles 1.1 tileset.
  console.warn = () => undefined;
  process.on('disconnect', () => process.exit());
  process.send(await ROLES[process.argv[2]](JSON.parse(process.argv[3])));
} else await compare(process.argv[2]);
