/** The frustum is cut into this many columns, rows and slices. */
export const CLUSTER_CUTS = 32;
/** Slices deepen with distance: the first ends near here, in metres, and there are so many to each doubling. */
export const SLICES = { firstMetres: 0.25, perDoubling: 2.25 } as const;
export const LIGHT_KIND = { point: 0, spot: 1, sphere: 2, tube: 3, rectangle: 4 } as const;

/** Where the parts of the shaders' `Light` lie. */
export const LIGHT = { range: 3, color: 4, kind: 7, forward: 8, first: 11, right: 12, second: 15, words: 16 } as const;

/** Where the parts of the shaders' `LampShadow` lie. In the buffer of lamps, one follows each `Light`. */
export const LAMP_SHADOW = { side: 3, axis: 4, slope: 7, tiles: 8, words: 16 } as const;
/** A tile is packed as its corner's x, its corner's y and its layer, with this many bits for each of the first two. */
export const TILE_BITS = 12;
/** A face sees this many texels beyond its share of directions, so that a filter stays within its tile. */
export const BORDER_TEXELS = 2;
/** Nothing nearer to a lamp casts its shadow. The corners of that cube lie within 0.3 m, so no such wall is cut through. */
export const NEAR_METRES = 0.17;
/** A face whose axis is steeper than this takes its sides from Z, and not from Y. It is exact in 32 bits. */
export const STEEP_AXIS = 0.9375;
