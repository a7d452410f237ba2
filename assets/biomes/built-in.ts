import { ALPINE_GROUND, DESERT_GROUND, TEMPERATE_GROUND } from '../ground/built-in.js';
import type { BiomeName } from './names.js';
import type { Rule } from './rule.js';
import { BARE_BIOME, type BiomeSettings, type PlantSettings } from './schema.js';

const HOLDS_SOIL: Rule = { slope: [null, null, 38, 46] };
const orPainted = (rule: Rule): Rule => ({ any: [rule, { paint: 'forest', slope: [null, null, 48, 56] }] });

const STUMPS: PlantSettings = { form: 'stump', height: [0.4, 1.1], density: 25, where: { zone: 'forest' } };

const BANK: Rule = { aboveWater: [0.15, 0.5, 1.3, 2.4], slope: [null, null, 30, 42] };

/** Rank grass, in the parts of a meadow that are not grazed, and along water. */
const TUSSOCKS: PlantSettings = {
  form: 'tussock',
  height: [0.35, 1.05],
  density: 7000,
  where: {
    slope: [null, null, 30, 40],
    aboveTreeLine: [null, null, -50, 250],
    not: { zone: 'forest', clearing: [null, null, 0, 1], weight: 0.93 },
    any: [
      { weight: 0.035 },
      BANK,
      {
        all: [
          { patches: { size: 9, cover: 0.5, edge: 0.4, seed: 13 } },
          { patches: { size: 44, cover: 0.5, edge: 0.5, seed: 14 } },
        ],
      },
    ],
  },
};

const WILLOWS: PlantSettings = {
  form: 'bush',
  height: [1.3, 2.9],
  density: 520,
  tint: [1.15, 1.05, 1.35],
  where: { ...BANK, aboveTreeLine: [null, null, -100, 100], patches: { size: 24, cover: 0.45, edge: 0.3, seed: 15 } },
};

const alpine: BiomeSettings = {
  ...BARE_BIOME,
  ...ALPINE_GROUND,
  edges: {},
  erosion: { terraces: 0.2 },
  streams: {},
  lakes: {},
  weather: { clouds: 0.28, haze: 0.8 },
  treeLine: 2050,
  snowLine: 2650,
  zones: {
    // The tree line is ragged: groves climb above it, and highest along ridges.
    belowTreeLine: {
      any: [
        { aboveTreeLine: [null, null, -260, -90] },
        { aboveTreeLine: [null, null, -110, 50], patches: { size: 110, cover: 0.5, edge: 0.4, seed: 1 } },
        { aboveTreeLine: [null, null, -20, 130], curvature: [null, null, -0.4, 0], weight: 0.3 },
      ],
    },
    // Avalanches keep steep gullies open, and level ground is grazed.
    chute: { flow: [0.62, 0.8, null, null], slope: [16, 26, null, null] },
    talus: { debris: [0.4, 0.75, null, null], slope: [14, 24, null, null] },
    meadow: {
      any: [
        { slope: [null, null, 7, 15], patches: { size: 420, cover: 0.62, edge: 0.1, seed: 2 } },
        { patches: { size: 190, cover: 0.13, edge: 0.1, seed: 3 } },
      ],
    },
    forest: orPainted({
      ...HOLDS_SOIL,
      zone: 'belowTreeLine',
      not: { any: [{ zone: 'chute' }, { zone: 'meadow' }, { zone: 'talus', weight: 0.9 }] },
      any: [{ weight: 0.45 }, { patches: { size: 34, cover: 0.72, edge: 0.3, seed: 4 } }],
    }),
    larchWood: {
      any: [
        { aboveTreeLine: [-420, -40, null, null], patches: { size: 150, cover: 0.6, edge: 0.5, seed: 5 } },
        { patches: { size: 70, cover: 0.12, edge: 0.2, seed: 6 }, weight: 0.6 },
      ],
    },
  },
  plants: {
    spruce: {
      form: 'spruce',
      height: [5, 33],
      density: 330,
      where: {
        any: [
          { zone: 'forest', not: { zone: 'larchWood', weight: 0.8 } },
          {
            ...HOLDS_SOIL,
            zone: 'belowTreeLine',
            patches: { size: 26, cover: 0.035, edge: 0.07, seed: 12 },
            weight: 0.6,
          },
        ],
      },
      ledges: { density: 160, where: { zone: 'belowTreeLine' } },
    },
    larch: {
      form: 'larch',
      height: [6, 30],
      density: 230,
      where: { all: [{ zone: 'forest' }, { zone: 'larchWood' }] },
    },
    snag: { form: 'snag', height: [7, 19], density: 7, where: { zone: 'forest' } },
    'dwarf pine': {
      form: 'juniper',
      height: [1.4, 3.2],
      density: 300,
      tint: [0.62, 0.85, 0.55],
      where: {
        ...HOLDS_SOIL,
        aboveTreeLine: [-220, -60, 90, 260],
        patches: { size: 60, cover: 0.3, edge: 0.25, seed: 7 },
        not: { zone: 'forest' },
      },
      ledges: { density: 260, where: { aboveTreeLine: [null, null, 100, 300] } },
    },
    sapling: {
      form: 'spruce',
      height: [0.7, 2.9],
      density: 420,
      tint: [1.25, 1.3, 1],
      where: { zone: 'forest', patches: { size: 16, cover: 0.3, edge: 0.3, seed: 8 } },
    },
    fern: {
      form: 'fern',
      height: [0.4, 0.9],
      density: 4200,
      where: { zone: 'forest', patches: { size: 11, cover: 0.45, edge: 0.4, seed: 9 } },
    },
    stumps: STUMPS,
    tussocks: TUSSOCKS,
    willows: WILLOWS,
    stones: {
      form: 'stones',
      height: [0.12, 0.75],
      density: 260,
      where: {
        slope: [null, null, 30, 40],
        any: [
          { weight: 0.06 },
          { zone: 'talus' },
          { slope: [3, 12, null, null], patches: { size: 30, cover: 0.3, edge: 0.4, seed: 11 } },
        ],
      },
    },
    heath: {
      form: 'bush',
      height: [0.35, 1.1],
      density: 1500,
      tint: [0.95, 0.9, 0.85],
      where: {
        ...HOLDS_SOIL,
        not: { zone: 'meadow', aboveTreeLine: [null, null, -300, -100], weight: 0.92 },
        aboveTreeLine: [null, null, 150, 400],
        patches: { size: 14, cover: 0.22, edge: 0.25, seed: 10 },
      },
    },
  },
};

const temperate: BiomeSettings = {
  ...BARE_BIOME,
  ...TEMPERATE_GROUND,
  edges: {},
  erosion: { gullies: 0.85, crags: 0.6, terraces: 0.3 },
  streams: { catchment: 0.8 },
  lakes: {},
  weather: { clouds: 0.22, haze: 1.2 },
  treeLine: 1900,
  zones: {
    belowTreeLine: {
      any: [
        { aboveTreeLine: [null, null, -220, -60] },
        { aboveTreeLine: [null, null, -90, 80], patches: { size: 120, cover: 0.45, edge: 0.4, seed: 1 } },
      ],
    },
    // Woods keep to slopes and streams, and leave most level ground to pasture.
    wooded: {
      any: [
        { patches: { size: 520, cover: 0.42, edge: 0.08, seed: 2 } },
        { slope: [9, 19, null, null] },
        { flow: [0.66, 0.85, null, null] },
        { patches: { size: 70, cover: 0.05, edge: 0.05, seed: 3 } },
      ],
      not: { patches: { size: 210, cover: 0.14, edge: 0.1, seed: 4 } },
    },
    forest: orPainted({ ...HOLDS_SOIL, all: [{ zone: 'wooded' }, { zone: 'belowTreeLine' }] }),
    edge: { all: [{ zone: 'forest' }, { not: { zone: 'forest' } }] },
    pineWood: {
      any: [
        { aboveTreeLine: [-800, -250, null, null] },
        { curvature: [null, null, -0.45, -0.1], patches: { size: 260, cover: 0.4, edge: 0.3, seed: 5 } },
      ],
    },
    broadleaves: { zone: 'forest', not: { zone: 'pineWood', weight: 0.9 } },
    beechWood: { patches: { size: 170, cover: 0.5, edge: 0.6, seed: 6 } },
  },
  plants: {
    oak: {
      form: 'oak',
      height: [9, 22],
      density: 150,
      where: {
        any: [
          { zone: 'broadleaves', not: { zone: 'beechWood' } },
          { ...HOLDS_SOIL, aboveTreeLine: [null, null, -600, -300], weight: 0.012 },
        ],
      },
    },
    beech: {
      form: 'beech',
      height: [10, 27],
      density: 170,
      where: { all: [{ zone: 'broadleaves' }, { zone: 'beechWood' }] },
    },
    birch: {
      form: 'birch',
      height: [7, 19],
      density: 190,
      where: { any: [{ zone: 'edge' }, { zone: 'forest', patches: { size: 60, cover: 0.14, edge: 0.2, seed: 7 } }] },
      ledges: { density: 120, where: { zone: 'belowTreeLine' } },
    },
    pine: { form: 'pine', height: [10, 24], density: 220, where: { all: [{ zone: 'forest' }, { zone: 'pineWood' }] } },
    hazel: {
      form: 'bush',
      height: [2, 4.6],
      density: 300,
      where: {
        any: [
          { zone: 'edge' },
          { ...HOLDS_SOIL, zone: 'belowTreeLine', patches: { size: 40, cover: 0.05, seed: 8 }, weight: 0.3 },
        ],
      },
      ledges: { density: 240, where: { zone: 'belowTreeLine' } },
    },
    stumps: STUMPS,
    tussocks: TUSSOCKS,
    willows: WILLOWS,
    bramble: {
      form: 'bush',
      height: [0.5, 1.8],
      density: 1100,
      tint: [0.85, 0.95, 0.8],
      where: { any: [{ zone: 'edge' }, { zone: 'forest', patches: { size: 15, cover: 0.25, edge: 0.3, seed: 9 } }] },
    },
    fern: {
      form: 'fern',
      height: [0.45, 1.05],
      density: 4200,
      where: { zone: 'forest', patches: { size: 13, cover: 0.45, edge: 0.4, seed: 10 } },
    },
  },
};

const desert: BiomeSettings = {
  ...BARE_BIOME,
  ...DESERT_GROUND,
  edges: {},
  erosion: { crags: 0.25, terraces: 0.9, hummocks: 0.7 },
  streams: { catchment: 25, width: 3 },
  weather: { clouds: 0.1, haze: 1 },
  treeLine: 3300,
  snowLine: 4200,
  rock: 'sandstone',
  zones: {
    soil: { slope: [null, null, 27, 38], aboveTreeLine: [null, null, -200, 0] },
    // Dry stream beds and river banks keep water longest.
    wash: { zone: 'soil', any: [{ flow: [0.6, 0.85, null, null] }, { aboveWater: [0.5, 1.2, 5, 12] }] },
    upland: { zone: 'soil', height: [1350, 2000, null, null] },
    lowland: { zone: 'soil', not: { zone: 'upland' } },
    forest: orPainted({
      zone: 'upland',
      any: [{ weight: 0.2 }, { patches: { size: 330, cover: 0.6, edge: 0.6, seed: 1 } }],
    }),
  },
  plants: {
    juniper: {
      form: 'juniper',
      height: [2.2, 6.5],
      density: 95,
      where: { any: [{ zone: 'forest' }, { zone: 'wash', weight: 0.5 }, { zone: 'soil', weight: 0.05 }] },
      ledges: { density: 60 },
    },
    cottonwood: {
      form: 'oak',
      height: [6, 14],
      density: 90,
      tint: [1.5, 1.35, 0.9],
      where: { zone: 'soil', aboveWater: [1.2, 2, 4.5, 7], patches: { size: 60, cover: 0.3, edge: 0.2, seed: 2 } },
    },
    creosote: {
      form: 'sagebrush',
      height: [0.9, 3],
      density: 150,
      tint: [0.55, 0.58, 0.42],
      where: {
        zone: 'lowland',
        any: [{ weight: 0.15 }, { zone: 'wash' }, { patches: { size: 90, cover: 0.45, edge: 0.6, seed: 8 } }],
      },
    },
    saguaro: {
      form: 'saguaro',
      height: [3, 10],
      density: 11,
      tint: [0.72, 0.68, 0.8],
      where: {
        zone: 'lowland',
        aboveWater: [4, 9, null, null],
        patches: { size: 240, cover: 0.6, edge: 0.6, seed: 3 },
      },
    },
    sagebrush: {
      form: 'sagebrush',
      height: [0.45, 1.5],
      density: 900,
      tint: [0.9, 0.85, 0.9],
      where: {
        zone: 'soil',
        any: [{ weight: 0.2 }, { zone: 'wash' }, { patches: { size: 22, cover: 0.4, edge: 0.4, seed: 4 } }],
      },
    },
    stones: {
      form: 'stones',
      height: [0.08, 0.8],
      density: 1300,
      tint: [1.7, 1.2, 0.95],
      where: {
        zone: 'soil',
        any: [
          { weight: 0.1 },
          { aboveWater: [0, 2], weight: 0.8 },
          { patches: { size: 18, cover: 0.2, edge: 0.3, seed: 7 } },
        ],
      },
    },
    bunchgrass: {
      form: 'tussock',
      height: [0.25, 0.7],
      density: 2200,
      tint: [3.6, 1.9, 3.4],
      where: { zone: 'soil', any: [{ weight: 0.1 }, { patches: { size: 16, cover: 0.4, edge: 0.5, seed: 9 } }] },
    },
    yucca: {
      form: 'yucca',
      height: [0.6, 1.4],
      density: 110,
      where: { zone: 'soil', patches: { size: 35, cover: 0.35, edge: 0.4, seed: 5 } },
    },
    'prickly pear': {
      form: 'prickly-pear',
      height: [0.6, 1.5],
      density: 170,
      tint: [0.66, 0.6, 0.75],
      where: { zone: 'lowland', patches: { size: 28, cover: 0.3, edge: 0.3, seed: 6 } },
    },
  },
};

export const BUILT_IN_BIOMES: Readonly<Record<BiomeName, BiomeSettings>> = { alpine, temperate, desert };
