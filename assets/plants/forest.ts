// A biome's trees as chunk content.
import { hash } from '../../engine/math/hash.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import { type BiomeInputs, Habitat, habitatReach } from '../biomes/habitat.js';
import { BARE_BIOME } from '../biomes/schema.js';
import type { HeightField } from '../terrain/height-field.js';
import { grownBy } from '../terrain/regions.js';
import { regionAround } from '../terrain/window.js';
import { type ChunkGrid, spanOf, wholeLevelOf } from '../world/grid.js';
import type { ChunkBuild, ChunkInputs, LayerBuilder, LayerContent } from '../world/layers/layer.js';
import { girthOf, InstanceList } from './instance-list.js';
import { sowLedges } from './ledges.js';
import { type PlantKind, type Seedling, type Stand, sow, spacingOf } from './placement.js';
import { farArtOf, ledgeArtOf, standInsOf } from './stand-ins.js';

/** The settings of the chunk layer `plants`. They name no file, so a bake's match a game's. */
export interface ForestSettings {
  readonly biome: BiomeInputs;
  readonly kinds: readonly PlantKind[];
  /** The x and z of each tree that has been felled. */
  readonly felled: Float64Array;
}

/** A tree that stands in the world. */
export interface Tree {
  /** Its key in the biome's `plants`. */
  readonly kind: string;
  /** The foot of its trunk. */
  readonly position: Vec3;
  /** Metres. */
  readonly height: number;
  /** Of its trunk, in metres. It is 0 for a shrub, which can be walked through. */
  readonly radius: number;
}

/** The finest chunks of a coarse map are kilometres wide. They have at most this many cells along a side, and wider crowns instead. */
const MOST_LEAF_CELLS = 384;
/** Other chunks are thinned towards this many. */
const FAR_CELLS = 128;
/** A thinned chunk's error, as a multiple of its cells' side. Its cards are then under 5 pixels wide by default. */
const ERROR_CELLS = 1.8;
/** Each thinning makes cards twice as wide, and this much taller. */
export const TALLER = 1.55;
/** A chunk that seems empty may yet have lone trees, which matter less. */
const EMPTY_ERROR_SHARE = 0.25;
/** On a map with wider cells than this, a sample is far larger than a trunk, and a forest would be a wall. */
export const MOST_OBSTRUCTED_CELL_METRES = 2;

export function forestSettings(
  inputs: BiomeInputs,
  kinds: readonly PlantKind[],
  felled: Float64Array = new Float64Array(0),
): ForestSettings {
  const { seed, treeLine, snowLine, zones } = inputs.settings;
  const { images, paint = {}, clearings = [], waters = [] } = inputs;
  const settings = { ...BARE_BIOME, seed, treeLine, snowLine, zones };
  return {
    biome: { settings, images, paint, clearings: clearings.map((area) => ({ ...area, treesOnly: false })), waters },
    kinds,
    felled,
  };
}

function standOf({ kinds, biome }: ForestSettings, grid: ChunkGrid): Stand {
  const leafMetres = spanOf(grid, wholeLevelOf(grid)) * Math.max(...grid.cellSize);
  return {
    kinds,
    seed: hash(biome.settings.seed, 1),
    spacing: Math.max(spacingOf(kinds), leafMetres / MOST_LEAF_CELLS),
  };
}

function thinningOf({ field, settings, address, region }: ChunkInputs<ForestSettings>): number {
  const cells = (region.maxX - region.minX) / standOf(settings, field).spacing;
  let thinning = 0;
  while (thinning < 2 * (address.level - wholeLevelOf(field)) && cells > FAR_CELLS * (1 << thinning)) thinning++;
  return thinning;
}

/** What a chunk leaves out of the ground's shape. */
function detailOf(chunk: ChunkInputs<ForestSettings>): number {
  const thinning = thinningOf(chunk);
  return thinning > 0 ? standOf(chunk.settings, chunk.field).spacing * (1 << thinning) : 0;
}

/** Felled trees are known by where they stood, to less than the distance between any two. */
const placeOf = (x: number, z: number): number => Math.floor(16 * z) * 2 ** 26 + Math.floor(16 * x);

function sowStanding(
  habitat: Habitat,
  stand: Stand,
  { felled }: ForestSettings,
  region: Region,
  thinning: number,
  visit: (plant: Seedling) => void,
): void {
  const gone = new Set<number>();
  for (let at = 0; at < felled.length; at += 2) gone.add(placeOf(felled[at], felled[at + 1]));
  sow(habitat, stand, region, thinning, (plant) => {
    if (gone.size === 0 || !gone.has(placeOf(plant.x, plant.z))) visit(plant);
  });
}

/** How much crowns are widened where a map's trees are fewer than its biome asks for. */
const wideningOf = ({ kinds, spacing }: Stand): number => Math.sqrt(spacing / spacingOf(kinds));

/** The trees of a region. `field` must hold `habitatReach` beyond it. */
export function treesIn(field: HeightField, settings: ForestSettings, region: Region): Tree[] {
  const habitat = new Habitat(field, settings.biome, region);
  const stand = standOf(settings, field);
  const trees: Tree[] = [];
  sowStanding(habitat, stand, settings, region, 0, (plant) => {
    const kind = settings.kinds[plant.kind];
    const radius = kind.trunk * plant.height * girthOf(kind, plant) * wideningOf(stand);
    trees.push({ kind: kind.name, position: [plant.x, habitat.height, plant.z], height: plant.height, radius });
  });
  return trees;
}

function build(chunk: ChunkBuild<ForestSettings>): LayerContent | null {
  const { field, settings, region, origin, tolerance } = chunk;
  const { kinds } = settings;
  if (kinds.length === 0) return null;
  const stand = standOf(settings, field);
  const thinning = thinningOf(chunk);
  const habitat = new Habitat(field, settings.biome, region, detailOf(chunk));
  const [lists, onLedges] = [0, 1].map(() => kinds.map((kind) => new InstanceList(kind, origin)));
  const wider = wideningOf(stand) * (1 << thinning);
  let taller = 1;
  for (let times = 0; times < thinning; times++) taller *= TALLER;
  sowStanding(habitat, stand, settings, region, thinning, (plant) => {
    lists[plant.kind].add(plant, chunk.heightAt(plant.x, plant.z), wider, taller);
  });
  for (const part of thinning === 0 ? (chunk.layers.cliff?.parts ?? []) : []) {
    if ('mesh' in part)
      sowLedges(habitat, stand, { mesh: part.mesh, origin, region }, (plant, y) => onLedges[plant.kind].add(plant, y));
  }
  const parts = kinds.flatMap(({ name }, kind) => [
    { art: thinning > 0 ? farArtOf(name) : name, instances: lists[kind].instances },
    { art: ledgeArtOf(name), instances: onLedges[kind].instances },
  ]);
  const share = parts.some(({ instances }) => instances.length > 0) ? 1 : EMPTY_ERROR_SHARE;
  return { parts, error: Math.max(tolerance, share * ERROR_CELLS * detailOf(chunk)) };
}

export const forestLayer: LayerBuilder<ForestSettings> = {
  name: 'plants',
  surface: 'plant',
  after: ['cliff'],
  reach: (chunk) => habitatReach(chunk.field, detailOf(chunk)),
  art: ({ kinds }) => standInsOf(kinds),
  build,
  obstruct({ field, settings, window, block }) {
    const [cellX, cellZ] = field.cellSize;
    if (Math.max(cellX, cellZ) > MOST_OBSTRUCTED_CELL_METRES) return;
    const widest = Math.max(0, ...settings.kinds.map(({ trunk, height }) => 2 * trunk * height[1]));
    for (const { position, radius } of treesIn(field, settings, grownBy(regionAround(field, window), widest))) {
      if (radius > 0) block(position[0], position[2], radius);
    }
  },
};
