// One square of the layers' weights, and of the distance to crisp marks, as the ground's shader reads them.
import type { Region } from '../../engine/math/types.js';
import { type BiomeInputs, Habitat } from '../biomes/habitat.js';
import { type MarkedArea, NearestPoint, piecesNear } from '../biomes/outlines.js';
import { toHalfFloat } from '../formats/half-float.js';
import { extentOf, type HeightField } from '../terrain/height-field.js';
import { GroundCover, isCrisp, nearestMark } from './cover.js';
import { cellMetresAt, MARK_FEATHER_METRES, PAGE_LAYERS, TILE_SAMPLES, tileMetresAt } from './layout.js';

export interface TileAddress {
  readonly level: number;
  readonly x: number;
  readonly z: number;
}

export interface CoverTile {
  /** For each four layers, a byte for each at each sample. Null if they are all 0. */
  readonly pages: readonly (Uint8Array | null)[];
  /** Null if no crisp mark is near. */
  readonly marks: {
    /** Half floats: the x and z from the nearest line, its radius, and the distance beyond its edge. */
    readonly distances: Uint16Array;
    /** Its layer, its ruts and its feather. */
    readonly looks: Uint8Array;
  } | null;
}

const SAMPLES = TILE_SAMPLES * TILE_SAMPLES;
/** Each corner of a cell that a mark touches must know of it. */
const MARK_REACH_CELLS = 2;
/** Weights are carried this many samples into voids and off the map, since the cells there are partly drawn. */
const SPREAD_SAMPLES = 3;

export function regionOfTile({ level, x, z }: TileAddress): Region {
  const side = tileMetresAt(level);
  return { minX: x * side, minZ: z * side, maxX: (x + 1) * side, maxZ: (z + 1) * side };
}

/** The metres beyond a tile in which marks matter to it. */
export const markReachAt = (level: number): number => MARK_REACH_CELLS * cellMetresAt(level);

function spreadIntoVoids(pages: readonly Uint32Array[], isKnown: Uint8Array): void {
  for (let round = 0; round < SPREAD_SAMPLES && isKnown.includes(0); round++) {
    const before = isKnown.slice();
    for (let at = 0; at < SAMPLES; at++) {
      if (before[at]) continue;
      const column = at % TILE_SAMPLES;
      const beside = [
        column > 0 ? at - 1 : at,
        column < TILE_SAMPLES - 1 ? at + 1 : at,
        at - TILE_SAMPLES,
        at + TILE_SAMPLES,
      ];
      const from = beside.find((other) => before[other]);
      if (from === undefined) continue;
      for (const page of pages) page[at] = page[from];
      isKnown[at] = 1;
    }
  }
}

function pagesOf(cover: GroundCover, region: Region, cell: number, extent: Region): CoverTile['pages'] {
  const pages = Array.from({ length: Math.ceil(cover.names.length / PAGE_LAYERS) }, () => new Uint8Array(4 * SAMPLES));
  const isKnown = new Uint8Array(SAMPLES);
  for (let at = 0; at < SAMPLES; at++) {
    const x = region.minX + cell * (at % TILE_SAMPLES);
    const z = region.minZ + cell * Math.floor(at / TILE_SAMPLES);
    const isNearMap = x < extent.maxX + cell && z < extent.maxZ + cell;
    const weights = isNearMap ? cover.weightsAt(Math.min(x, extent.maxX), Math.min(z, extent.maxZ)) : null;
    if (!weights) continue;
    isKnown[at] = 1;
    for (let layer = 1; layer < weights.length; layer++)
      pages[Math.floor(layer / PAGE_LAYERS)][4 * at + (layer % PAGE_LAYERS)] = 255 * weights[layer] + 0.5;
  }
  spreadIntoVoids(
    pages.map((page) => new Uint32Array(page.buffer)),
    isKnown,
  );
  return pages.map((page) => (page.some(Boolean) ? page : null));
}

const nearest = new NearestPoint();

/**
 * The way to a straight line changes evenly, so blending it between samples gives the exact distance to a line that is far
 * narrower than a cell. An outline has no middle line, so its radius is how deep the sample is in it.
 */
function marksOf(
  marks: readonly MarkedArea[],
  names: readonly string[],
  region: Region,
  level: number,
): CoverTile['marks'] {
  const [cell, reach] = [cellMetresAt(level), markReachAt(level)];
  const piecesAt = piecesNear(marks, region, reach);
  const distances = new Float32Array(4 * SAMPLES);
  const looks = new Uint8Array(4 * SAMPLES);
  let isMarked = false;
  for (let at = 0; at < SAMPLES; at++) {
    const x = region.minX + cell * (at % TILE_SAMPLES);
    const z = region.minZ + cell * Math.floor(at / TILE_SAMPLES);
    const mark = nearestMark(piecesAt(x, z), x, z);
    const far = reach + MARK_FEATHER_METRES;
    distances.set([0, 0, -far, far], 4 * at);
    if (!mark) continue;
    isMarked = true;
    const { awayX, awayZ, radius, beyond } = nearest.measure(mark, x, z);
    distances.set(mark.filled ? [0, 0, -beyond, beyond] : [awayX, awayZ, radius, beyond], 4 * at);
    const ruts = mark.filled ? 0 : (mark.ruts ?? 0);
    looks.set([names.indexOf(mark.layer), 255 * ruts, (255 * mark.feather) / MARK_FEATHER_METRES], 4 * at);
  }
  return isMarked ? { distances: Uint16Array.from(distances, toHalfFloat), looks } : null;
}

/** `field` holds the tile's heights, and those within `habitatReach` of it, in no more detail than its cells need. */
export function buildCoverTile(field: HeightField, inputs: BiomeInputs, address: TileAddress): CoverTile {
  const region = regionOfTile(address);
  const cell = cellMetresAt(address.level);
  const cover = new GroundCover(new Habitat(field, inputs, region, cell), inputs, region);
  const crisp = (inputs.marks ?? []).filter((mark) => isCrisp(mark) && cover.names.includes(mark.layer));
  return {
    pages: pagesOf(cover, region, cell, extentOf(field)),
    marks: crisp.length > 0 ? marksOf(crisp, cover.names, region, address.level) : null,
  };
}
