import * as v from 'valibot';
import { ROCK_KINDS, type RockKind } from '../../materials/kinds.js';
import { BEDDING_FIELDS, between, oneOf, section } from '../style/fields.js';

const share = between(0, 1);
const tint = v.tuple([between(0, 4), between(0, 4), between(0, 4)]);

const FIELDS = {
  /** The built-in rocks to use when the artist gives none. */
  set: oneOf(ROCK_KINDS),
  ...BEDDING_FIELDS,
  /** The thickness of a middling bed, as a multiple of the depth. */
  bedThickness: between(0.5, 8),
  /** The distance between vertical joints, as a multiple of the depth. */
  jointSpacing: between(0.5, 12),
  /** How much of a face the large slabs and buttresses take. */
  buttresses: share,
  /** Whether the rocks that stand out line up in bands along the beds (0) or in ribs along the joints (1). */
  ribs: share,
  /** How far faces lean back, in degrees, where the slope allows: 0 makes upright steps, and more makes slabs. */
  lean: between(0, 60),
  /** How strictly faces keep to the joints: 0 follows the ground's curve, and 1 makes corners and edges. */
  squareness: share,
  /** How far rocks stray from their beds and joints. */
  disorder: share,
  /** How much loose rock lies below a face. */
  scree: share,
  /** Linear colours that the layers take, which multiply the material's. */
  tints: v.pipe(v.array(tint), v.minLength(1)),
};

/** The part of a cliff style that directs `stack`. */
export type StackStyle = v.InferOutput<v.StrictObjectSchema<typeof FIELDS, undefined>>;

export const STACK_STYLES: Readonly<Record<RockKind, StackStyle>> = {
  sandstone: {
    set: 'sandstone',
    dip: 3,
    strike: 30,
    bedThickness: 2.4,
    jointSpacing: 5.5,
    buttresses: 0.55,
    ribs: 0.15,
    lean: 0,
    squareness: 0.15,
    disorder: 0.1,
    scree: 0.7,
    tints: [
      [1, 1, 1],
      [0.84, 0.76, 0.72],
      [1.1, 1.14, 1.18],
      [1, 0.92, 0.86],
    ],
  },
  granite: {
    set: 'granite',
    dip: 9,
    strike: 60,
    bedThickness: 3.6,
    jointSpacing: 5,
    buttresses: 0.78,
    ribs: 0.8,
    lean: 33,
    squareness: 0.45,
    disorder: 0.1,
    scree: 0.7,
    tints: [
      [1, 1, 1],
      [0.9, 0.9, 0.92],
      [1.08, 1.04, 0.98],
    ],
  },
  basalt: {
    set: 'basalt',
    dip: 2,
    strike: 0,
    bedThickness: 3.5,
    jointSpacing: 3,
    buttresses: 0.5,
    ribs: 0.1,
    lean: 0,
    squareness: 0,
    disorder: 0.08,
    scree: 0.8,
    tints: [
      [1, 1, 1],
      [0.85, 0.84, 0.86],
      [1.12, 1.02, 0.94],
    ],
  },
};

/** Validates the `stack` section of a style file. */
export function stackStyleSchema(base: StackStyle): v.GenericSchema<unknown, StackStyle> {
  return section(FIELDS, base);
}
