import { hash } from '../../../engine/math/hash.js';
import { smoothstep } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { type HeightField, heightAt, sampleAt } from '../height-field.js';
import { normalAt } from '../raycast.js';
import { holds } from '../regions.js';
import type { SampleWindow } from '../window.js';
import { EROSION_BOUND, Erosion } from './erosion.js';
import { type FeatureMap, featureMapOf } from './feature-map.js';
import { type Grid, halved, halvingsOf, type Shaping } from './shaping.js';
import { SmoothSource, type SourceAt } from './smooth-source.js';

/** The last samples are remembered in a square of this many a side. */
const MEMORY_SIDE = 128;
/** Plants keep the first many metres from a feature's edge, and are back by the second. */
const CLEARED_METRES = { road: [1, 3], plot: [0.5, 2.5], river: [0.3, 1.5] } as const;

const known = new WeakMap<HeightField, { shaping: Shaping; grounds: ShapedGround[] }>();

/** A field's shaped ground, in full detail or on a coarser grid. Undefined if nothing shapes it. */
export function shapedGroundOf(field: HeightField, halvings?: number): ShapedGround | undefined {
  const { shaping } = field;
  if (!shaping) return undefined;
  if (known.get(field)?.shaping !== shaping) known.set(field, { shaping, grounds: [] });
  const { grounds } = known.get(field) as { grounds: ShapedGround[] };
  const level = halvings ?? halvingsOf(field);
  grounds[level] ??= new ShapedGround(field, (column, row) => sampleAt(field, column, row), shaping, level);
  return grounds[level];
}

/** The ground as erosion and features leave it. Its samples are worked out as they are asked for. */
export class ShapedGround {
  /** Its own, which divides the source's. */
  readonly grid: Grid;
  readonly source: Grid;
  readonly shaping: Shaping;
  readonly features: FeatureMap;
  readonly #smooth: SmoothSource;
  readonly #erosion: Erosion | null;
  readonly #parts: number;
  /** The cell that was last asked about. */
  readonly #cell: HeightField & { readonly window: { column: number; row: number } };
  /** A column, a row and a height for each. */
  #memory: Float64Array | undefined;

  /** The source must not change while this is in use. */
  constructor(source: Grid, sourceAt: SourceAt, shaping: Shaping, halvings = halvingsOf(source)) {
    this.grid = halved(source, halvings);
    this.source = source;
    this.shaping = shaping;
    this.features = featureMapOf(shaping.features);
    this.#smooth = new SmoothSource(source, sourceAt);
    this.#parts = 2 ** halvings;
    const metres = Math.max(...source.cellSize);
    this.#erosion = shaping.erosion && new Erosion(shaping.erosion, metres, metres / this.#parts);
    this.#cell = { ...this.grid, heights: new Float32Array(4), window: { column: 0, row: 0, columns: 2, rows: 2 } };
  }

  /** NaN over a hole or off the map. */
  heightAt(x: number, z: number): number {
    return this.#moveTo(x, z) ? heightAt(this.#cell, x, z) : Number.NaN;
  }

  normalAt(x: number, z: number): Vec3 | null {
    return this.#moveTo(x, z) ? normalAt(this.#cell, x, z) : null;
  }

  /** The surface that the samples are taken from. It costs a third as much as `heightAt`, and lies close to it. */
  surfaceAt(x: number, z: number): number {
    const [cellX, cellZ] = this.source.cellSize;
    return this.#surface(x / cellX, z / cellZ, x, z);
  }

  /** A part of a field on its own grid. */
  read(window: SampleWindow): HeightField & { readonly window: SampleWindow } {
    const heights = new Float32Array(window.columns * window.rows);
    for (let down = 0, at = 0; down < window.rows; down++) {
      for (let across = 0; across < window.columns; across++, at++) {
        heights[at] = this.#sample(window.column + across, window.row + down);
      }
    }
    return { ...this.grid, window, heights };
  }

  /** One cell as a part of a field. The result is reused. */
  cellAt(column: number, row: number): HeightField {
    const cell = this.#cell;
    cell.window.column = column;
    cell.window.row = row;
    for (let corner = 0; corner < 4; corner++) {
      cell.heights[corner] = this.#recall(column + (corner & 1), row + (corner >> 1));
    }
    return cell;
  }

  /** Heights that the ground over one of the source's cells lies between. */
  boundsOver(column: number, row: number): [low: number, high: number] {
    const [cellX, cellZ] = this.source.cellSize;
    const cell: Region = {
      minX: column * cellX,
      minZ: row * cellZ,
      maxX: (column + 1) * cellX,
      maxZ: (row + 1) * cellZ,
    };
    if (this.features.touches(cell)) return [-Infinity, Infinity];
    this.#smooth.moveTo(column, row);
    const [low, high] = this.#smooth.range;
    const stray = this.#erosion ? EROSION_BOUND.share * (high - low) + EROSION_BOUND.metres : 0;
    return [low - stray, high + stray];
  }

  /** From 0 to 1, on a road, a plot or a river's bed. */
  clearedAt(x: number, z: number): number {
    const nearest = this.features.nearest(x, z);
    if (!nearest) return 0;
    const [cleared, grown] = CLEARED_METRES[nearest.feature.kind];
    return 1 - smoothstep(cleared, grown, nearest.beyond);
  }

  /** The level of the lake whose hollow a point is in, and otherwise -Infinity. */
  lakeLevelAt(x: number, z: number): number {
    for (const { region, strips, level } of this.shaping.lakes) {
      if (!holds(region, x, z)) continue;
      for (let at = 0; at < strips.length; at += 4) {
        if (z >= strips[at + 1] && z < strips[at + 3] && x >= strips[at] && x < strips[at + 2]) return level;
      }
    }
    return -Infinity;
  }

  #moveTo(x: number, z: number): boolean {
    const { width, height, cellSize } = this.grid;
    if (!(x >= 0 && z >= 0 && x <= (width - 1) * cellSize[0] && z <= (height - 1) * cellSize[1])) return false;
    this.cellAt(Math.min(Math.floor(x / cellSize[0]), width - 2), Math.min(Math.floor(z / cellSize[1]), height - 2));
    return true;
  }

  #recall(column: number, row: number): number {
    this.#memory ??= new Float64Array(3 * MEMORY_SIDE * MEMORY_SIDE).fill(-1);
    const memory = this.#memory;
    // Each square of the map starts elsewhere, so that agents in a row do not share their slots.
    const start = hash(0, Math.floor(column / MEMORY_SIDE), Math.floor(row / MEMORY_SIDE));
    const at = 3 * ((start + row * MEMORY_SIDE + column) & (MEMORY_SIDE * MEMORY_SIDE - 1));
    if (memory[at] !== column || memory[at + 1] !== row) {
      memory[at + 2] = this.#sample(column, row);
      memory[at] = column;
      memory[at + 1] = row;
    }
    return memory[at + 2];
  }

  #sample(column: number, row: number): number {
    const { cellSize } = this.grid;
    return this.#surface(column / this.#parts, row / this.#parts, column * cellSize[0], row * cellSize[1]);
  }

  #surface(across: number, down: number, x: number, z: number): number {
    const smooth = this.#smooth;
    smooth.moveTo(across, down);
    return this.features.shape(x, z, this.#erosion ? this.#erosion.heightAt(smooth, x, z) : smooth.linear);
  }
}
