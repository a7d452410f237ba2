/** The plants that Scarp can generate. */
export const PLANT_FORMS = [
  'spruce',
  'larch',
  'pine',
  'snag',
  'oak',
  'beech',
  'birch',
  'juniper',
  'bush',
  'sagebrush',
  'fern',
  'tussock',
  'yucca',
  'saguaro',
  'prickly-pear',
  'stump',
  'stones',
] as const;
/** The name of a generated plant. */
export type PlantForm = (typeof PLANT_FORMS)[number];

/** A plant's proportions, as shares of its height. */
export interface PlantSize {
  /** How far its crown reaches from its axis. */
  readonly spread: number;
  /** The radius of its trunk. It is 0 for one that can be walked through. */
  readonly trunk: number;
}

export const FORM_SIZES: Readonly<Record<PlantForm, PlantSize>> = {
  spruce: { spread: 0.2, trunk: 0.0125 },
  larch: { spread: 0.22, trunk: 0.0125 },
  pine: { spread: 0.27, trunk: 0.013 },
  snag: { spread: 0.15, trunk: 0.014 },
  oak: { spread: 0.48, trunk: 0.024 },
  beech: { spread: 0.36, trunk: 0.016 },
  birch: { spread: 0.26, trunk: 0.011 },
  juniper: { spread: 0.68, trunk: 0 },
  bush: { spread: 0.72, trunk: 0 },
  sagebrush: { spread: 0.8, trunk: 0 },
  fern: { spread: 1.3, trunk: 0 },
  tussock: { spread: 1.35, trunk: 0 },
  yucca: { spread: 0.9, trunk: 0 },
  stump: { spread: 0.6, trunk: 0.3 },
  stones: { spread: 2, trunk: 0.8 },
  saguaro: { spread: 0.18, trunk: 0.04 },
  'prickly-pear': { spread: 0.8, trunk: 0 },
};

/** How many different plants there are of each kind. */
export const VARIANTS = 3;
