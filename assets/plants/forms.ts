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
  'yucca',
  'saguaro',
  'prickly-pear',
] as const;
/** The name of a generated plant. */
export type PlantForm = (typeof PLANT_FORMS)[number];
