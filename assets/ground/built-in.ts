// The ground and the grass of the built-in biomes. They share their layers' names, so that a road or a brush suits any.
import type { Rule } from '../biomes/rule.js';
import type { GroundLayerSettings, GroundSections } from './schema.js';

const patches = (size: number, cover: number, edge: number, seed: number): Rule => ({
  patches: { size, cover, edge, seed },
});

/** Numbers the layers in the order that they are written, with room between. */
function stacked(layers: Readonly<Record<string, GroundLayerSettings>>): GroundSections['ground'] {
  return Object.fromEntries(Object.entries(layers).map(([name, layer], at) => [name, { ...layer, order: 5 * at }]));
}

const UNDER_TREES: Rule = { zone: 'forest', clearing: [null, null, 0, 1] };
const SHORE: Rule = { aboveWater: [null, null, 0.5, 1.6] };
const BED: Rule = { aboveWater: [null, null, -2.5, -0.4] };
const ASPHALT: GroundLayerSettings = {
  pattern: 'gravel',
  size: 0.5,
  color: [0.055, 0.055, 0.058],
  roughness: 0.8,
  softness: 0.1,
};

/** Snow lies lowest on shaded slopes and in gullies, and the wind strips ridges. */
const SNOW: GroundLayerSettings = {
  pattern: 'snow',
  steepest: 47,
  softness: 0.08,
  onRock: 1,
  where: {
    any: [
      { aboveSnowLine: [-160, 260, null, null] },
      { aboveSnowLine: [-380, 40, null, null], aspect: [-110, -30, 50, 130] },
      { aboveSnowLine: [-620, -80, null, null], flow: [0.4, 0.75, null, null] },
    ],
    not: { curvature: [null, null, -1, -0.25], aboveSnowLine: [null, null, 500, 1500], weight: 0.6 },
  },
};

/** Rock piles up under cliffs, and high up it runs down gullies too. */
const ALPINE_SCREE: Rule = {
  slope: [12, 24, null, null],
  any: [
    { debris: [0.1, 0.6, null, null] },
    { flow: [0.38, 0.7, null, null], aboveTreeLine: [-750, -100, null, null] },
    { aboveTreeLine: [-150, 300, null, null], ...patches(32, 0.3, 0.6, 29), weight: 0.55 },
  ],
};

export const ALPINE_GROUND: GroundSections = {
  ground: stacked({
    rock: { pattern: 'rock', color: [0.175, 0.172, 0.162], patchColor: [0.2, 0.18, 0.148] },
    scree: {
      pattern: 'scree',
      color: [0.225, 0.218, 0.2],
      patchColor: [0.17, 0.155, 0.13],
      beds: 0.3,
      steepest: 41,
      where: {},
    },
    turf: {
      pattern: 'grass',
      color: [0.075, 0.1, 0.028],
      patchColor: [0.135, 0.118, 0.042],
      steepest: 48,
      onRock: 0.55,
      where: {
        any: [
          { aboveTreeLine: [null, null, 150, 620] },
          { aboveTreeLine: [null, null, 350, 800], aspect: [80, 150, 220, 290], ...patches(90, 0.6, 0.7, 21) },
        ],
        not: ALPINE_SCREE,
      },
    },
    grass: {
      pattern: 'grass',
      color: [0.062, 0.118, 0.022],
      patchColor: [0.125, 0.15, 0.032],
      steepest: 40,
      softness: 0.9,
      where: {
        any: [
          { aboveTreeLine: [null, null, -350, 60] },
          { aboveTreeLine: [null, null, 0, 350], slope: [null, null, 12, 24] },
        ],
        not: ALPINE_SCREE,
      },
    },
    dirt: {
      pattern: 'soil',
      color: [0.13, 0.095, 0.06],
      patchColor: [0.17, 0.14, 0.1],
      where: {
        aboveTreeLine: [null, null, 100, 400],
        slope: [6, 30, null, null],
        ...patches(14, 0.08, 0.16, 22),
        weight: 0.62,
      },
    },
    'forest floor': {
      pattern: 'needles',
      color: [0.068, 0.05, 0.026],
      patchColor: [0.042, 0.06, 0.018],
      steepest: 50,
      softness: 0.45,
      onRock: 0.5,
      where: UNDER_TREES,
    },
    gravel: {
      pattern: 'gravel',
      color: [0.26, 0.25, 0.225],
      where: { any: [SHORE, { flow: [0.9, 1, null, null], slope: [2, 8, null, null], weight: 0.6 }] },
    },
    mud: { pattern: 'soil', color: [0.06, 0.048, 0.032], roughness: 0.55, softness: 0.8, where: BED },
    riverbed: { pattern: 'gravel', size: 4.5, color: [0.15, 0.145, 0.125], patchColor: [0.11, 0.105, 0.075] },
    snow: SNOW,
    sand: { pattern: 'sand', color: [0.33, 0.3, 0.24] },
    road: { pattern: 'soil', size: 1.6, color: [0.22, 0.19, 0.145], patchColor: [0.17, 0.14, 0.1] },
    asphalt: ASPHALT,
  }),
  grass: {
    meadow: { on: ['grass'], height: [0.2, 0.55], cover: 1 },
    sedge: { on: ['turf'], height: [0.08, 0.26], cover: 0.9 },
    'wood grass': {
      on: ['forest floor'],
      height: [0.12, 0.36],
      cover: 0.5,
      color: [0.06, 0.11, 0.022],
      where: patches(9, 0.5, 0.6, 23),
    },
    'seed heads': {
      form: 'spike',
      on: ['grass', 'turf'],
      height: [0.4, 0.75],
      cover: 0.1,
      color: [0.3, 0.24, 0.11],
      where: patches(17, 0.5, 0.6, 24),
    },
    buttercup: {
      form: 'daisy',
      on: ['grass'],
      height: [0.25, 0.5],
      cover: 0.14,
      color: [0.8, 0.55, 0.02],
      where: patches(13, 0.35, 0.5, 25),
    },
    daisy: {
      form: 'daisy',
      on: ['grass', 'turf'],
      height: [0.2, 0.45],
      cover: 0.08,
      color: [0.8, 0.8, 0.75],
      where: patches(9, 0.3, 0.5, 26),
    },
    gentian: {
      form: 'daisy',
      on: ['turf'],
      height: [0.08, 0.2],
      cover: 0.08,
      color: [0.04, 0.07, 0.55],
      where: patches(6, 0.2, 0.3, 27),
    },
    willowherb: {
      form: 'spike',
      on: ['grass'],
      height: [0.45, 0.85],
      cover: 0.2,
      color: [0.24, 0.07, 0.25],
      where: patches(11, 0.08, 0.12, 28),
    },
  },
};

const TEMPERATE_SCREE: Rule = { slope: [16, 28, null, null], debris: [0.2, 0.75, null, null] };

export const TEMPERATE_GROUND: GroundSections = {
  ground: stacked({
    rock: { pattern: 'rock', color: [0.3, 0.28, 0.235], patchColor: [0.3, 0.235, 0.16] },
    scree: {
      pattern: 'scree',
      color: [0.31, 0.285, 0.235],
      patchColor: [0.23, 0.195, 0.14],
      beds: 0.3,
      steepest: 42,
      where: {},
    },
    turf: {
      pattern: 'grass',
      color: [0.13, 0.15, 0.034],
      patchColor: [0.205, 0.185, 0.058],
      steepest: 49,
      onRock: 0.55,
      where: {
        aboveTreeLine: [null, null, 200, 700],
        not: TEMPERATE_SCREE,
      },
    },
    grass: {
      pattern: 'grass',
      color: [0.075, 0.145, 0.02],
      patchColor: [0.14, 0.18, 0.03],
      steepest: 38,
      softness: 1,
      // Ridges and sunny slopes dry out first.
      where: {
        aboveTreeLine: [null, null, -500, 0],
        not: {
          any: [
            { curvature: [null, null, -0.7, -0.05] },
            { aspect: [110, 170, 220, 280], slope: [8, 24, null, null] },
            patches(240, 0.25, 0.5, 21),
            TEMPERATE_SCREE,
          ],
        },
      },
    },
    dirt: {
      pattern: 'soil',
      color: [0.15, 0.095, 0.05],
      patchColor: [0.2, 0.145, 0.085],
      where: { slope: [4, 28, null, null], ...patches(16, 0.08, 0.16, 22), weight: 0.62 },
    },
    'forest floor': {
      pattern: 'leaves',
      color: [0.125, 0.078, 0.03],
      patchColor: [0.07, 0.08, 0.022],
      steepest: 50,
      softness: 0.45,
      onRock: 0.5,
      where: UNDER_TREES,
    },
    sand: { pattern: 'sand', color: [0.38, 0.305, 0.19], steepest: 25, where: { aboveWater: [null, null, 1, 2.6] } },
    gravel: {
      pattern: 'gravel',
      color: [0.27, 0.245, 0.2],
      where: { ...SHORE, any: [{ slope: [6, 14, null, null] }, patches(70, 0.3, 0.4, 23)] },
    },
    mud: {
      pattern: 'soil',
      color: [0.07, 0.052, 0.032],
      roughness: 0.55,
      softness: 0.8,
      where: { aboveWater: [null, null, -8, -2] },
    },
    riverbed: { pattern: 'gravel', size: 4.5, color: [0.15, 0.13, 0.095], patchColor: [0.1, 0.095, 0.055] },
    snow: SNOW,
    road: { pattern: 'soil', size: 1.6, color: [0.25, 0.19, 0.12], patchColor: [0.19, 0.135, 0.08] },
    asphalt: ASPHALT,
  }),
  grass: {
    meadow: { on: ['grass'], height: [0.22, 0.65], cover: 1 },
    hay: { on: ['turf'], height: [0.2, 0.6], cover: 0.9 },
    'wood grass': {
      on: ['forest floor'],
      height: [0.15, 0.4],
      cover: 0.45,
      color: [0.065, 0.125, 0.022],
      where: patches(9, 0.42, 0.6, 24),
    },
    'seed heads': {
      form: 'spike',
      on: ['grass', 'turf'],
      height: [0.55, 0.95],
      cover: 0.14,
      color: [0.38, 0.3, 0.13],
      where: patches(19, 0.55, 0.6, 25),
    },
    poppy: {
      form: 'daisy',
      on: ['grass', 'turf'],
      height: [0.4, 0.7],
      cover: 0.12,
      color: [0.65, 0.03, 0.015],
      where: patches(21, 0.2, 0.35, 26),
    },
    daisy: {
      form: 'daisy',
      on: ['grass'],
      height: [0.3, 0.6],
      cover: 0.1,
      color: [0.8, 0.8, 0.75],
      where: patches(12, 0.35, 0.5, 27),
    },
    buttercup: {
      form: 'daisy',
      on: ['grass'],
      height: [0.3, 0.55],
      cover: 0.1,
      color: [0.8, 0.55, 0.02],
      where: patches(15, 0.25, 0.4, 28),
    },
    bluebell: {
      form: 'spike',
      on: ['forest floor'],
      height: [0.2, 0.4],
      cover: 0.3,
      color: [0.13, 0.11, 0.5],
      where: patches(14, 0.1, 0.15, 29),
    },
  },
};

export const DESERT_GROUND: GroundSections = {
  ground: stacked({
    rock: { pattern: 'rock' },
    scree: {
      pattern: 'scree',
      color: [0.24, 0.115, 0.06],
      patchColor: [0.2, 0.13, 0.08],
      beds: 0.85,
      steepest: 39,
      onRock: 0.45,
      where: {},
    },
    dirt: {
      pattern: 'soil',
      color: [0.27, 0.125, 0.055],
      patchColor: [0.29, 0.18, 0.09],
      beds: 0.45,
      softness: 0.6,
      where: { slope: [null, null, 12, 32], debris: [null, null, 0.05, 0.5] },
    },
    gravel: {
      pattern: 'gravel',
      color: [0.15, 0.095, 0.06],
      patchColor: [0.22, 0.145, 0.085],
      beds: 0.3,
      softness: 0.6,
      where: { any: [SHORE, { slope: [null, null, 6, 16], ...patches(75, 0.28, 0.5, 21) }] },
    },
    grass: {
      pattern: 'grass',
      color: [0.21, 0.165, 0.065],
      patchColor: [0.125, 0.125, 0.045],
      steepest: 30,
      softness: 0.5,
      where: {
        any: [
          { aboveWater: [1.2, 2, 3.5, 7], ...patches(30, 0.5, 0.6, 22), weight: 0.7 },
          { height: [1300, 2100, null, null], ...patches(160, 0.55, 0.8, 23), weight: 0.62 },
        ],
      },
    },
    'forest floor': {
      pattern: 'needles',
      color: [0.14, 0.09, 0.045],
      patchColor: [0.13, 0.115, 0.055],
      softness: 0.7,
      where: { ...UNDER_TREES, weight: 0.55 },
    },
    sand: {
      pattern: 'sand',
      color: [0.38, 0.2, 0.088],
      patchColor: [0.4, 0.255, 0.13],
      steepest: 24,
      softness: 0.5,
      onRock: 0.4,
      where: {
        any: [{ flow: [0.55, 0.85, null, null] }, { height: [null, null, 1300, 1900], ...patches(130, 0.25, 0.4, 24) }],
        not: SHORE,
      },
    },
    mud: {
      pattern: 'cracks',
      color: [0.33, 0.225, 0.135],
      where: { slope: [null, null, 0.8, 2.5], curvature: [-0.02, 0.04, null, null], ...patches(110, 0.3, 0.3, 25) },
    },
    // Floods strip the soil from level ground near open water.
    slickrock: {
      pattern: 'slabs',
      color: [0.28, 0.17, 0.11],
      softness: 0.1,
      steepest: 16,
      where: {
        any: [
          { aboveWater: [null, null, 1.4, 3], ...patches(45, 0.75, 0.5, 26) },
          { curvature: [null, null, -0.8, -0.3] },
        ],
      },
    },
    riverbed: { pattern: 'gravel', size: 4.5, color: [0.23, 0.16, 0.1], patchColor: [0.17, 0.125, 0.085] },
    snow: SNOW,
    road: { pattern: 'soil', size: 1.6, color: [0.4, 0.265, 0.15], patchColor: [0.35, 0.215, 0.115] },
    asphalt: ASPHALT,
  }),
  grass: {
    grama: { on: ['grass'], height: [0.15, 0.45], cover: 0.6 },
    bunchgrass: {
      on: ['dirt', 'sand', 'forest floor'],
      height: [0.18, 0.5],
      cover: 0.08,
      color: [0.4, 0.31, 0.13],
      where: patches(12, 0.45, 0.6, 27),
    },
    'seed heads': { form: 'spike', on: ['grass'], height: [0.4, 0.7], cover: 0.1, color: [0.48, 0.38, 0.2] },
    marigold: {
      form: 'daisy',
      on: ['dirt', 'gravel'],
      height: [0.15, 0.3],
      cover: 0.03,
      color: [0.8, 0.5, 0.02],
      where: patches(10, 0.1, 0.15, 28),
    },
  },
};
