// The memory of a 4097² bake, and the time to bake it again after a small edit.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { report } from './measure.mjs';
import { butteCountry, MEBIBYTE, temporaryFolder } from './worlds.mjs';

const SAMPLES = 4097;
const field = butteCountry({ samples: SAMPLES, cellSize: 4, spacing: 2048 });
const options = { out: temporaryFolder(), layout: [{ style: await loadCliffStyle() }] };

async function timedBake() {
  const start = performance.now();
  return { ...(await bakeWorld(field, options)), seconds: (performance.now() - start) / 1000 };
}

const whole = await timedBake();
const sizes = readdirSync(options.out, { recursive: true }).map((name) => statSync(join(options.out, name)).size);
report(`4097² samples (16 km) into ${whole.built} chunks`, whole.seconds, 's');
report('on disk', sizes.reduce((sum, size) => sum + size) / MEBIBYTE, 'MiB');
report('peak memory of the process, workers included', (process.resourceUsage().maxRSS * 1024) / 1e9, 'GB', {
  atMost: 2,
});

// On the wall of a butte.
field.heights[1290 * SAMPLES + 1290] += 3;
const again = await timedBake();
report(`after an edit in one chunk, ${again.built} are built again`, again.seconds, 's');
report('its share of the whole bake', again.seconds / whole.seconds, '', { atMost: 0.1 });
