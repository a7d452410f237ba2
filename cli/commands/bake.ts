import { pathToFileURL } from 'node:url';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ChunkLayer, type HeightField, ScarpError } from 'scarp';
import { type BakeOptions, bakeWorld } from 'scarp/bake';
import { fitCliffSizes, loadCliffStyle } from 'scarp/cliffs';
import { loadHeightmap } from 'scarp/formats';
import { messageOf, readBytes } from 'scarp/plugin';
import { checkShapes, type ShapePlan, shapeTerrain } from 'scarp/terrain';
import { type BiomeSettings, biomeLayers, resolveBiome, suggestSeaLevel } from 'scarp/vegetation';
import { storeBakedBiome } from '../baked-biome.js';
import { addBiomeFlag, type BiomeFlags } from '../biome-flag.js';
import { addCliffFlags, type CliffFlags, cliffSpec } from '../cliff-flags.js';
import { addHeightmapFlags, type HeightmapFlags, heightmapOptions } from '../heightmap-flags.js';
import { printJson, showProgress, warn } from '../output.js';
import { decimal, whole } from '../parse.js';

interface Flags
  extends HeightmapFlags,
    CliffFlags,
    BiomeFlags,
    Pick<BakeOptions, 'out' | 'paged' | 'workers' | 'shard' | 'keepDays'> {
  readonly layer?: readonly string[];
  readonly shapes?: string;
  readonly prune?: boolean;
  readonly json?: boolean;
}

const MAX_WORKERS = 256;

export function define(command: Command): void {
  command
    .description('bake a heightmap and its cliffs into a world that streams from any static host')
    .argument('<heightmap>', 'a path or URL, or a folder of tiles')
    .requiredOption('--out <folder>', 'where the world goes; what is up to date there is reused')
    .option('--workers <count>', 'threads (default: one for each core)', whole({ min: 1, max: MAX_WORKERS }))
    .option(
      '--shard <I/N>',
      'bake only share I of N; a plain bake of the merged folders finishes the world',
      parseShard,
    )
    .option(
      '--keep-days <days>',
      "how long earlier bakes' files stay for their players (default: 7)",
      decimal({ min: 0 }),
    )
    .addOption(new Option('--prune', "delete earlier bakes' files now").conflicts('keepDays'))
    .option('--layer <module...>', "a game's own chunk layers: each that these modules export")
    .option('--shapes <file>', 'a JSON list of roads, rivers and plots, as the sandbox saves it')
    .option('--paged', 'have games load the ground page by page (default: with over 4097² samples)')
    .option('--no-paged', 'have games load the whole ground before play')
    .option('--json', 'print the counts of chunks as JSON');
  addCliffFlags(addHeightmapFlags(addBiomeFlag(command, 'none'))).action(bake);
}

function parseShard(text: string): BakeOptions['shard'] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give I/N with I from 1 to N, as in 2/8.');
}

async function layersIn(file: string): Promise<ChunkLayer[]> {
  const exported = await import(pathToFileURL(file).href).catch((cause) => {
    throw new ScarpError('bad-input', `${file}: the module could not be loaded (${cause?.message ?? cause}).`);
  });
  const layers = [...new Set(Object.values<ChunkLayer>(exported))].filter((value) => value?.module && value.build);
  if (layers.length === 0) throw new ScarpError('bad-input', `${file}: it exports nothing from defineChunkLayer.`);
  return layers;
}

async function shapesIn(file: string, biome: BiomeSettings): Promise<ShapePlan[]> {
  const text = new TextDecoder().decode(await readBytes(file));
  try {
    return checkShapes(JSON.parse(text), biome);
  } catch (cause) {
    throw new ScarpError('bad-input', `${file}: ${messageOf(cause)}`, { cause });
  }
}

function warnIfOffMap(file: string | undefined, shapes: readonly ShapePlan[], field: HeightField): void {
  const sides = [field.width, field.height].map((samples, axis) => (samples - 1) * field.cellSize[axis]);
  const isOff = (points: ShapePlan['points']): boolean =>
    sides.some((side, axis) => points.every((point) => point[axis] < 0) || points.every((point) => point[axis] > side));
  for (const [at, { kind, points }] of shapes.entries()) {
    const parts = kind === 'plot' ? [points] : points.slice(1).map((point, before) => [points[before], point]);
    if (!parts.every(isOff)) continue;
    const [east, south] = sides.map(Math.round);
    warn(`${file}: shapes[${at}], a ${kind}, lies off the map, whose x is from 0 to ${east} and z from 0 to ${south}.`);
  }
}

async function bake(heightmap: string, flags: Flags): Promise<void> {
  const { out, paged, workers, shard } = flags;
  const layers = (await Promise.all((flags.layer ?? []).map(layersIn))).flat();
  const biome = flags.biome === 'none' ? undefined : flags.biome;
  const settings = await resolveBiome(biome ?? {});
  const shapes = flags.shapes === undefined ? [] : await shapesIn(flags.shapes, settings);
  const source = await loadHeightmap(heightmap, heightmapOptions(flags));
  const level = biome ? suggestSeaLevel(source) : null;
  const waters = level === null ? [] : [{ level }];
  if (level !== null) warn(`${heightmap}: it has a sea, so a game should spawn a Water at a height of ${level} m.`);
  if (biome) layers.push(...(await biomeLayers(biome, { waters })));
  const field = shapeTerrain(source, { biome: settings, shapes, waters });
  warnIfOffMap(flags.shapes, shapes, source);
  const spec = { ...(biome && { style: settings.rock }), ...cliffSpec(flags) };
  const sizes = fitCliffSizes(field, spec);
  if (Object.keys(sizes).length > 0) warn(`${heightmap}: its cells are coarse, so the cliffs are scaled up to suit.`);
  const layout = spec.style === 'none' ? [] : [{ style: await loadCliffStyle({ ...spec, ...sizes }) }];
  const onProgress = (done: number, total: number): void => showProgress('Baking', done, total);
  const onWait = (): void => warn(`${out}: another bake is using this folder. Waiting for it to end.`);
  const keepDays = flags.prune ? 0 : flags.keepDays;
  const result = await bakeWorld(field, { out, layout, layers, paged, workers, shard, keepDays, onWait, onProgress });
  if (!shard) await storeBakedBiome(out, biome ? settings : undefined);
  const what = shard ? `Shard ${shard.index} of ${shard.count} is in ${out}` : `The world is in ${out}`;
  if (flags.json) printJson(result);
  else console.log(`${what}. Chunks built: ${result.built}. Chunks reused: ${result.reused}.`);
}
