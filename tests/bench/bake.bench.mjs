// How baking grows with area and shrinks with workers. Usage: npm run bench -- bake [HEIGHTMAP]
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { loadHeightmap } from 'scarp/formats';
import { report } from './measure.mjs';
import { butteCountry, temporaryFolder } from './worlds.mjs';

const layout = [{ style: await loadCliffStyle() }];

async function secondsToBake(field, workers) {
  const start = performance.now();
  await bakeWorld(field, { out: temporaryFolder(), layout, workers });
  return (performance.now() - start) / 1000;
}

const [path] = process.argv.slice(2);
const country = (samples) => butteCountry({ samples, cellSize: 4, spacing: 2048 });
await secondsToBake(country(65), 1);
const large = path ? await loadHeightmap(path) : country(1620);
const alone = await secondsToBake(large, 1);
const paired = await secondsToBake(large, 2);
report(`${large.width} × ${large.height} samples, one worker`, alone, 's');
report('two workers', paired, 's');
report('two workers against one', alone / paired, '× as fast', { atLeast: 1.6 });
if (!path)
  report('10× the area of 513², one worker', alone / (await secondsToBake(country(513), 1)), '× the time', {
    atMost: 12,
  });
