// What the land beyond a map must know of it: where its ground ends, and what kind of country it is.
import type { Region, Vec2 } from '../../engine/math/types.js';
import { extentOf, type HeightField, sampleAt } from '../terrain/height-field.js';
import { type GroundPoint, measureSlopes } from '../terrain/shading.js';

/** Where the parts of a point of the rim lie. */
export const RIM = { x: 0, z: 1, height: 2, slopeX: 3, slopeZ: 4, stride: 5 } as const;

/** Level water that reaches the rim. */
export interface RimWater {
  readonly level: number;
  /** A sea goes on beyond the map. Any other water is given a shore. */
  readonly isSea: boolean;
}

export interface Survey {
  readonly extent: Region;
  readonly cellSize: Vec2;
  /** The samples that lie beside a void or the map's edge, laid out as `RIM` says. */
  readonly rim: Float32Array;
  /** The metres of rim that each stands for. */
  readonly rimSpacing: number;
  /** Heights of the dry land, from the lowest to the highest, at even shares of its area. */
  readonly quantiles: Float32Array;
  /** The dry land's mean rise over run, between points `slopeMetres` apart. */
  readonly slope: number;
  readonly slopeMetres: number;
  readonly water: RimWater | undefined;
}

const MOST_RIM_POINTS = 100_000;
const QUANTILES = 17;
/** The country is judged from a lattice of this many samples along the map's longer side. */
const LATTICE_SIDE = 96;
/** Slopes are measured over at least this many metres, so that a fine map's boulders do not make it rugged. */
const LEAST_SLOPE_METRES = 60;

/** The indices of the samples that have a height, and a neighbour that has none. */
function rimSamplesOf({ width, height, heights }: HeightField): number[] {
  const found: number[] = [];
  for (let row = 0; row < height; row++) {
    const isOuter = row === 0 || row === height - 1;
    for (let column = 0, at = row * width; column < width; column++, at++) {
      if (Number.isNaN(heights[at])) continue;
      const isOnEdge = isOuter || column === 0 || column === width - 1;
      if (isOnEdge || Number.isNaN(heights[at - 1] + heights[at + 1] + heights[at - width] + heights[at + width]))
        found.push(at);
    }
  }
  return found;
}

function rimOf(field: HeightField): Pick<Survey, 'rim' | 'rimSpacing'> {
  const { width, cellSize, heights } = field;
  const samples = rimSamplesOf(field);
  const skip = Math.ceil(samples.length / MOST_RIM_POINTS) || 1;
  const rim = new Float32Array(RIM.stride * Math.ceil(samples.length / skip));
  const point: GroundPoint = { column: 0, row: 0, height: 0, slopeX: 0, slopeZ: 0 };
  for (let index = 0; index < samples.length; index += skip) {
    const at = samples[index];
    Object.assign(point, { column: at % width, row: Math.floor(at / width), height: heights[at] });
    measureSlopes(field, point, 1);
    const place = [point.column * cellSize[0], point.row * cellSize[1]];
    rim.set([...place, point.height, point.slopeX, point.slopeZ], (RIM.stride * index) / skip);
  }
  return { rim, rimSpacing: (skip * (cellSize[0] + cellSize[1])) / 2 };
}

function countryOf(field: HeightField, dryAbove: number): Pick<Survey, 'quantiles' | 'slope' | 'slopeMetres'> {
  const { width, height, cellSize } = field;
  const stride = Math.ceil(Math.max(width, height) / LATTICE_SIDE);
  const apart = Math.min(Math.ceil(LEAST_SLOPE_METRES / cellSize[0]), Math.ceil(Math.min(width, height) / 4));
  const heights: number[] = [];
  const slopes: number[] = [];
  for (let row = 0; row < height; row += stride) {
    for (let column = 0; column < width; column += stride) {
      const here = sampleAt(field, column, row);
      if (!(here > dryAbove)) continue;
      heights.push(here);
      const east = (sampleAt(field, column + apart, row) - here) / (apart * cellSize[0]);
      const south = (sampleAt(field, column, row + apart) - here) / (apart * cellSize[1]);
      if (!Number.isNaN(east + south)) slopes.push(Math.sqrt(east * east + south * south));
    }
  }
  heights.sort((a, b) => a - b);
  const atShare = (_: number, index: number): number =>
    heights[Math.round(((heights.length - 1) * index) / (QUANTILES - 1))] ?? (Number.isFinite(dryAbove) ? dryAbove : 0);
  return {
    quantiles: new Float32Array(QUANTILES).map(atShare),
    slope: slopes.reduce((sum, slope) => sum + slope, 0) / (slopes.length || 1),
    slopeMetres: apart * cellSize[0],
  };
}

/** `field` holds the whole map, though it may be coarser than `cellSize`. */
export function surveyOf(field: HeightField, grid: Omit<HeightField, 'heights'>, water: RimWater | undefined): Survey {
  const country = countryOf(field, water?.isSea ? water.level : -Infinity);
  return { extent: extentOf(grid), cellSize: grid.cellSize, ...rimOf(field), ...country, water };
}
