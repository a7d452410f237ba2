// How starting a game grows with its world: a baked 16,385² world against a 1,025² one, and a live 4097² map.
// Each start has a new process. Baking the large world takes twenty minutes and 3.5 GB of disk, so it needs a folder to
// keep it in, and without one a strip of that world, 16,385 by 1,025, stands in.
// Usage: npm run bench -- large-worlds [FOLDER]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  Camera,
  CharacterController,
  CliffPatch,
  createApp,
  Ground,
  lookAt,
  NavAgent,
  Navigation,
  Terrain,
  Transform,
} from 'scarp';
import { Streaming, streaming } from 'scarp/streaming';
import { median, report } from './measure.mjs';
import { butteCountry, FRAME_SECONDS, MEBIBYTE, pacedFrame, temporaryFolder } from './worlds.mjs';

const ROUNDS = 5;
const COUNTRY = { cellSize: 4, spacing: 2048 };
/** Cliffs cover the small world, and the same ground of the large one. */
const CLIFFS = { minX: 0, minZ: 0, maxX: 4096, maxZ: 4096 };
/** By a butte. */
const [X, Z] = [2980, 3072];

async function baked(folder, samples, rows = samples) {
  const out = join(folder, rows === samples ? `country-${samples}` : 'strip');
  if (existsSync(join(out, 'tileset.json'))) return out;
  const [{ bakeWorld }, { loadCliffStyle }] = await Promise.all([import('scarp/bake'), import('scarp/cliffs')]);
  const start = performance.now();
  const layout = [{ style: await loadCliffStyle(), region: CLIFFS }];
  await bakeWorld(butteCountry({ ...COUNTRY, samples, rows }), { out, layout, paged: rows < samples || undefined });
  report(`baking ${samples} by ${rows} samples`, (performance.now() - start) / 1000, 's');
  return out;
}

async function playUntil(app, isOver) {
  while (!isOver()) await pacedFrame(() => app.step(FRAME_SECONDS));
  return { ms: performance.now(), mebibytes: (1024 * process.resourceUsage().maxRSS) / MEBIBYTE };
}

function spawnCamera(world, y) {
  const position = [X, y, Z];
  world.spawn(Transform({ position, rotation: lookAt(position, [X + 100, y, Z]) }), Camera());
}

/** Playable: the ground round the player is drawn in full detail, and a character stands on it. */
async function startBaked(source) {
  const { physics } = await import('scarp/physics');
  const app = await createApp({ plugins: [streaming(), physics()] });
  const { world } = app;
  const [y] = butteCountry({ ...COUNTRY, samples: X / 4 + 1, rows: Z / 4 + 1 }).heights.slice(-1);
  const start = performance.now();
  world.spawn(Terrain({ source }));
  spawnCamera(world, y + 2);
  const player = world.spawn(Transform({ position: [X, y + 0.1, Z] }), CharacterController());
  let drawn = false;
  const near = { minX: X - 50, minZ: Z - 50, maxX: X + 50, maxZ: Z + 50 };
  void world
    .resource(Streaming)
    .whenLoaded(near)
    .then(() => (drawn = true));
  const { ms, mebibytes } = await playUntil(app, () => drawn && world.get(player, CharacterController).grounded);
  return { ms: ms - start, mebibytes };
}

async function startLive(workers) {
  const source = butteCountry({ ...COUNTRY, samples: 4097 });
  const app = await createApp({ plugins: [streaming({ workers })] });
  const start = performance.now();
  app.world.spawn(Terrain({ source }));
  app.world.spawn(CliffPatch());
  spawnCamera(app.world, 300);
  const first = await playUntil(app, () => app.world.resource(Streaming).progress.visible);
  const all = await playUntil(app, () => app.busy.length === 0);
  const resident = process.memoryUsage.rss() / MEBIBYTE;
  return { firstMs: first.ms - start, first: first.mebibytes, allMs: all.ms - start, all: all.mebibytes, resident };
}

async function startWalking() {
  const { navigation } = await import('scarp/navigation');
  const source = butteCountry({ ...COUNTRY, samples: 4097 });
  const app = await createApp({ plugins: [streaming(), navigation()] });
  const { world } = app;
  const start = performance.now();
  world.spawn(Terrain({ source }));
  world.spawn(CliffPatch());
  spawnCamera(world, 300);
  const agent = world.spawn(Transform({ position: [X - 100, 0, Z] }), NavAgent({ target: [X - 200, 0, Z + 50] }));
  const msUntil = async (isOver) => (await playUntil(app, isOver)).ms - start;
  return {
    'its heights are known': await msUntil(() => world.resource(Ground).grid),
    'navigation is ready round an agent': await msUntil(() => world.resource(Navigation).ready),
    'the agent sets off': await msUntil(() => world.get(agent, NavAgent).status === 'moving'),
    'all its obstructions are known': await msUntil(() => !world.resource(Ground).survey),
  };
}

const ROLES = { baked: startBaked, live: startLive, walking: startWalking };

async function inChild(role, argument) {
  const child = fork(new URL(import.meta.url), [role, JSON.stringify(argument)]);
  const [answer] = await once(child, 'message');
  child.disconnect();
  await once(child, 'exit');
  return answer;
}

async function compareBaked(kept) {
  const folder = kept ?? temporaryFolder();
  const worlds = [await baked(folder, 1025), await baked(folder, 16_385, kept ? 16_385 : 1025)];
  const runs = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, world] of worlds.entries()) runs[index].push(await inChild('baked', world));
  }
  for (const [name, label, unit] of [
    ['ms', 'time to the first playable frame', 'ms'],
    ['mebibytes', 'peak memory by then', 'MiB'],
  ]) {
    const [small, large] = runs.map((some) => median(some.map((run) => run[name])));
    report(`${label}: 1,025²`, small, unit);
    report(kept ? '  16,385²' : '  16,385 by 1,025', large, unit);
    report('  the large against the small', large / small, '×', { atMost: 1.5 });
  }
}

async function measureLive(workers) {
  const { firstMs, first, allMs, all, resident } = await inChild('live', workers);
  report(`a live 4097² map, workers: ${workers}. Time to its first chunk`, firstMs, 'ms');
  report('  peak memory by then, with the 64 MiB that the game passed in', first, 'MiB');
  report('  time to full detail, with all obstructions found', allMs, 'ms');
  report('  peak memory by then', all, 'MiB');
  report('  memory then', resident, 'MiB');
}

if (process.send) {
  process.on('disconnect', () => process.exit());
  process.send(await ROLES[process.argv[2]](JSON.parse(process.argv[3])));
} else {
  await compareBaked(process.argv[2]);
  for (const workers of [1, 4]) await measureLive(workers);
  for (const [until, ms] of Object.entries(await inChild('walking', null)))
    report(`a live 4097² map, until ${until}`, ms, 'ms');
}
