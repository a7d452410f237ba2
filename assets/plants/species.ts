// How each generated plant grows, and what it is painted with. Colours are linear.
import { birchBark, cactusSkin, furrowedBark, stoneFace } from './bark.js';
import { type Broadleaf, broadleaf } from './broadleaf.js';
import type { Tile } from './canvas.js';
import { type Conifer, conifer } from './conifer.js';
import { FORM_SIZES, type PlantForm } from './forms.js';
import { stones, stump } from './litter.js';
import { pricklyPear, rosette, saguaro } from './low-plants.js';
import type { Grow } from './plant-mesh.js';
import { blade, fernFrond, grassSheaf, leafSpray, needleSpray } from './sprays.js';

export interface Species {
  /** The metres that `grow` makes it. */
  readonly height: number;
  readonly grow: Grow;
  bark(): Tile;
  leaves?(): Tile;
}

type Habit = Pick<Species, 'height' | 'grow'>;

function whorled(form: PlantForm, tree: Omit<Conifer, 'trunkRadius'>): Habit {
  return { height: tree.height, grow: conifer({ ...tree, trunkRadius: FORM_SIZES[form].trunk * tree.height }) };
}

function forking(form: PlantForm, tree: Omit<Broadleaf, 'trunkRadius'>, stem = FORM_SIZES[form].trunk): Habit {
  return { height: tree.height, grow: broadleaf({ ...tree, trunkRadius: stem * tree.height }) };
}

const twiggyBark = (): Tile => furrowedBark([0.11, 0.085, 0.06], 0.6);

export const SPECIES: Readonly<Record<PlantForm, Species>> = {
  spruce: {
    ...whorled('spruce', { height: 22, reach: 3.9, bare: [0.07, 0.34], branches: 170, droop: 0.42, curtain: 0.9 }),
    bark: () => furrowedBark([0.13, 0.095, 0.072], 0.65, 14),
    leaves: () => needleSpray({ color: [0.042, 0.078, 0.028], length: 0.024, spacing: 0.05, bunch: 6 }),
  },
  larch: {
    ...whorled('larch', { height: 22, reach: 4.3, bare: [0.16, 0.34], branches: 125, droop: 0.16, curtain: 0.7 }),
    bark: () => furrowedBark([0.17, 0.11, 0.075], 0.9),
    leaves: () => needleSpray({ color: [0.1, 0.155, 0.036], length: 0.02, spacing: 0.06, bunch: 4 }),
  },
  snag: {
    ...whorled('snag', { height: 16, reach: 2.1, bare: [0.2, 0.4], branches: 60, droop: 0.6, curtain: 0.5 }),
    bark: () => furrowedBark([0.2, 0.18, 0.155], 0.6, 3),
    leaves: () => needleSpray({ color: [0.16, 0.135, 0.11], length: 0, spacing: 0.06, bunch: 0 }),
  },
  pine: {
    ...forking('pine', {
      height: 20,
      reach: 4.4,
      crownBase: 0.5,
      leader: 0.88,
      lobes: 16,
      tufts: 140,
      spray: 1.25,
      lift: 0.25,
      gnarl: 0.8,
    }),
    bark: () => furrowedBark([0.22, 0.115, 0.062], 0.9, 8),
    leaves: () => needleSpray({ color: [0.05, 0.088, 0.04], length: 0.05, spacing: 0.09, bunch: 5 }),
  },
  oak: {
    ...forking('oak', {
      height: 17,
      reach: 7,
      crownBase: 0.22,
      leader: 0.42,
      lobes: 20,
      tufts: 230,
      spray: 1.55,
      lift: 0,
      gnarl: 1,
    }),
    bark: () => furrowedBark([0.12, 0.095, 0.07], 1),
    leaves: () => leafSpray({ color: [0.068, 0.118, 0.024], length: 0.082, width: 0.72, lobes: 4 }),
  },
  beech: {
    ...forking('beech', {
      height: 22,
      reach: 6.7,
      crownBase: 0.24,
      leader: 0.62,
      lobes: 24,
      tufts: 240,
      spray: 1.75,
      lift: -0.12,
      gnarl: 0.45,
    }),
    bark: () => furrowedBark([0.19, 0.18, 0.155], 0.18),
    leaves: () => leafSpray({ color: [0.085, 0.15, 0.026], length: 0.07, width: 0.66 }),
  },
  birch: {
    ...forking('birch', {
      height: 16,
      reach: 3.4,
      crownBase: 0.28,
      leader: 0.85,
      lobes: 18,
      tufts: 130,
      spray: 1.3,
      lift: -0.75,
      gnarl: 0.5,
    }),
    bark: birchBark,
    leaves: () => leafSpray({ color: [0.125, 0.185, 0.036], length: 0.052, width: 0.75 }),
  },
  juniper: {
    ...forking(
      'juniper',
      { height: 4, reach: 2.2, crownBase: 0.08, leader: 0.2, lobes: 11, tufts: 70, spray: 0.85, lift: 0.45, gnarl: 1 },
      0.04,
    ),
    bark: () => furrowedBark([0.18, 0.14, 0.11], 0.9, 2),
    leaves: () => needleSpray({ color: [0.075, 0.1, 0.042], length: 0.03, spacing: 0.055, bunch: 6 }),
  },
  bush: {
    ...forking(
      'bush',
      { height: 2, reach: 1.15, crownBase: 0, leader: 0.1, lobes: 8, tufts: 36, spray: 0.6, lift: 0.2, gnarl: 0.7 },
      0.018,
    ),
    bark: twiggyBark,
    leaves: () => leafSpray({ color: [0.075, 0.128, 0.028], length: 0.09, width: 0.75 }),
  },
  sagebrush: {
    ...forking(
      'sagebrush',
      { height: 1, reach: 0.62, crownBase: 0, leader: 0.1, lobes: 7, tufts: 26, spray: 0.4, lift: 0.7, gnarl: 1 },
      0.03,
    ),
    bark: twiggyBark,
    leaves: () => leafSpray({ color: [0.19, 0.215, 0.13], length: 0.06, width: 0.4 }),
  },
  fern: {
    height: 1,
    grow: rosette({ leaves: 13, length: 1.45, width: 0.5, lowest: 0.55, arch: 1.6 }),
    bark: twiggyBark,
    leaves: () => fernFrond([0.075, 0.14, 0.024]),
  },
  tussock: {
    height: 1,
    grow: rosette({ leaves: 14, length: 1, width: 0.75, lowest: 0.7, arch: 0.45, foot: 0.45 }),
    bark: twiggyBark,
    leaves: () => grassSheaf([0.058, 0.1, 0.022], [0.15, 0.14, 0.055]),
  },
  yucca: {
    height: 1,
    grow: rosette({ leaves: 60, length: 0.95, width: 0.065, lowest: 0.1, arch: 0.1 }),
    bark: twiggyBark,
    leaves: () => blade([0.15, 0.2, 0.095]),
  },
  stump: { height: 1, grow: stump, bark: () => furrowedBark([0.12, 0.095, 0.065], 0.9) },
  stones: { height: 1, grow: stones, bark: stoneFace },
  saguaro: { height: 8, grow: saguaro, bark: () => cactusSkin([0.085, 0.11, 0.052], 16, 0.6) },
  'prickly-pear': { height: 1, grow: pricklyPear, bark: () => cactusSkin([0.13, 0.19, 0.085], 8, 0) },
};
