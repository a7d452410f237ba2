import type { HeightField } from '../terrain/height-field.js';

/** Surveys give the sea a height of exactly 0. It is drawn a little higher, or it would have no depth. */
const SEA_METRES = 2.5;
const LEAST_SEA_SHARE = 0.03;
/** A map whose land is lower than this is taken to be a plain at 0, and no coast. */
const LEAST_LAND_METRES = 100;

/** The level for a `Water` that shows a surveyed map's sea, or null if it has none. */
export function suggestSeaLevel({ heights }: HeightField): number | null {
  const seaSamples = heights.reduce((count, metres) => count + Number(metres === 0), 0);
  const isCoast = seaSamples > LEAST_SEA_SHARE * heights.length && heights.some((metres) => metres > LEAST_LAND_METRES);
  return isCoast ? SEA_METRES : null;
}
