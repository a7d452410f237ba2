import { is } from '../../../engine/check/is.js';
import { ROCK_KINDS, type RockKind } from '../../materials/kinds.js';
import { BEDDING_CHECKS, type Bedding, between } from '../style/fields.js';

const share = between(0, 1);

/** The part of a cliff style that directs `stack`. */
export interface StackStyle extends Bedding {
  /** The built-in rocks to use when the artist gives none. */
  set: RockKind;
  /** The thickness of a middling bed, as a multiple of the depth. */
  bedThickness: number;
  /** The distance between vertical joints, as a multiple of the depth. */
  jointSpacing: number;
  /** How much of a face the large slabs and buttresses take. */
  buttresses: number;
  /** Whether the rocks that stand out line up in bands along the beds (0) or in ribs along the joints (1). */
  ribs: number;
  /** How far faces lean back, in degrees, where the slope allows: 0 makes upright steps, and more makes slabs. */
  lean: number;
  /** How strictly faces keep to the joints: 0 follows the ground's curve, and 1 makes corners and edges. */
  squareness: number;
  /** How far rocks stray from their beds and joints. */
  disorder: number;
  /** How much loose rock lies below a face. */
  scree: number;
  /** Linear colours that the layers take, which multiply the material's. */
  tints: [number, number, number][];
}

/** The `stack` section of a style, in which anything may be left out. */
export const isStackStyle = is.object<StackStyle>({
  set: is.choice(ROCK_KINDS),
  ...BEDDING_CHECKS,
  bedThickness: between(0.5, 8),
  jointSpacing: between(0.5, 12),
  buttresses: share,
  ribs: share,
  lean: between(0, 60),
  squareness: share,
  disorder: share,
  scree: share,
  tints: is.list(is.vector(3, { min: 0, max: 4 }), { min: 1 }),
});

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
