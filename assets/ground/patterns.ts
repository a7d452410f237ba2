// The generated looks of ground.
import { type Random, seededRandom } from '../../engine/math/hash.js';
import { mix, smoothstep } from '../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../engine/math/types.js';
import { cellLayers } from '../materials/images/cells.js';
import { paintPavement } from '../materials/images/ground-images.js';
import { type Layer, noiseLayer } from '../materials/images/layers.js';
import { PATTERN_TEXELS, type Piece, Relief, texelAt } from './relief.js';
import type { GroundPattern } from './schema.js';

export type FlatPattern = Exclude<GroundPattern, 'rock'>;
export type PaintedPattern = FlatPattern | 'hummocks';

const noise = (seed: number, cells: number, octaves: number, gain = 0.55): Layer =>
  noiseLayer({ seed, size: PATTERN_TEXELS, cells: [cells, cells] }, octaves, gain);

/** A grey of some brightness, made warmer or cooler. */
const tone = (brightness: number, warmth = 0): Vec3 => [
  brightness * (1 + warmth),
  brightness,
  brightness * (1 - warmth),
];

interface Scatter {
  readonly count: number;
  /** Of the shortest and the longest, in texels. Long ones are rare. */
  readonly length: Vec2;
  /** Its width, as a share of its length. */
  readonly breadth: number;
  /** They gather where this is above 0. */
  readonly gathers?: Layer;
  color(random: Random, texel: number): Vec3;
}

/** Drops pieces on the ground as it was before any of them. */
function scatter(relief: Relief, seed: number, how: Scatter, draw: (piece: Piece, random: Random) => void): void {
  const random = seededRandom(seed);
  const floor = relief.heights.slice();
  for (let index = 0; index < how.count; index++) {
    const [x, y] = [random() * PATTERN_TEXELS, random() * PATTERN_TEXELS];
    const texel = texelAt(x | 0, y | 0);
    if (how.gathers && how.gathers[texel] < 1.2 * (random() - 0.5)) continue;
    const length = mix(how.length[0], how.length[1], random() ** 3);
    const width = length * how.breadth * mix(0.75, 1.25, random());
    draw(
      { x, y, turn: 2 * Math.PI * random(), length, width, level: floor[texel], color: how.color(random, texel) },
      random,
    );
  }
}

const stoneColor = (brightness: number, spread: number) => (random: Random) =>
  tone(brightness * (1 + spread * (2 * random() - 1)), 0.22 * (random() - 0.55));

function addStones(relief: Relief, seed: number, how: Omit<Scatter, 'breadth'>, roundness: number): void {
  const grain = noise(90, 64, 3, 0.8);
  scatter(relief, seed, { ...how, breadth: 0.72 }, (piece, random) =>
    relief.stone({ ...piece, level: piece.level - 0.08 * piece.width }, random, roundness, grain),
  );
}

function earth(seed: number, brightness: number): Relief {
  const [lumps, crumbs, damp] = [noise(seed, 7, 5), noise(seed + 1, 70, 3, 0.8), noise(seed + 2, 9, 4, 0.7)];
  return new Relief(
    (texel) => 4 * lumps[texel] + 0.6 * crumbs[texel],
    (texel) => tone(brightness * (1 + 0.14 * damp[texel] + 0.16 * crumbs[texel]), 0.06 * lumps[texel]),
  );
}

function addTwigs(relief: Relief, seed: number, count: number): void {
  const color = (random: Random): Vec3 => tone(mix(0.5, 1.7, random()), -0.25);
  scatter(relief, seed, { count, length: [25, 110], breadth: 0.045, color }, (piece, random) =>
    relief.strand({ ...piece, level: piece.level + 1.5 }, 1.2 * (random() - 0.5), 0),
  );
}

function grass(): Relief {
  const [tufts, dry, lie] = [noise(1, 13, 3), noise(2, 8, 4, 0.7), noise(3, 5, 2)];
  const relief = new Relief(
    (texel) => 5 * tufts[texel],
    () => [0.55, 0.36, 0.5],
  );
  const color = (random: Random, texel: number): Vec3 => {
    const brightness = mix(0.7, 1.3, random()) * (1 + 0.3 * tufts[texel]);
    const isDead = random() < 0.07 + 0.14 * dry[texel];
    return isDead
      ? [2.3 * brightness, 1.45 * brightness, 2.4 * brightness]
      : [brightness * (1 + 0.25 * dry[texel]), brightness, brightness];
  };
  scatter(relief, 4, { count: 19_000, length: [13, 34], breadth: 0.09, color }, (piece, random) => {
    const turn = 4 * lie[texelAt(piece.x | 0, piece.y | 0)] + 0.65 * piece.turn;
    relief.strand({ ...piece, turn }, 1.6 * (random() - 0.5), 2.5 * random());
  });
  return relief;
}

function needles(): Relief {
  const relief = earth(10, 0.55);
  const [moss, fuzz] = [noise(13, 6, 5, 0.65), noise(14, 128, 2, 0.8)];
  const color = (random: Random): Vec3 => tone(mix(0.6, 1.9, random() ** 2), 0.25 * random());
  scatter(relief, 15, { count: 26_000, length: [8, 16], breadth: 0.09, color }, (piece, random) =>
    relief.strand(piece, 0.3, 1.5 * random()),
  );
  moss.forEach((patch, texel) => {
    const depth = patch + 0.25 * fuzz[texel] - 0.3;
    if (depth <= 0) return;
    relief.heights[texel] += 7 * Math.sqrt(depth);
    const brightness = 1 + 0.45 * fuzz[texel] + depth;
    relief.colors.set([0.65 * brightness, 1.35 * brightness, 0.6 * brightness], 3 * texel);
  });
  addStones(relief, 16, { count: 60, length: [9, 26], color: (random) => tone(mix(0.7, 2, random()), -0.3) }, 0.7);
  addTwigs(relief, 17, 70);
  return relief;
}

function leaves(): Relief {
  const relief = earth(20, 0.35);
  const color = (random: Random): Vec3 => tone(mix(0.45, 2, random() ** 2), 0.5 * (random() - 0.45));
  scatter(
    relief,
    23,
    { count: 5200, length: [15, 28], breadth: 0.6, gathers: noise(24, 7, 3).map((drift) => drift + 0.35), color },
    (piece, random) => relief.leaf({ ...piece, level: piece.level + 2 * random() }, 3 * (random() - 0.5)),
  );
  addTwigs(relief, 25, 45);
  return relief;
}

function soil(): Relief {
  const relief = earth(30, 1);
  const gathers = noise(33, 8, 3);
  addStones(relief, 34, { count: 7000, length: [3, 9], gathers, color: stoneColor(1.05, 0.35) }, 0.6);
  addStones(relief, 35, { count: 190, length: [8, 32], gathers, color: stoneColor(1, 0.3) }, 0.25);
  return relief;
}

function gravel(): Relief {
  const relief = earth(40, 0.7);
  addStones(relief, 43, { count: 7000, length: [5, 13], color: stoneColor(0.9, 0.4) }, 0.7);
  addStones(
    relief,
    44,
    { count: 1300, length: [12, 40], gathers: noise(45, 6, 2), color: stoneColor(1.05, 0.4) },
    0.75,
  );
  return relief;
}

function scree(): Relief {
  const relief = earth(50, 0.75);
  addStones(relief, 53, { count: 8000, length: [5, 14], color: stoneColor(0.95, 0.25) }, 0);
  addStones(relief, 54, { count: 1300, length: [12, 52], gathers: noise(55, 6, 3), color: stoneColor(1.05, 0.28) }, 0);
  return relief;
}

const RIPPLES = { across: 5, down: 21 };

function sand(): Relief {
  const [drift, sway, grain] = [noise(60, 4, 3), noise(61, 7, 2, 0.4), noise(62, 128, 2, 0.9)];
  const rippleAt = (texel: number): number => {
    const along =
      (RIPPLES.across * (texel % PATTERN_TEXELS) + RIPPLES.down * Math.floor(texel / PATTERN_TEXELS)) / PATTERN_TEXELS;
    const phase = 2 * Math.PI * (along + 1.1 * sway[texel]);
    // The lee side is the steeper.
    return Math.sin(phase + 0.5 * Math.sin(phase)) * smoothstep(-0.7, 0.4, drift[texel]);
  };
  const relief = new Relief(
    (texel) => 5 * drift[texel] + 0.9 * rippleAt(texel) + 0.1 * grain[texel],
    (texel) => tone(1 + 0.04 * rippleAt(texel) + 0.07 * grain[texel] + 0.04 * sway[texel]),
  );
  addStones(
    relief,
    63,
    { count: 260, length: [3, 9], gathers: drift.map((height) => -height - 0.3), color: stoneColor(0.7, 0.3) },
    0.6,
  );
  return relief;
}

function cracks(): Relief {
  const [swell, grain] = [noise(70, 6, 5), noise(71, 64, 3, 0.8)];
  const plates = cellLayers({ seed: 72, size: PATTERN_TEXELS, cells: [11, 11] }, swell, 0.25);
  const crackAt = (texel: number): number => smoothstep(0.085 + 0.05 * swell[texel], 0.015, plates.fromBorder[texel]);
  return new Relief(
    (texel) =>
      2 * swell[texel] +
      0.15 * grain[texel] +
      1.2 * smoothstep(0.45, 0.05, plates.fromBorder[texel]) -
      4 * crackAt(texel),
    (texel) =>
      tone((1 + 0.05 * plates.tone[texel] + 0.06 * grain[texel] + 0.07 * swell[texel]) * (1 - 0.55 * crackAt(texel))),
  );
}

function slabs(): Relief {
  const { data } = paintPavement();
  const signed = (texel: number, channel: number): number => (data[4 * texel + channel] - 128) / 127;
  return new Relief(
    (texel) => 6 * signed(texel, 3),
    (texel) => tone(1 + 0.65 * signed(texel, 2)),
  );
}

function snow(): Relief {
  const drifts = noiseLayer({ seed: 80, size: PATTERN_TEXELS, cells: [4, 9] }, 5, 0.45);
  const [ridges, crust] = [
    noiseLayer({ seed: 81, size: PATTERN_TEXELS, cells: [7, 20] }, 3, 0.4),
    noise(82, 128, 2, 0.8),
  ];
  return new Relief(
    (texel) => 9 * drifts[texel] - 3.5 * Math.abs(ridges[texel]) + 0.1 * crust[texel],
    (texel) => tone(1 + 0.02 * drifts[texel] + 0.02 * crust[texel]),
  );
}

/** Uneven ground from afar. */
function hummocks(): Relief {
  const [swell, clumps, spots] = [noise(83, 9, 5, 0.6), noise(84, 34, 3, 0.7), noise(85, 12, 5, 0.8)];
  return new Relief(
    (texel) => 4.5 * swell[texel] + 1.5 * Math.abs(clumps[texel]),
    (texel) => tone(1 + 0.2 * spots[texel] + 0.4 * (Math.abs(clumps[texel]) - 0.4)),
  );
}

export const PATTERN_PAINTERS: Readonly<Record<PaintedPattern, () => Relief>> = {
  grass,
  needles,
  leaves,
  soil,
  gravel,
  scree,
  sand,
  cracks,
  slabs,
  snow,
  hummocks,
};
