// Evaluates a biome's rules. A weight depends only on the point, so it is the same in any chunk and on any thread.

import { hash } from '../../engine/math/hash.js';
import { noise2 } from '../../engine/math/noise.js';
import { clamp, smoothstep } from '../../engine/math/scalar.js';
import { atan2Degrees } from '../../engine/math/trig.js';
import type { Region, Vec2 } from '../../engine/math/types.js';
import { extentOf, type HeightField, heightAt } from '../terrain/height-field.js';
import { holds, intersectionOf, overlaps } from '../terrain/regions.js';
import { KNOWN_METRES } from '../terrain/shaping/feature-map.js';
import { type ShapedGround, shapedGroundOf } from '../terrain/shaping/shaped-ground.js';
import { POINT } from '../terrain/shaping/shaping.js';
import type { LevelWater } from '../terrain/waters.js';
import { imageWeight } from './images.js';
import { Landform, landformReach } from './landform.js';
import type { LoadedBiome } from './load.js';
import { type ClearedArea, type MarkedArea, outlineWeight } from './outlines.js';
import { type PaintTiles, paintWeight } from './paint.js';
import type { Band, Measures, PatchRule, Rule } from './rule.js';

/** A biome, and all that a game has done to it. It is plain data, for a chunk layer's settings. */
export interface BiomeInputs extends LoadedBiome {
  /** By name. Paint named `bare` keeps plants away. */
  readonly paint?: Readonly<Record<string, PaintTiles>>;
  readonly clearings?: readonly ClearedArea[];
  readonly marks?: readonly MarkedArea[];
  readonly waters?: readonly Required<LevelWater>[];
  /** For land beyond the map: where its field begins in the world, and the map, over which images are stretched. */
  readonly beyond?: { readonly origin: Vec2; readonly extent: Region };
}

/** A compiled rule. It gives the weight at its habitat's current point, from 0 to 1. */
export type Weigh = () => number;

/** A slope is measured over at least this many metres each way, so that the steps of an 8-bit map are not walls. */
const SLOPE_METRES = 4;
/** Ground flatter than this faces no way, and takes half of any rule on its aspect. */
const FACING_DEGREES = 10;
const DEFAULT_EDGE = 0.15;
/** Stretches the noise of patches so that its values are about evenly spread. */
const NOISE_SPREAD = 0.3;
/** Plants keep this far above water. */
const SHORE_METRES = 0.25;
/** Further than this above or below water, the source's height serves for the shaped ground's. */
const SHAPED_SHORE_METRES = 40;
const RIVERSIDE_METRES = 6;
/** A river's bed gives way to the land over this many metres from the water. */
const BED_METRES = 3;
const BARS = { metres: 23, steepest: 5 };

/** The metres beyond a region in which heights matter to its `Habitat`. It is a chunk layer's `reach`. */
export function habitatReach(grid: Pick<HeightField, 'cellSize'>, detail = 0): number {
  return landformReach(grid, detail);
}

function bandWeight(band: Band): (value: number) => number {
  const ends = band.length === 2 ? [band[0], band[0], band[1], band[1]] : band;
  const [start, low] = [ends[0] ?? ends[1] ?? -Infinity, ends[1] ?? ends[0] ?? -Infinity];
  const [high, end] = [ends[2] ?? ends[3] ?? Infinity, ends[3] ?? ends[2] ?? Infinity];
  return (value) => {
    if (value < low) return value <= start ? 0 : smoothstep(start, low, value);
    if (value > high) return value >= end ? 0 : smoothstep(end, high, value);
    return 1;
  };
}

/** The ground of one region as a biome's rules see it. Compile rules once, then move from point to point and weigh. */
export class Habitat implements Measures<number> {
  x = 0;
  z = 0;
  readonly #field: HeightField;
  readonly #inputs: BiomeInputs;
  readonly #extent: Region;
  readonly #region: Region;
  readonly #detail: number;
  readonly #span: number;
  readonly #zones = new Map<string, Weigh>();
  readonly #cleared: (x: number, z: number) => number;
  readonly #bare: (x: number, z: number) => number;
  #treeless: ((x: number, z: number) => number) | undefined;
  #landform: Landform | undefined;
  /** Counts the points, so that what is remembered of the last one is not used. */
  #visit = 0;
  #gradientX = 0;
  #gradientZ = 0;
  #slope = Number.NaN;
  /** Of the source, which rules on height and slope read. */
  #sourceHeight = Number.NaN;
  readonly #shaped: ShapedGround | undefined;

  /** `field` must hold `habitatReach` beyond the region. A far chunk saves time by leaving out what is under `detail` metres. */
  constructor(field: HeightField, inputs: BiomeInputs, region: Region, detail = 0) {
    this.#field = field;
    this.#shaped = shapedGroundOf(field);
    this.#inputs = inputs;
    this.#extent = extentOf(field);
    this.#region = intersectionOf(region, this.#extent);
    this.#detail = detail;
    this.#span = Math.max(SLOPE_METRES, Math.max(...field.cellSize) / 2);
    this.#cleared = outlineWeight(inputs.clearings?.filter(({ treesOnly }) => !treesOnly) ?? [], this.#region);
    this.#bare = paintWeight(inputs.paint?.bare);
  }

  /** Goes to a point of the region. Returns whether there is ground there. */
  moveTo(x: number, z: number): boolean {
    this.x = x;
    this.z = z;
    this.#sourceHeight = heightAt(this.#field, x, z);
    this.#slope = Number.NaN;
    this.#visit++;
    return !Number.isNaN(this.#sourceHeight);
  }

  /** As `Ground.heightAt` gives it. */
  get height(): number {
    return this.#shaped ? this.#shaped.heightAt(this.x, this.z) : this.#sourceHeight;
  }

  get aboveTreeLine(): number {
    return this.#sourceHeight - this.#inputs.settings.treeLine;
  }

  get aboveSnowLine(): number {
    return this.#sourceHeight - this.#inputs.settings.snowLine;
  }

  get aboveWater(): number {
    const river = this.#shaped?.features.nearest(this.x, this.z, 'river');
    if (!river) return this.#aboveStillWater;
    // A river counts for less with the distance, and for nothing where it is no longer known.
    const away = Math.min(1, (Math.max(0, river.beyond) * this.#bankSteepness) / KNOWN_METRES);
    const level = river.read(POINT.y) - (RIVERSIDE_METRES * away * away) / (1 - away);
    return Math.min(this.#aboveStillWater, this.height - level);
  }

  get #aboveStillWater(): number {
    let level = this.#shaped?.lakeLevelAt(this.x, this.z) ?? -Infinity;
    for (const water of this.#inputs.waters ?? [])
      if (holds(water.region, this.x, this.z)) level = Math.max(level, water.level);
    const rough = this.#sourceHeight - level;
    return Math.abs(rough) < SHAPED_SHORE_METRES ? this.height - level : rough;
  }

  get slope(): number {
    if (Number.isNaN(this.#slope)) {
      const east = this.#gradientAlong(this.#span, 0);
      const south = this.#gradientAlong(0, this.#span);
      this.#gradientX = east;
      this.#gradientZ = south;
      this.#slope = atan2Degrees(Math.sqrt(east * east + south * south), 1);
    }
    return this.#slope;
  }

  get aspect(): number {
    return this.slope === 0 ? 0 : atan2Degrees(-this.#gradientX, this.#gradientZ);
  }

  get curvature(): number {
    return this.#land.curvatureAt(this.x, this.z);
  }

  get flow(): number {
    return this.#land.flowAt(this.x, this.z);
  }

  get debris(): number {
    return this.#land.debrisAt(this.x, this.z);
  }

  get clearing(): number {
    const { x, z } = this;
    this.#treeless ??= outlineWeight(this.#inputs.clearings ?? [], this.#region);
    return Math.max(this.#treeless(x, z), this.#bare(x, z), this.#shaped?.clearedAt(x, z) ?? 0);
  }

  /** From 0 to 1, where nothing may grow: in a `Clearing`, on paint named `bare`, in water, or on a road or a plot. */
  get cleared(): number {
    const { x, z } = this;
    if (this.#aboveStillWater < SHORE_METRES) return 1;
    return Math.max(this.#cleared(x, z), this.#bare(x, z), this.#shaped?.clearedAt(x, z) ?? 0);
  }

  /** The ground layers of the river beds that may lie in the region. */
  get bedLayers(): string[] {
    const rivers = this.#shaped?.shaping.features.filter(
      ({ kind, region }) => kind === 'river' && overlaps(region, this.#region),
    );
    return [...new Set(rivers?.flatMap(({ layer }) => layer ?? []))];
  }

  /** From 0 to 1, in the bed of a river that has this ground layer. */
  bedWeight(layer: string): number {
    const river = this.#shaped?.features.nearest(this.x, this.z, 'river');
    return river?.feature.layer === layer ? 1 - smoothstep(0, BED_METRES / this.#bankSteepness, river.beyond) : 0;
  }

  compile(rule: Rule = {}): Weigh {
    const factors = this.#factorsOf(rule);
    const { weight = 1 } = rule;
    if (factors.length === 1 && weight === 1) return factors[0];
    return () => {
      let product = weight;
      for (let at = 0; at < factors.length && product > 0; at++) product *= factors[at]();
      return product;
    };
  }

  /** From 1, on a river's bars, to where the grass comes down to the water. */
  get #bankSteepness(): number {
    return 1 + BARS.steepest * smoothstep(-0.35, 0.1, noise2(4, this.x / BARS.metres, this.z / BARS.metres));
  }

  get #land(): Landform {
    this.#landform ??= new Landform(this.#field, this.#region, this.#detail);
    return this.#landform;
  }

  /** Beside a void or the map's edge, one side stands for both. */
  #gradientAlong(east: number, south: number): number {
    const ahead = heightAt(this.#field, this.x + east, this.z + south) - this.#sourceHeight;
    const behind = this.#sourceHeight - heightAt(this.#field, this.x - east, this.z - south);
    return ((ahead + behind) / 2 || ahead || behind || 0) / this.#span;
  }

  /** The cheapest come first, since a factor of 0 spares the rest. */
  #factorsOf(rule: Rule): Weigh[] {
    const banded = (band: Band | undefined, measure: () => number): Weigh | undefined => {
      const weigh = band && bandWeight(band);
      return weigh && (() => weigh(measure()));
    };
    const any = rule.any?.map((one) => this.compile(one));
    const not = rule.not && this.compile(rule.not);
    const paint = rule.paint === undefined ? undefined : paintWeight(this.#inputs.paint?.[rule.paint]);
    const factors = [
      paint && (() => paint(this.x, this.z)),
      banded(rule.height, () => this.#sourceHeight),
      banded(rule.aboveTreeLine, () => this.aboveTreeLine),
      banded(rule.aboveSnowLine, () => this.aboveSnowLine),
      banded(rule.aboveWater, () => this.aboveWater),
      rule.zone === undefined ? undefined : this.#zone(rule.zone),
      banded(rule.slope, () => this.slope),
      rule.aspect && this.#facing(rule.aspect),
      banded(rule.curvature, () => this.curvature),
      banded(rule.flow, () => this.flow),
      banded(rule.debris, () => this.debris),
      banded(rule.clearing, () => this.clearing),
      this.#image(rule),
      rule.patches && this.#patches(rule.patches),
      ...(rule.all ?? []).map((one) => this.compile(one)),
      any && (() => largestOf(any)),
      not && (() => 1 - not()),
    ];
    return factors.filter((factor) => factor !== undefined);
  }

  /** Many rules share a zone, which is weighed once at each point. */
  #zone(name: string): Weigh {
    const known = this.#zones.get(name);
    if (known) return known;
    const weigh = this.compile(this.#inputs.settings.zones[name]);
    let [visit, weight] = [-1, 0];
    const remembering = (): number => {
      if (visit !== this.#visit) weight = weigh();
      visit = this.#visit;
      return weight;
    };
    this.#zones.set(name, remembering);
    return remembering;
  }

  #facing(band: Band): Weigh {
    const weigh = bandWeight(band);
    return () => {
      const { aspect } = this;
      const facing = Math.max(weigh(aspect - 360), weigh(aspect), weigh(aspect + 360));
      return 0.5 + (facing - 0.5) * smoothstep(0, FACING_DEGREES, this.slope);
    };
  }

  #image({ image }: Rule): Weigh | undefined {
    const weigh = image && imageWeight(this.#inputs.images[image.name], image);
    const { origin: [left, top] = [0, 0], extent = this.#extent } = this.#inputs.beyond ?? {};
    return weigh && (() => weigh(mirrored((this.x + left) / extent.maxX), mirrored((this.z + top) / extent.maxZ)));
  }

  #patches({ size, cover, edge = DEFAULT_EDGE, seed = 0 }: PatchRule): Weigh {
    const first = hash(this.#inputs.settings.seed, seed, Math.round(size)) >>> 8;
    const softness = Math.max(Math.min(edge, 2 * cover, 2 - 2 * cover), 1e-6);
    const [left, top] = this.#inputs.beyond?.origin ?? [0, 0];
    return () => {
      // Each octave is turned, which hides the lattice.
      const u = (0.8 * (this.x + left) + 0.6 * (this.z + top)) / size;
      const v = (0.8 * (this.z + top) - 0.6 * (this.x + left)) / size;
      const broad = noise2(first, u, v) + 0.5 * noise2(first + 1, 2 * u + 1.1 * v, 2 * v - 1.1 * u);
      const noise = (broad + 0.25 * noise2(first + 2, 5.3 * v + 0.5, 5.3 * u + 0.5)) / NOISE_SPREAD;
      const rank = 0.5 + (0.5 * noise) / Math.sqrt(0.55 + noise * noise);
      return clamp(0.5 + (cover - rank) / softness, 0, 1);
    };
  }
}

/** Folds any number into 0 to 1, and leaves those as they are. */
const mirrored = (share: number): number => Math.abs(share - 2 * Math.round(share / 2));

function largestOf(weighs: readonly Weigh[]): number {
  let largest = 0;
  for (let at = 0; at < weighs.length && largest < 1; at++) largest = Math.max(largest, weighs[at]());
  return largest;
}
