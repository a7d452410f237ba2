// Invents the country round a map. It has the map's share of low and high ground and its mean slope, and is bent to meet
// the rim: first its broad shape, and then again once gullies have been cut down that shape's slopes.
import { hash } from '../../engine/math/hash.js';
import { noise2 } from '../../engine/math/noise.js';
import { clamp, mix, smoothstep } from '../../engine/math/scalar.js';
import { Erosion } from '../terrain/shaping/erosion.js';
import { Membrane, NODE } from './membrane.js';
import { RIM, type Survey } from './survey.js';

export interface DistantLandOptions {
  readonly seed: number;
  readonly relief: number;
  /** As in a biome's `erosion`. */
  readonly terraces: number;
}

/** All in shares of the distance between two valleys. */
const GULLY_CELL = 0.11;
const BROAD_FADE = 0.4;
const FINE_FADE = 0.12;
const SLOPE_REACH = 0.05;
const SLOPE_STEP = 0.03;
/** The distance between two valleys, in metres, lies within these. */
const VALLEY_METRES = [200, 30_000] as const;
/** The country's broad shape is sampled at this many points along a side, to learn its heights and slopes. */
const TRIAL_SIDE = 48;
/** The share of the map's slope that is left to the broad shape. The gullies add the rest. */
const BROAD_SLOPE = 0.8;
const GULLIES = 1.35;
/** The widest is a share of the distance between valleys, and each is as high as a share of its width. */
const CRAG = { width: 0.09, height: 0.3, slopes: [0.45, 0.95], steepest: 1.3 } as const;
const RANKS = 32;
/** Ground beside water that does not go on is lifted this far above it. */
const SHORE_METRES = 3;

/** Linear between evenly spaced values, for a share from 0 to 1. */
function between(values: ArrayLike<number>, share: number): number {
  const place = clamp(share, 0, 1) * (values.length - 1);
  const at = Math.min(Math.floor(place), values.length - 2);
  return mix(values[at], values[at + 1], place - at);
}

export class DistantLand {
  readonly #survey: Survey;
  readonly #options: DistantLandOptions;
  readonly #seed: number;
  /** The heights that go with evenly spaced values of `#shape`. */
  readonly #heights: Float64Array;
  readonly #valleyMetres: number;
  readonly #broad: Membrane;
  readonly #fine: Membrane;
  /** 1 beyond a rim that is under water, and 0 beyond one that is dry. */
  readonly #wet: Membrane | undefined;
  readonly #wetHeight: number;
  readonly #site = { freedom: 1, linear: 0, height: 0, slopeX: 0, slopeZ: 0, relief: 0, bulge: 0 };

  constructor(survey: Survey, options: DistantLandOptions) {
    this.#survey = survey;
    this.#options = options;
    this.#seed = hash(options.seed, 23) >>> 8;
    this.#heights = this.#matchHeights();
    this.#valleyMetres = this.#matchSlope();
    const { rim, water } = survey;
    const beds = rim.filter((height, at) => at % RIM.stride === RIM.height && height < (water?.level ?? -Infinity));
    const bed = beds.reduce((sum, height) => sum + height, 0) / beds.length;
    this.#wetHeight = water?.isSea ? bed : (water?.level ?? 0) + SHORE_METRES;
    this.#wet = beds.length > 0 ? this.#wetMembrane() : undefined;
    this.#broad = this.#membraneFor((x, z) => this.#unbent(x, z), BROAD_FADE, 0);
    const cell = Math.max(...survey.cellSize);
    const erosion = this.#erosionFor(cell);
    this.#fine = this.#membraneFor((x, z) => this.#eroded(erosion, x, z) + this.#crags(x, z, cell), FINE_FADE, 1);
  }

  /** The heights for samples that are `spacing` metres apart. */
  sampler(spacing: number): (x: number, z: number) => number {
    const erosion = this.#erosionFor(spacing);
    return (x, z) => this.#eroded(erosion, x, z) + this.#crags(x, z, spacing) + this.#fine.valueAt(x, z);
  }

  #erosionFor(spacing: number): Erosion {
    const settings = { seed: this.#seed, gullies: GULLIES, crags: 0, terraces: this.#options.terraces, hummocks: 1 };
    const hummocks = this.#survey.slope > 0 && !this.#wet ? 1 : 0;
    return new Erosion({ ...settings, hummocks }, GULLY_CELL * this.#valleyMetres, spacing);
  }

  /** From 0 on a main valley's floor to about 1 on a crest. The point is in distances between valleys. */
  #shape(x: number, z: number): number {
    const seed = this.#seed;
    const u = 0.8 * x + 0.6 * z + 0.22 * noise2(seed, 1.7 * x, 1.7 * z);
    const v = 0.8 * z - 0.6 * x + 0.22 * noise2(seed + 1, 1.7 * x + 0.5, 1.7 * z + 0.5);
    // Crests and valleys each follow the lines on which a noise is 0, so they run on unbroken.
    const fromLine = (noise: number, rounding: number): number => Math.sqrt(noise * noise + rounding * rounding);
    const valley = fromLine(noise2(seed + 2, 0.55 * u, 0.55 * v), 0.09);
    const crest = fromLine(noise2(seed + 3, 0.9 * v + 0.4, 0.9 * u + 0.2), 0.01);
    const spur = fromLine(noise2(seed + 4, 2.1 * u + 0.3, 2.1 * v + 0.7), 0.015);
    const range = 1 + 0.9 * noise2(seed + 5, 0.23 * x, 0.23 * z);
    // A point is as high as it is nearer to a crest than to a valley.
    return clamp((0.62 * range * (valley - 0.07) * (1.15 - spur)) / (valley + crest + 0.12), 0, 1);
  }

  #trial(visit: (x: number, z: number) => number): Float64Array {
    return new Float64Array(TRIAL_SIDE ** 2).map((_, at) =>
      visit(0.37 * (at % TRIAL_SIDE), 0.37 * Math.floor(at / TRIAL_SIDE)),
    );
  }

  /** As much of it lies below each height as of the map. */
  #matchHeights(): Float64Array {
    const { quantiles } = this.#survey;
    const shapes = this.#trial((x, z) => this.#shape(x, z));
    const rankOf = (shape: number): number => shapes.filter((other) => other < shape).length / shapes.length;
    const low = between(quantiles, 0.05);
    const heightAt = (at: number): number => between(quantiles, mix(0.04, 1, rankOf(at / RANKS)));
    return new Float64Array(RANKS + 1).map((_, at) => low + this.#options.relief * (heightAt(at) - low));
  }

  #matchSlope(): number {
    const heightAt = (x: number, z: number): number => between(this.#heights, this.#shape(x, z));
    const rises = this.#trial((x, z) => {
      const [east, south] = [heightAt(x + 0.02, z), heightAt(x, z + 0.02)].map((beside) => beside - heightAt(x, z));
      return Math.sqrt(east * east + south * south) / 0.02;
    });
    const rise = rises.reduce((sum, part) => sum + part) / rises.length;
    const { quantiles, slope } = this.#survey;
    const wanted = this.#options.relief > 0 ? rise / this.#options.relief : 3 * (between(quantiles, 1) - quantiles[0]);
    return clamp(wanted / (BROAD_SLOPE * slope) || 0, ...VALLEY_METRES);
  }

  #unbent(x: number, z: number): number {
    const metres = this.#valleyMetres;
    const height = between(this.#heights, this.#shape(x / metres, z / metres));
    if (!this.#wet) return height;
    const coast = 0.25 * noise2(this.#seed + 6, x / metres, z / metres);
    return mix(height, this.#wetHeight, smoothstep(0.1, 0.7, this.#wet.valueAt(x, z) * (1 + coast)));
  }

  #eroded(erosion: Erosion, x: number, z: number): number {
    const step = SLOPE_STEP * this.#valleyMetres;
    const site = this.#site;
    // The slope is taken across a wide triangle, or gullies would break off where it turns over a crest.
    const bentAt = (east: number, south: number): number =>
      this.#unbent(x + east, z + south) + this.#broad.valueAt(x + east, z + south);
    const [north, southWest, southEast] = [bentAt(0, -step), bentAt(-step, step / 2), bentAt(step, step / 2)];
    site.height = bentAt(0, 0);
    site.slopeX = (southEast - southWest) / (2 * step);
    site.slopeZ = ((southEast + southWest) / 2 - north) / (1.5 * step);
    return erosion.heightAt(site, x, z);
  }

  /** A wall has no cliff pieces here, so it is broken up by ridged noise. Call it after `#eroded`, for the same point. */
  #crags(x: number, z: number, spacing: number): number {
    const { slopeX, slopeZ } = this.#site;
    const slope = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ);
    const steepness = Math.min(slope, CRAG.steepest) * smoothstep(CRAG.slopes[0], CRAG.slopes[1], slope);
    let change = 0;
    let [u, v] = [x, z];
    for (let width = CRAG.width * this.#valleyMetres, octave = 0; steepness > 0 && width > 2 * spacing; width /= 2) {
      [u, v] = [0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u];
      change += width * (0.22 - Math.abs(noise2(this.#seed + 24 + octave++, u / width, v / width)));
    }
    return CRAG.height * steepness * change;
  }

  /** What must be added to some heights for them to meet the rim, and with a `slopeShare` of 1, its slopes too. */
  #membraneFor(heightAt: (x: number, z: number) => number, fade: number, slopeShare: number): Membrane {
    const { rim, rimSpacing: spacing, cellSize } = this.#survey;
    const points = Float64Array.from(rim);
    const [stepX, stepZ] = cellSize;
    for (let at = 0; at < points.length; at += NODE.stride) {
      const [x, z] = [rim[at + RIM.x], rim[at + RIM.z]];
      const height = heightAt(x, z);
      points[at + NODE.value] -= height;
      points[at + NODE.slopeX] = slopeShare && rim[at + RIM.slopeX] - (heightAt(x + stepX, z) - height) / stepX;
      points[at + NODE.slopeZ] = slopeShare && rim[at + RIM.slopeZ] - (heightAt(x, z + stepZ) - height) / stepZ;
    }
    const metres = this.#valleyMetres;
    return new Membrane(points, { spacing, fadeMetres: fade * metres, slopeMetres: SLOPE_REACH * metres });
  }

  #wetMembrane(): Membrane {
    const { rim, rimSpacing: spacing, water } = this.#survey;
    const points = Float64Array.from(rim, (part, at) => {
      const place = at % RIM.stride;
      return place === RIM.height ? Number(part < (water?.level ?? 0)) : place < RIM.height ? part : 0;
    });
    const fadeMetres = water?.isSea ? Infinity : BROAD_FADE * this.#valleyMetres;
    return new Membrane(points, { spacing, fadeMetres, slopeMetres: 1 });
  }
}
