// How long the generator and the materials' images take, and how the generator scales with area.
import { generateTerrain, rockMaterial, terrainMaterial, waterMaterial } from 'scarp/terrain';
import { race, report } from './measure.mjs';

function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const materials = () => [terrainMaterial(), rockMaterial(), waterMaterial()];
report('Generate the default canyon (513 x 513), first call', millisecondsOf(generateTerrain), 'ms', { atMost: 1000 });
report('Make terrain, rock and water materials, first call', millisecondsOf(materials), 'ms');

const warm = await race({ canyon: () => generateTerrain(), materials }, { rounds: 5, warmUp: 1 });
report('Generate the default canyon, warm', warm.canyon, 'ms');
report('Make the same materials again', warm.materials, 'ms');

const large = millisecondsOf(() => generateTerrain({ size: 4097 }));
report('Generate a 16 km canyon (4097 x 4097)', large / 1000, 's');
report('  against the default, for 64 times the area', large / warm.canyon, 'x', { atMost: 64 * 1.2 });
report('  peak memory of the process', process.resourceUsage().maxRSS / 1024, 'MB');
