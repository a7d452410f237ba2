// Where the pictures of an impostor lie, which its painter and its shader share.

/** Pictures round a plant, along a row of the atlas. */
export const BEARINGS = 8;
/** Rows for each variant: from the side, and then from ever higher up. */
export const ELEVATIONS = 4;
export const ELEVATION_STEP_RADIANS = 0.44;

/** What an impostor's card must hold: a cylinder round the plant's axis, from its origin to a height of 1. */
export const HEADROOM = 1.06;
