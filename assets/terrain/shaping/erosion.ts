// Detail that a coarse map lacks, as a function of the point alone. Gullies are waves whose crests run downhill, as in
// phasor noise. Each octave follows the slopes that the last one left, so small gullies branch from large ones.
import { hash, hashUnit } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { clamp, mix, smoothstep } from '../../../engine/math/scalar.js';
import type { Shaping } from './shaping.js';
import type { SmoothSource } from './smooth-source.js';

/** The widest gullies are this many of the source's cells apart. */
const FIRST_WAVE_CELLS = 2.2;
/** A grid shows a wave that spans this many of its cells. */
const LEAST_WAVE_CELLS = 3.2;
/** Waves are blended from sources that are this many wavelengths apart. */
const SOURCE_WAVES = 1.25;
/** A gully's sides add this share of the slope that it runs down, which counts up to `STEEPEST`. */
const SIDE_SHARE = 0.62;
const STEEPEST = 1.6;
/** What is left of that in each finer octave: soil smooths small gullies away, and bare rock keeps them. */
const GAIN = { soil: 0.68, rock: 0.9 };
const SOIL_SLOPES = [0.45, 0.9] as const;
/** Below this size soil creeps faster than water cuts. */
const CREEP_METRES = [3, 22] as const;
/** Where blended waves cancel, their sum is stretched by no more than 1 over the root of this. */
const LEAST_SQUARED_WAVE = 0.12;
/** The thickness of the rock's beds, in metres, and the slopes over which they come to show. */
const BED_METRES = [44, 11] as const;
const BED_SLOPES = [0.25, 0.6] as const;
/** Their width and height in metres. */
const HUMMOCKS = [
  [53, 1.3],
  [19, 0.45],
  [7, 0.16],
] as const;
/** Crags stand where the relief is so many cells, but not in hollows of so many. Each octave is a share of its width tall. */
const CRAGS = { relief: [0.38, 0.75], bulge: [-0.1, 0.12], height: 0.2, gain: 0.88 } as const;
/** Of its absolute value. */
const MEAN_NOISE = 0.17;
const TURN = 2 * Math.PI;

/** The shaped ground lies within this share of the relief round a cell, and so many metres, of that cell's samples. */
export const EROSION_BOUND = { share: 2.5, metres: 25 };

/** Near to the sine of a number of turns, with the same bits in every JavaScript engine. */
function sineOf(turns: number): number {
  const part = turns - Math.floor(turns + 0.5);
  const parabola = 8 * part - 16 * part * Math.abs(part);
  return parabola * (0.78 + 0.22 * Math.abs(parabola));
}

type Surface = Pick<SmoothSource, 'freedom' | 'linear' | 'height' | 'slopeX' | 'slopeZ' | 'relief' | 'bulge'>;

export class Erosion {
  readonly #settings: NonNullable<Shaping['erosion']>;
  readonly #cellMetres: number;
  readonly #firstWave: number;
  readonly #leastWave: number;
  readonly #seed: number;
  /** The last wave's height, from -1 to 1, and how it falls across the slope. */
  #cosine = 0;
  #sine = 0;

  /** It leaves out what is too small for samples that are `spacing` metres apart. */
  constructor(settings: NonNullable<Shaping['erosion']>, cellMetres: number, spacing: number) {
    this.#settings = settings;
    this.#cellMetres = cellMetres;
    this.#firstWave = FIRST_WAVE_CELLS * cellMetres;
    this.#leastWave = LEAST_WAVE_CELLS * spacing;
    this.#seed = hash(settings.seed, 7) >>> 8;
  }

  /** `source` is at the same point. */
  heightAt(source: Surface, x: number, z: number): number {
    const { freedom } = source;
    if (freedom === 0) return source.linear;
    const { slopeX, slopeZ } = source;
    const slope = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ);
    const gullied = source.height + this.#gullies(x, z, slopeX, slopeZ, slope) + this.#crags(source, x, z);
    const height = this.#terraced(gullied, x, z, slope) + this.#hummocks(x, z);
    return freedom === 1 ? height : mix(source.linear, height, freedom);
  }

  #gullies(x: number, z: number, sourceSlopeX: number, sourceSlopeZ: number, sourceSlope: number): number {
    const patch = 3.1 * this.#firstWave;
    const most = Math.min(STEEPEST, sourceSlope);
    const gain = mix(GAIN.soil, GAIN.rock, smoothstep(SOIL_SLOPES[0], SOIL_SLOPES[1], sourceSlope));
    let strength = SIDE_SHARE * this.#settings.gullies * (0.9 + 0.6 * noise2(this.#seed, x / patch, z / patch));
    let slopeX = sourceSlopeX;
    let slopeZ = sourceSlopeZ;
    let mask = 1;
    let change = 0;
    for (let wave = this.#firstWave, octave = 0; wave >= this.#leastWave; wave /= 2, octave++) {
      const slope = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ);
      if (slope === 0) break;
      const acrossX = -slopeZ / slope;
      const acrossZ = slopeX / slope;
      this.#sumWaves(octave, x / wave, z / wave, acrossX, acrossZ);
      const crest = this.#cosine;
      const side = strength * mask * Math.min(most, slope) * smoothstep(CREEP_METRES[0], CREEP_METRES[1], wave);
      // Nearer to a triangle than a cosine is, for straight sides between sharp spurs and beds.
      change += ((side * wave) / TURN) * crest * (1 + 0.4 * crest * crest * crest * crest);
      slopeX -= side * this.#sine * acrossX;
      slopeZ -= side * this.#sine * acrossZ;
      // Smaller gullies spare the spurs and the beds, which would otherwise be broken up.
      mask = 1 - 0.6 * crest * crest;
      strength *= gain;
    }
    return change;
  }

  /** The point is in wavelengths. Each octave's lattice is turned and moved, which hides it. */
  #sumWaves(octave: number, x: number, z: number, acrossX: number, acrossZ: number): void {
    const cosine = octave & 1 ? 0.8 : 0.96;
    const sine = octave & 1 ? 0.6 : -0.28;
    const u = (cosine * x + sine * z) / SOURCE_WAVES + 0.37 * octave;
    const v = (cosine * z - sine * x) / SOURCE_WAVES + 0.61 * octave;
    const turnsU = SOURCE_WAVES * (cosine * acrossX + sine * acrossZ);
    const turnsV = SOURCE_WAVES * (cosine * acrossZ - sine * acrossX);
    const column = Math.floor(u);
    const row = Math.floor(v);
    const east = smoothstep(0, 1, u - column);
    const south = smoothstep(0, 1, v - row);
    let real = 0;
    let imaginary = 0;
    for (let corner = 0; corner < 4; corner++) {
      const cornerU = column + (corner & 1);
      const cornerV = row + (corner >> 1);
      const bits = hash(this.#seed + octave, cornerU, cornerV);
      const weight = (corner & 1 ? east : 1 - east) * (corner >> 1 ? south : 1 - south);
      const frequency = 0.75 + (bits >>> 24) / 512;
      const turns = frequency * ((u - cornerU) * turnsU + (v - cornerV) * turnsV) + (bits & 0xffff) / 0x10000;
      real += weight * sineOf(turns + 0.25);
      imaginary += weight * sineOf(turns);
    }
    const length = Math.sqrt(real * real + imaginary * imaginary + LEAST_SQUARED_WAVE);
    this.#cosine = real / length;
    this.#sine = imaginary / length;
  }

  /** Ridged noise, which breaks the crests and the walls of steep mountains into towers and notches. */
  #crags(source: Surface, x: number, z: number): number {
    const rugged = smoothstep(CRAGS.relief[0], CRAGS.relief[1], source.relief / this.#cellMetres);
    if (rugged === 0) return 0;
    const exposed = smoothstep(CRAGS.bulge[0], CRAGS.bulge[1], source.bulge / this.#cellMetres);
    let share = this.#settings.crags * rugged * exposed * CRAGS.height;
    let change = 0;
    for (let width = this.#firstWave, octave = 0; share > 0 && width >= this.#leastWave; width /= 2, octave++) {
      const turned = octave & 1 ? x : 0.6 * x + 0.8 * z;
      const noise = noise2(
        this.#seed + 24 + octave,
        turned / width + 0.43,
        (octave & 1 ? z : 0.6 * z - 0.8 * x) / width + 0.19,
      );
      change += share * width * (MEAN_NOISE - Math.abs(noise));
      share *= CRAGS.gain;
    }
    return change;
  }

  /** Within each bed, heights crowd towards its floor and its top, which leaves a wall between two ledges. */
  #terraced(height: number, x: number, z: number, slope: number): number {
    const amount = this.#settings.terraces * smoothstep(BED_SLOPES[0], BED_SLOPES[1], slope);
    if (amount === 0) return height;
    let result = height;
    for (let order = 0; order < BED_METRES.length; order++) {
      const thickness = BED_METRES[order];
      if (2 * thickness < this.#leastWave) break;
      const seed = this.#seed + 16 + order;
      const sway = noise2(seed, x / (9 * thickness), z / (9 * thickness));
      const beds = result / thickness + 0.22 * sineOf(result / (3.7 * thickness)) + 0.3 * sway;
      const bed = Math.floor(beds);
      const hardness = clamp(1.5 * hashUnit(seed, bed) - 0.1 + 0.6 * sway, 0, 1) / (order + 1);
      const within = beds - bed;
      result += amount * hardness * 0.8 * thickness * (smoothstep(0.3, 0.7, within) - within);
    }
    return result;
  }

  #hummocks(x: number, z: number): number {
    let change = 0;
    for (let octave = 0; octave < HUMMOCKS.length && HUMMOCKS[octave][0] >= this.#leastWave; octave++) {
      const width = HUMMOCKS[octave][0];
      const u = (0.6 * x + 0.8 * z) / width;
      change += HUMMOCKS[octave][1] * noise2(this.#seed + 8 + octave, u, (0.6 * z - 0.8 * x) / width);
    }
    return this.#settings.hummocks * change;
  }
}
