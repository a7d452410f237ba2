// Where plants stand. Each cell of a grid that is fixed to the world holds at most one, at a place of its own, so a
// plant is the same in every chunk, at every level and on every thread.

import { hash, hashUnit } from '../../engine/math/hash.js';
import { noise2 } from '../../engine/math/noise.js';
import { clamp, mix, smoothstep } from '../../engine/math/scalar.js';
import type { Region } from '../../engine/math/types.js';
import type { Habitat } from '../biomes/habitat.js';
import type { PlantSettings } from '../biomes/schema.js';
import { holds } from '../terrain/regions.js';
import type { PlantSize } from './forms.js';

/** One kind of plant in a biome, as placing it needs. */
export interface PlantKind extends Omit<PlantSettings, 'form' | 'model' | 'tint'>, PlantSize {
  /** Its key in the biome's `plants`. */
  readonly name: string;
  readonly variants: number;
  /** Tells its art from any other, so that chunks are spawned again when only that changes. */
  readonly look: string;
}

/** A plant that has been placed. The object is reused. */
export interface Seedling {
  /** Its index among the kinds. */
  kind: number;
  x: number;
  z: number;
  height: number;
  /** Its rule's weight: 1 in a closed stand, and less at an edge or in the open. */
  closure: number;
  /** Random bits of its own. */
  bits: number;
}

/** Kinds that compete for the cells of one grid. */
export interface Stand<Kind = PlantKind> {
  readonly kinds: readonly Kind[];
  readonly seed: number;
  /** The side of a cell, in metres. */
  readonly spacing: number;
}

export const HECTARE = 10_000;
/** A plant that may grow this tall is a tree. */
const TREE_METRES = 3;
/** The share of its cell's side that a plant may stand in. The rest keeps trunks apart. */
const JITTER = 0.86;
/** Groves of one age are about this wide, in metres. */
const GROVE_METRES = 60;
/** Here and there a stand this wide has grown back after a storm or a felling, and has this share of its vigour. */
const STAND_METRES = 380;
const YOUNG = 0.4;
/** Between these heights above the tree line, trees shrink to `STUNTED` of their size. */
const STUNTING_METRES = [-380, 60];
const STUNTED = 0.3;

export const isTree = ({ height }: Pick<PlantSettings, 'height'>): boolean => height[1] >= TREE_METRES;

/** Cells are as many as the densest kind needs. */
export function spacingOf(kinds: readonly PlantKind[]): number {
  return Math.sqrt(HECTARE / Math.max(1, ...kinds.map(({ density }) => density)));
}

/** From 0 for the smallest of a kind to 1. Plants are taller in a closed stand, in an old grove and far below the tree line. */
export function vigourOf(habitat: Habitat, seed: number, bits: number, weight: number): number {
  const luck = hashUnit(bits, 1);
  const grove = noise2(seed >>> 8, habitat.x / GROVE_METRES, habitat.z / GROVE_METRES);
  const stand = noise2(
    (seed >>> 8) + 1,
    (habitat.x + habitat.z) / STAND_METRES,
    (habitat.z - habitat.x) / STAND_METRES,
  );
  const age = clamp(0.95 + 0.45 * grove, 0, 1) * mix(YOUNG, 1, smoothstep(-0.3, -0.12, stand + 0.2 * grove));
  const climate = mix(1, STUNTED, smoothstep(STUNTING_METRES[0], STUNTING_METRES[1], habitat.aboveTreeLine));
  return (1 - 0.9 * luck * luck) * mix(0.72, 1, weight) * mix(0.85, 1, hashUnit(bits, 2)) * age * climate;
}

/**
 * Visits the plants of a region. With `thinning`, one cell stands for each square of 2^thinning cells along a side, and
 * is one of those that stand for its quarters.
 */
export function sow(
  habitat: Habitat,
  stand: Stand<Pick<PlantKind, 'height' | 'density' | 'where'>>,
  region: Region,
  thinning: number,
  visit: (plant: Seedling) => void,
): void {
  const { kinds, seed, spacing } = stand;
  const weighs = kinds.map(({ where }) => habitat.compile(where));
  const fullShares = kinds.map(({ density }) => (density * spacing * spacing) / HECTARE);
  const weights = new Float64Array(kinds.length);
  const plant: Seedling = { kind: 0, x: 0, z: 0, height: 0, closure: 0, bits: 0 };

  function chooseKind(bits: number): number {
    let total = 0;
    for (let kind = 0; kind < kinds.length; kind++) {
      weights[kind] = weighs[kind]();
      total += weights[kind] * fullShares[kind];
    }
    let drawn = hashUnit(bits, 3) * Math.max(1, total);
    if (drawn >= total || hashUnit(bits, 4) < habitat.cleared) return -1;
    for (let kind = 0; kind < kinds.length; kind++) {
      drawn -= weights[kind] * fullShares[kind];
      if (drawn < 0) return kind;
    }
    return -1;
  }

  const side = spacing * (1 << thinning);
  for (let down = Math.max(0, Math.floor(region.minZ / side)); down * side < region.maxZ; down++) {
    for (let across = Math.max(0, Math.floor(region.minX / side)); across * side < region.maxX; across++) {
      let column = across;
      let row = down;
      for (let level = thinning; level > 0; level--) {
        const quarter = hash(seed, column, row, level);
        column = 2 * column + (quarter & 1);
        row = 2 * row + ((quarter >> 1) & 1);
      }
      const bits = hash(seed, column, row);
      const x = spacing * (column + 0.5 + JITTER * ((bits & 0xffff) / 0x10000 - 0.5));
      const z = spacing * (row + 0.5 + JITTER * ((bits >>> 16) / 0x10000 - 0.5));
      const kind = holds(region, x, z) && habitat.moveTo(x, z) ? chooseKind(bits) : -1;
      if (kind < 0) continue;
      const { height } = kinds[kind];
      plant.kind = kind;
      plant.x = x;
      plant.z = z;
      plant.bits = bits;
      plant.closure = weights[kind];
      plant.height = mix(height[0], height[1], vigourOf(habitat, seed, bits, weights[kind]));
      visit(plant);
    }
  }
}
