import { Biomes, Ground, GroundChanged, type GroundGrid, type Region, Terrain, type World } from 'scarp';
import { Streaming } from 'scarp/streaming';
import type { Layer, Project } from '../project.js';

/** The rules of `paintCliffs`, in the order of their codes in a `Paint`. */
export const RULES = [null, 'never', 'by-slope', 'always'] as const;
/** The oldest strokes are forgotten once all of them together have changed this many samples. */
const MOST_REMEMBERED_SAMPLES = 2_000_000;

/** Gives a sample's new height, its new code of paint, or the new weight of the ground layer that is named. */
export type Change = (value: number, x: number, z: number, name?: string) => number;

/** A number for a sample of a biome's paint. */
const paintSampleAt = (x: number, z: number): number => z * 2 ** 24 + x;

interface Stroke {
  readonly layer: Layer;
  region: Region;
  /** By sample: what it held before the stroke, or once that is undone, after it. */
  readonly others: Map<number, number>;
}

/** Any other edit, as the function that undoes it, and then redoes it. */
type Swap = () => void;

const sizeOf = (edit: Stroke | Swap | undefined): number => (typeof edit === 'object' ? edit.others.size : 0);

function unionOf(a: Region, b: Region): Region {
  const [minX, minZ] = [Math.min(a.minX, b.minX), Math.min(a.minZ, b.minZ)];
  return { minX, minZ, maxX: Math.max(a.maxX, b.maxX), maxZ: Math.max(a.maxZ, b.maxZ) };
}

/** The smallest region that holds every painted sample, with half a cell to spare. */
function regionPainted({ width, height, cellSize }: GroundGrid, codes: Uint8Array): Region | undefined {
  let region: Region | undefined;
  for (let row = 0; row < height; row++) {
    const line = codes.subarray(row * width, (row + 1) * width);
    const first = line.findIndex(Boolean);
    if (first < 0) continue;
    const [minX, maxX] = [first - 0.5, line.findLastIndex(Boolean) + 0.5].map((column) => column * cellSize[0]);
    const span = { minX, maxX, minZ: (row - 0.5) * cellSize[1], maxZ: (row + 0.5) * cellSize[1] };
    region = unionOf(region ?? span, span);
  }
  return region;
}

/** As `Paint.terrain` holds it. */
function terrainOf(world: World, { width, height }: GroundGrid): unknown[] {
  const { source, seed } = world.get(world.query(Terrain)[0], Terrain);
  return [Array.isArray(source) ? source.join() : (source ?? seed), width, height];
}

/** What the brushes have done to the ground, stroke by stroke. */
export class GroundEdits {
  readonly #world: World;
  readonly #project: Project;
  #done: (Stroke | Swap)[] = [];
  #undone: (Stroke | Swap)[] = [];
  #stroke: Stroke | undefined;

  constructor(world: World, project: Project) {
    this.#world = world;
    this.#project = project;
    world.on(GroundChanged, ({ region }) => region || this.#startOver());
  }

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Adds to the current stroke, or starts one. */
  dab(layer: Layer, region: Region, change: Change): void {
    this.#stroke ??= { layer, region, others: new Map() };
    const stroke = this.#stroke;
    stroke.region = unionOf(stroke.region, region);
    this.#project.markEdited(layer);
    this.#edit(layer, region, (sample, value, x, z, name) => {
      const changed = change(value, x, z, name);
      if (!(Object.is(changed, value) || stroke.others.has(sample))) stroke.others.set(sample, value);
      return changed;
    });
  }

  /** Lays paint that was made earlier over the whole terrain. It is no stroke, and is not undone. */
  restorePaint(codes: Uint8Array): void {
    const grid = this.#world.resource(Ground).grid as GroundGrid;
    this.#project.paint = undefined;
    const region = regionPainted(grid, codes);
    if (region) this.#edit('paint', region, (sample) => codes[sample]);
  }

  endStroke(): void {
    if (this.#stroke?.others.size) {
      this.#done.push(this.#stroke);
      this.#undone = [];
      let samples = this.#done.reduce((sum, edit) => sum + sizeOf(edit), 0);
      while (samples > MOST_REMEMBERED_SAMPLES && this.#done.length > 1) samples -= sizeOf(this.#done.shift());
    }
    this.#stroke = undefined;
  }

  /** Takes a change to a road, a river or a plot that has been made. */
  record(swap: Swap): void {
    this.endStroke();
    this.#project.markEdited('shapes');
    this.#done.push(swap);
    this.#undone = [];
  }

  undo(): void {
    this.endStroke();
    this.#swap(this.#done, this.#undone);
  }

  redo(): void {
    this.endStroke();
    this.#swap(this.#undone, this.#done);
  }

  #swap(from: (Stroke | Swap)[], to: (Stroke | Swap)[]): void {
    const stroke = from.at(-1);
    if (!stroke) return;
    if (typeof stroke === 'function') {
      this.#project.markEdited('shapes');
      stroke();
      to.push(...from.splice(-1));
      return;
    }
    if (stroke.layer === 'heights' && !this.#world.resource(Ground).isLoaded(stroke.region)) {
      // Its pages have been evicted, and have now been asked for.
      requestAnimationFrame(() => from.at(-1) === stroke && this.#swap(from, to));
      return;
    }
    from.pop();
    this.#project.markEdited(stroke.layer);
    this.#edit(stroke.layer, stroke.region, (sample, value) => {
      const other = stroke.others.get(sample);
      if (other !== undefined) stroke.others.set(sample, value);
      return other ?? value;
    });
    to.push(stroke);
  }

  #edit(layer: Layer, region: Region, change: (sample: number, ...place: Parameters<Change>) => number): void {
    const streamed = this.#world.resource(Streaming);
    const grid = this.#world.resource(Ground).grid as GroundGrid;
    const { width, height, cellSize } = grid;
    const sampleAt = (x: number, z: number): number =>
      Math.round(z / cellSize[1]) * width + Math.round(x / cellSize[0]);
    if (layer === 'heights') {
      streamed.sculpt(region, (value, x, z) => change(sampleAt(x, z), value, x, z));
      return;
    }
    if (layer === 'plants') {
      this.#paintPlants(region, change);
      return;
    }
    if (layer === 'ground') {
      this.#paintGround(region, change);
      return;
    }
    const { paint } = this.#project;
    const codes = paint?.codes ?? new Uint8Array(width * height);
    const terrain = terrainOf(this.#world, grid);
    this.#project.paint = { terrain, codes, region: unionOf(paint?.region ?? region, region) };
    streamed.paintCliffs(region, (rule, x, z) => {
      const sample = sampleAt(x, z);
      codes[sample] = change(sample, RULES.indexOf(rule), x, z);
      return RULES[codes[sample]];
    });
  }

  /** One value stands for two paints: `forest` above 0, and `bare` below it. */
  #paintPlants(region: Region, change: (sample: number, ...place: Parameters<Change>) => number): void {
    const biomes = this.#world.resource(Biomes);
    const bare = new Map<number, number>();
    biomes.paint('bare', region, (weight, x, z) => {
      bare.set(paintSampleAt(x, z), weight);
      return weight;
    });
    biomes.paint('forest', region, (weight, x, z) => {
      const value = change(paintSampleAt(x, z), weight - (bare.get(paintSampleAt(x, z)) ?? 0), x, z);
      bare.set(paintSampleAt(x, z), -value);
      return value;
    });
    biomes.paint('bare', region, (_, x, z) => bare.get(paintSampleAt(x, z)) ?? 0);
  }

  /** Painting one layer takes away others, so all are read before any is changed. */
  #paintGround(region: Region, change: (sample: number, ...place: Parameters<Change>) => number): void {
    const biomes = this.#world.resource(Biomes);
    const names = Object.keys(biomes.inputs?.settings.ground ?? {});
    const changes = names.map((name, index) => {
      const weights = new Map<number, number>();
      let isChanged = false;
      biomes.paint(name, region, (weight, x, z) => {
        const changed = change(names.length * paintSampleAt(x, z) + index, weight, x, z, name);
        weights.set(paintSampleAt(x, z), changed);
        isChanged ||= changed !== weight;
        return weight;
      });
      return isChanged ? weights : undefined;
    });
    for (const [index, weights] of changes.entries())
      if (weights) biomes.paint(names[index], region, (_, x, z) => weights.get(paintSampleAt(x, z)) ?? 0);
  }

  /** The terrain was removed or loaded. If it is the same one again, as at another scale, it gets its paint back. */
  #startOver(): void {
    this.#done = [];
    this.#undone = [];
    this.#stroke = undefined;
    const { paint, unsaved } = this.#project;
    unsaved.delete('heights');
    const { grid } = this.#world.resource(Ground);
    if (!(grid && paint)) return;
    if (terrainOf(this.#world, grid).every((part, at) => part === paint.terrain[at])) this.restorePaint(paint.codes);
    else this.#project.leaveTerrain();
  }
}
