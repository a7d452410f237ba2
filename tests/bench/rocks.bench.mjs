// Rock stacks alone, on generated canyons, or on a heightmap: npm run bench -- rocks [FILE]
import { vec3 } from 'gl-matrix';
import {
  builtInRocks,
  fieldSurface,
  reseatRocks,
  STACK_STYLES,
  stackRocks,
} from '../../dist/assets/cliffs/stack/index.js';
import { loadHeightmap } from '../../dist/assets/formats/index.js';
import { INSTANCE, instanceCount } from '../../dist/assets/geometry/instances.js';
import { generateTerrain } from '../../dist/assets/terrain/generate/index.js';
import { heightAt } from '../../dist/assets/terrain/height-field.js';
import { race, report } from './measure.mjs';

const STEEP_SQUARED = 0.704;
const COARSE_SPACING = 40;
const ROUNDS = { rounds: 3, warmUp: 0 };
const [path] = process.argv.slice(2);
const field = path ? await loadHeightmap(path, {}) : generateTerrain({ size: 257 });

function surfaceOf(ground) {
  const [step] = ground.cellSize;
  return fieldSurface(ground, (x, z) => {
    const east = (heightAt(ground, x + step, z) - heightAt(ground, x - step, z)) / (2 * step);
    const south = (heightAt(ground, x, z + step) - heightAt(ground, x, z - step)) / (2 * step);
    return Number(east * east + south * south > STEEP_SQUARED);
  });
}

/** Ten copies side by side, every other one mirrored so that they join. */
function tenfold({ width, height, cellSize, heights }) {
  const wide = 10 * (width - 1) + 1;
  const mirrored = (column) => width - 1 - Math.abs((column % (2 * width - 2)) - width + 1);
  const copy = (_, at) => heights[Math.floor(at / wide) * width + mirrored(at % wide)];
  return { width: wide, height, cellSize, heights: Float32Array.from({ length: wide * height }, copy) };
}

function thinned(step) {
  const [width, height] = [field.width, field.height].map((count) => Math.floor((count - 1) / step) + 1);
  const sample = (_, at) => field.heights[step * (Math.floor(at / width) * field.width + (at % width))];
  const cellSize = field.cellSize.map((size) => size * step);
  return { width, height, cellSize, heights: Float32Array.from({ length: width * height }, sample) };
}

function reportSeating(label, instances, { shapes }, ground) {
  const counts = { afloat: 0, sunk: 0, all: 0 };
  for (let at = 0; at < instances.length; at += INSTANCE.stride) {
    const row = instances.subarray(at);
    const { positions } = shapes[row[INSTANCE.shape]].levels[0].mesh;
    const covers = Array.from({ length: positions.length / 3 }, (_, vertex) => {
      const point = vec3.multiply([], positions.subarray(3 * vertex), row.subarray(INSTANCE.scale));
      const [x, y, z] = vec3.add(point, vec3.transformQuat(point, point, row.subarray(INSTANCE.rotation)), row);
      return heightAt(ground, x, z) - y;
    });
    if (covers.some(Number.isNaN)) continue;
    counts.all++;
    if (covers.every((cover) => cover < 0)) counts.afloat++;
    if (covers.every((cover) => cover > 0)) counts.sunk++;
  }
  for (const kind of ['afloat', 'sunk']) report(`${label}: ${kind}`, (100 * counts[kind]) / counts.all, '%');
}

const settingsOf = (name) => ({ style: STACK_STYLES[name], rocks: builtInRocks(name), depth: 2, seed: 1 });
const stack = (ground, name, changes) => stackRocks(surfaceOf(ground), { ...settingsOf(name), ...changes });

for (const name of Object.keys(STACK_STYLES)) {
  const { time } = await race({ time: () => stack(field, name) }, ROUNDS);
  report(`${name}, ${field.width}×${field.height}: time`, time, 'ms', path ? {} : { atMost: 5000 });
  report(`${name}: rocks`, instanceCount(stack(field, name)), '');
  report(`${name}: rocks over a mesh`, instanceCount(stack(field, name, { overMesh: true })), '');
}

const large = tenfold(field);
const times = await race(
  {
    full: () => stack(field, 'sandstone'),
    tenfold: () => stack(large, 'sandstone'),
    coarse: () => stack(field, 'sandstone', { minSize: 12 }),
  },
  ROUNDS,
);
report('10× the area', times.tenfold / times.full, '× the time', { atMost: 12 });
report('only rocks from 12 m', times.coarse / times.full, '× the time');

const coarse = thinned(Math.round(COARSE_SPACING / field.cellSize[0]));
const rocks = builtInRocks('sandstone');
const instances = stack(field, 'sandstone');
const grounds = { fine: (x, z) => heightAt(field, x, z), coarse: (x, z) => heightAt(coarse, x, z) };
reportSeating('at 40 m spacing, untreated', instances, rocks, coarse);
reportSeating(
  'at 40 m spacing, re-seated',
  reseatRocks(instances, { rocks, origin: [0, 0, 0], ...grounds }),
  rocks,
  coarse,
);
