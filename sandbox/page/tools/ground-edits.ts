import { Ground, GroundChanged, type HeightField, type Region, type World } from 'scarp';
import { Streaming } from 'scarp/streaming';

/** The rules of `paintCliffs`, in the order of their codes in `GroundEdits.paint`. */
export const RULES = [null, 'never', 'by-slope', 'always'] as const;
/** The oldest strokes are forgotten once all of them together have changed this many samples. */
const MOST_REMEMBERED_SAMPLES = 2_000_000;

export type Layer = 'heights' | 'paint';
/** Gives a sample's new height, or its new code of paint. */
export type Change = (value: number, x: number, z: number) => number;

interface Stroke {
  readonly layer: Layer;
  region: Region;
  /** By sample: what it held before the stroke, or once that is undone, after it. */
  readonly others: Map<number, number>;
}

function unionOf(a: Region, b: Region): Region {
  const [minX, minZ] = [Math.min(a.minX, b.minX), Math.min(a.minZ, b.minZ)];
  return { minX, minZ, maxX: Math.max(a.maxX, b.maxX), maxZ: Math.max(a.maxZ, b.maxZ) };
}

/** What the brushes have done to the ground, stroke by stroke. */
export class GroundEdits {
  /** A code for each sample, with the region that holds every one that was ever painted. A change makes a new object. */
  paint: { readonly codes: Uint8Array; readonly region: Region } | undefined;
  /** Rises with every edit. */
  revision = 0;
  /** The revision that the last export holds. */
  savedRevision = 0;
  readonly #world: World;
  #done: Stroke[] = [];
  #undone: Stroke[] = [];
  #stroke: Stroke | undefined;

  constructor(world: World) {
    this.#world = world;
    world.on(GroundChanged, ({ region }) => region || this.#forget());
  }

  get unsaved(): boolean {
    return this.revision !== this.savedRevision;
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
    this.#edit(layer, region, (sample, value, x, z) => {
      const changed = change(value, x, z);
      if (!(Object.is(changed, value) || stroke.others.has(sample))) stroke.others.set(sample, value);
      return changed;
    });
  }

  endStroke(): void {
    if (this.#stroke?.others.size) {
      this.#done.push(this.#stroke);
      this.#undone = [];
      let samples = this.#done.reduce((sum, { others }) => sum + others.size, 0);
      while (samples > MOST_REMEMBERED_SAMPLES && this.#done.length > 1)
        samples -= this.#done.shift()?.others.size ?? 0;
    }
    this.#stroke = undefined;
  }

  undo(): void {
    this.endStroke();
    this.#swap(this.#done, this.#undone);
  }

  redo(): void {
    this.endStroke();
    this.#swap(this.#undone, this.#done);
  }

  #swap(from: Stroke[], to: Stroke[]): void {
    const stroke = from.pop();
    if (!stroke) return;
    this.#edit(stroke.layer, stroke.region, (sample, value) => {
      const other = stroke.others.get(sample);
      if (other !== undefined) stroke.others.set(sample, value);
      return other ?? value;
    });
    to.push(stroke);
  }

  #edit(layer: Layer, region: Region, change: (sample: number, ...place: Parameters<Change>) => number): void {
    const streamed = this.#world.resource(Streaming);
    const { width, height, cellSize } = this.#world.resource(Ground).field as HeightField;
    const sampleAt = (x: number, z: number): number =>
      Math.round(z / cellSize[1]) * width + Math.round(x / cellSize[0]);
    this.revision++;
    if (layer === 'heights') {
      streamed.sculpt(region, (value, x, z) => change(sampleAt(x, z), value, x, z));
      return;
    }
    const codes = this.paint?.codes ?? new Uint8Array(width * height);
    this.paint = { codes, region: unionOf(this.paint?.region ?? region, region) };
    streamed.paintCliffs(region, (rule, x, z) => {
      const sample = sampleAt(x, z);
      codes[sample] = change(sample, RULES.indexOf(rule), x, z);
      return RULES[codes[sample]];
    });
  }

  /** The terrain has been replaced. */
  #forget(): void {
    this.paint = undefined;
    this.savedRevision = this.revision;
    this.#done = [];
    this.#undone = [];
    this.#stroke = undefined;
  }
}
