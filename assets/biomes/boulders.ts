// A biome's boulders as chunk content. They have the material of its rock, and are solid as they are drawn.
import { hash, hashUnit } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../engine/math/trig.js';
import type { Region } from '../../engine/math/types.js';
import type { RockKind } from '../materials/kinds.js';
import { forestSettings } from '../plants/forest.js';
import { HECTARE, sow } from '../plants/placement.js';
import type { HeightField } from '../terrain/height-field.js';
import { grownBy } from '../terrain/regions.js';
import { featureMapOf } from '../terrain/shaping/feature-map.js';
import { regionAround } from '../terrain/window.js';
import { spacingOf, spanOf, wholeLevelOf } from '../world/grid.js';
import type { ChunkBuild, LayerBuilder, LayerContent } from '../world/layers/layer.js';
import { STONE_SHAPES, stoneShapes } from '../world/layers/river-stones.js';
import { type BiomeInputs, Habitat, habitatReach } from './habitat.js';
import type { BoulderSettings } from './schema.js';

/** The settings of the chunk layer `boulders`. They name no file, so a bake's match a game's. */
export interface BoulderLayerSettings {
  readonly biome: BiomeInputs;
  readonly rock: RockKind;
  readonly kinds: Readonly<Record<string, BoulderSettings>>;
}

interface Boulder {
  readonly x: number;
  readonly z: number;
  /** Its length, in metres. */
  readonly size: number;
  readonly stretch: number;
  readonly bits: number;
}

/** A far chunk leaves out those that are shorter than this share of its spacing, and strays by a share of their length. */
const LEAST_SPACINGS = 0.5;
const ERROR_SHARE = 0.3;
/** The finest chunks of a coarse map are kilometres wide. They have at most this many cells along a side. */
const MOST_LEAF_CELLS = 384;
/** As shares of its length: how far it reaches from its middle, and how far that lies above level ground. */
const RADIUS = 0.5;
const RISE = 0.1;
/** One that is shorter than this share of the ground's cells leaves room to walk round it in its own. */
const LEAST_OBSTRUCTING_CELLS = 0.5;

/** Undefined for a biome that has none. */
export function boulderSettings(inputs: BiomeInputs): BoulderLayerSettings | undefined {
  const { rock, boulders: kinds } = inputs.settings;
  return Object.keys(kinds).length > 0 ? { biome: forestSettings(inputs, []).biome, rock, kinds } : undefined;
}

const longestOf = ({ kinds }: BoulderLayerSettings): number =>
  Math.max(0, ...Object.values(kinds).map(({ size }) => size[1]));

/** Each kind has a grid of its own, so that one can be changed, or left out of a far chunk, alone. */
function bouldersIn(field: HeightField, { biome, kinds }: BoulderLayerSettings, region: Region, least = 0): Boulder[] {
  const shown = Object.entries(kinds).filter(([, { size, density }]) => size[1] >= least && density > 0);
  if (shown.length === 0) return [];
  const habitat = new Habitat(field, biome, region);
  const features = featureMapOf(field.shaping?.features ?? []);
  const leafMetres = spanOf(field, wholeLevelOf(field)) * Math.max(...field.cellSize);
  const boulders: Boulder[] = [];
  for (const [name, { size: sizes, density, where, stretch = 1 }] of shown) {
    const seed = [...name].reduce((sum, letter) => hash(sum, letter.charCodeAt(0)), hash(biome.settings.seed, 7));
    const spacing = Math.max(Math.sqrt(HECTARE / density), RADIUS * sizes[1], leafMetres / MOST_LEAF_CELLS);
    sow(habitat, { kinds: [{ height: sizes, density, where }], seed, spacing }, region, 0, ({ x, z, bits }) => {
      const rank = hashUnit(bits, 5);
      const size = mix(sizes[0], sizes[1], rank * rank * rank);
      if (size >= least && !features.isNear(x, z, RADIUS * size)) boulders.push({ x, z, size, stretch, bits });
    });
  }
  return boulders;
}

function build(chunk: ChunkBuild<BoulderLayerSettings>): LayerContent {
  const { field, settings, address, region, origin, tolerance } = chunk;
  const least = tolerance > 0 ? LEAST_SPACINGS * spacingOf(field, address.level) : 0;
  const instances: number[] = [];
  for (const { x, z, size, stretch, bits } of bouldersIn(field, settings, region, least)) {
    const ground = chunk.heightAt(x, z);
    if (Number.isNaN(ground)) continue;
    // On a slope it is sunk, so that its lower side does not hang in the air.
    const step = (RADIUS * size) / 2;
    const around = [-step, step].flatMap((aside) => [chunk.heightAt(x + aside, z), chunk.heightAt(x, z + aside)]);
    const y = Math.min(ground, ...around.filter((height) => !Number.isNaN(height))) + RISE * size * stretch;
    const [turn, shade] = [180 * hashUnit(bits, 6), mix(0.75, 1, hashUnit(bits, 7))];
    instances.push(x - origin[0], y - origin[1], z - origin[2], 0, sinDegrees(turn), 0, cosDegrees(turn));
    instances.push(size, size * stretch, size, shade, shade, shade, Math.floor(STONE_SHAPES * hashUnit(bits, 8)));
  }
  const error = Math.max(tolerance, ERROR_SHARE * Math.min(least, longestOf(settings)));
  return { parts: [{ art: 'boulders', instances: new Float32Array(instances) }], error };
}

export const boulderLayer: LayerBuilder<BoulderLayerSettings> = {
  name: 'boulders',
  surface: 'rock',
  reach: ({ field, settings }) => habitatReach(field) + longestOf(settings),
  art: ({ rock }) => ({ boulders: { kind: rock, shapes: stoneShapes('broken') } }),
  build,
  obstruct({ field, settings, window, block }) {
    const region = grownBy(regionAround(field, window), RADIUS * longestOf(settings));
    const least = LEAST_OBSTRUCTING_CELLS * Math.max(...field.cellSize);
    for (const { x, z, size } of bouldersIn(field, settings, region, least)) block(x, z, RADIUS * size);
  },
};
