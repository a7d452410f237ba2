/** The frustum is cut into this many columns, rows and slices. */
export const CLUSTER_CUTS = 32;
/** Slices deepen with distance: the first ends near here, in metres, and there are so many to each doubling. */
export const SLICES = { firstMetres: 0.25, perDoubling: 2.25 } as const;
export const LIGHT_KIND = { point: 0, spot: 1, sphere: 2, tube: 3, rectangle: 4 } as const;

/** Where the parts of the shaders' `Light` lie. */
export const LIGHT = { range: 3, color: 4, kind: 7, forward: 8, first: 11, right: 12, second: 15, words: 16 } as const;
