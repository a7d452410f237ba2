// Curvature, water flow and debris, on a lattice that is fixed to the world. A node depends only on the heights near it, so
// every chunk finds the same values.
import { clamp, mix, smoothstep } from '../../engine/math/scalar.js';
import type { Region } from '../../engine/math/types.js';
import { type HeightField, sampleAt } from '../terrain/height-field.js';
import { COMPASS_X, COMPASS_Z } from '../terrain/lattice.js';

/** Nodes are at least this far apart, so that a fine map's bumps are not ridges. */
const FINEST_METRES = 15;
/** Water is followed downhill for this many nodes. */
const FLOW_STEPS = 10;
/** The nodes beyond a region that are read: those that water comes from, their neighbours, and one to blend with. */
const MARGIN_NODES = FLOW_STEPS + 2;
/** The rain of this many nodes makes a flow of 0, and of 1. An even slope gathers `FLOW_STEPS`. */
const FLOW_NODES = { none: 1, full: 64 };
/** Ground that lies below its neighbours by this share of their distance is fully hollow. */
const HOLLOW_GRADIENT = 0.1;
/** Faces shed rock between these, which are about 39 and 50 degrees. */
const SHEDDING_GRADIENT = { none: 0.8, full: 1.2 };
/** How far it rolls, on average. */
const RUNOUT_METRES = 90;

type Grid = Pick<HeightField, 'cellSize'>;

/** The cells between two nodes. It is a power of two, so that coarse lattices lie on finer ones. */
function strideFor({ cellSize }: Grid, detail: number): number {
  let stride = 1;
  while (stride * Math.max(cellSize[0], cellSize[1]) < Math.max(FINEST_METRES, detail)) stride *= 2;
  return stride;
}

/** The metres beyond a region in which heights matter. */
export function landformReach(grid: Grid, detail: number): number {
  return (MARGIN_NODES + 1) * strideFor(grid, detail) * Math.max(...grid.cellSize);
}

export class Landform {
  readonly #spacingX: number;
  readonly #spacingZ: number;
  readonly #left: number;
  readonly #top: number;
  readonly #columns: number;
  readonly #heights: Float32Array;
  #curvature: Float32Array | undefined;
  #flow: Float32Array | undefined;
  #debris: Float32Array | undefined;
  #shares: Float32Array | undefined;

  constructor(field: HeightField, region: Region, detail: number) {
    const stride = strideFor(field, detail);
    this.#spacingX = stride * field.cellSize[0];
    this.#spacingZ = stride * field.cellSize[1];
    this.#left = Math.floor(region.minX / this.#spacingX) - MARGIN_NODES;
    this.#top = Math.floor(region.minZ / this.#spacingZ) - MARGIN_NODES;
    const columns = Math.ceil(region.maxX / this.#spacingX) + MARGIN_NODES + 1 - this.#left;
    const rows = Math.ceil(region.maxZ / this.#spacingZ) + MARGIN_NODES + 1 - this.#top;
    this.#columns = columns;
    this.#heights = new Float32Array(columns * rows).map((_, at) =>
      sampleAt(field, stride * (this.#left + (at % columns)), stride * (this.#top + Math.floor(at / columns))),
    );
  }

  curvatureAt(x: number, z: number): number {
    this.#curvature ??= this.#findCurvature();
    return this.#blend(this.#curvature, x, z);
  }

  flowAt(x: number, z: number): number {
    this.#flow ??= this.#findFlow();
    return this.#blend(this.#flow, x, z);
  }

  debrisAt(x: number, z: number): number {
    this.#debris ??= this.#findDebris();
    return this.#blend(this.#debris, x, z);
  }

  #blend(values: Float32Array, x: number, z: number): number {
    const column = Math.floor(x / this.#spacingX);
    const row = Math.floor(z / this.#spacingZ);
    const east = x / this.#spacingX - column;
    const at = (row - this.#top) * this.#columns + column - this.#left;
    const below = at + this.#columns;
    return mix(
      mix(values[at], values[at + 1], east),
      mix(values[below], values[below + 1], east),
      z / this.#spacingZ - row,
    );
  }

  /** Opposite neighbours count in pairs, so that a slope beside a void is neither ridge nor hollow. */
  #findCurvature(): Float32Array {
    const heights = this.#heights;
    const full = 4 * HOLLOW_GRADIENT * Math.max(this.#spacingX, this.#spacingZ);
    const bend = (at: number, step: number): number => heights[at - step] + heights[at + step] - 2 * heights[at] || 0;
    return heights.map((_, at) => clamp((bend(at, 1) + bend(at, this.#columns)) / full, -1, 1));
  }

  #findFlow(): Float32Array {
    const [none, full] = [Math.sqrt(FLOW_NODES.none), Math.sqrt(FLOW_NODES.full)];
    const gathered = this.#gather(new Float32Array(this.#heights.length).fill(1), 1);
    return gathered.map((nodes) => clamp((Math.sqrt(nodes) - none) / (full - none), 0, 1));
  }

  /** Steep nodes shed rock, of which some comes to rest at each step downhill. */
  #findDebris(): Float32Array {
    const heights = this.#heights;
    const rise = (at: number, step: number): number => (heights[at + step] - heights[at - step]) / 2;
    const shed = heights.map((_, at) => {
      const squared = (rise(at, 1) / this.#spacingX) ** 2 + (rise(at, this.#columns) / this.#spacingZ) ** 2;
      return smoothstep(SHEDDING_GRADIENT.none, SHEDDING_GRADIENT.full, Math.sqrt(squared)) || 0;
    });
    const resting = 1 / (1 + RUNOUT_METRES / Math.max(this.#spacingX, this.#spacingZ));
    return this.#gather(shed, 1 - resting).map((nodes) => Math.min(nodes * resting, 1));
  }

  /**
   * What passes each node. Each shares what it has among its lower neighbours by their steepness (Quinn et al. 1991), a step
   * at a time, and a share `kept` of that arrives.
   */
  #gather(sources: Float32Array, kept: number): Float32Array {
    const offsets = COMPASS_X.map((east, way) => east + COMPASS_Z[way] * this.#columns);
    this.#shares ??= this.#findShares(offsets);
    const shares = this.#shares;
    const gathered = sources.slice();
    let moving = sources;
    for (let step = 0; step < FLOW_STEPS; step++) {
      const next = new Float32Array(sources.length);
      for (let at = 0; at < sources.length; at++) {
        const amount = kept * moving[at];
        for (let way = 0, from = at * offsets.length; amount > 0 && way < offsets.length; way++, from++) {
          if (shares[from] > 0) next[at + offsets[way]] += amount * shares[from];
        }
      }
      for (let at = 0; at < sources.length; at++) gathered[at] += next[at];
      moving = next;
    }
    return gathered;
  }

  #findShares(offsets: readonly number[]): Float32Array {
    const heights = this.#heights;
    const columns = this.#columns;
    const squaredRuns = COMPASS_X.map(
      (east, way) => (east * this.#spacingX) ** 2 + (COMPASS_Z[way] * this.#spacingZ) ** 2,
    );
    const shares = new Float32Array(offsets.length * heights.length);
    for (let at = columns; at < heights.length - columns; at++) {
      if (at % columns === 0 || at % columns === columns - 1) continue;
      const first = offsets.length * at;
      let total = 0;
      for (let way = 0; way < offsets.length; way++) {
        const drop = heights[at] - heights[at + offsets[way]];
        if (!(drop > 0)) continue;
        const squaredSlope = (drop * drop) / squaredRuns[way];
        shares[first + way] = squaredSlope * squaredSlope;
        total += shares[first + way];
      }
      if (total > 0) for (let way = 0; way < offsets.length; way++) shares[first + way] /= total;
    }
    return shares;
  }
}
