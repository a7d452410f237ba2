// How the ground's images are laid out. The workers that fill them and the shaders that read them share this.

/** In a layer's images, the byte that stands for its mean. */
export const MEAN_CODE = 102;
/** The steepest rise over run that they hold. */
export const STEEPEST_BUMP = 1.5;
/** Along a side of the noise that frays the layers' edges. */
export const FRAYING_TEXELS = 256;

/** The layers' weights are kept in a quadtree of tiles, each of which has this many cells along a side. */
export const TILE_CELLS = 64;
/** Neighbours share the samples on their common edge. */
export const TILE_SAMPLES = TILE_CELLS + 1;
/** The cells of level 0. Each level up doubles them. */
export const FINEST_CELL_METRES = 2;
export const MOST_LEVELS = 16;
/** A camera's table has this many tiles along a side at each level. */
export const TABLE_SIDE = 8;
/** The tiles along a side of the atlas that holds them. */
export const ATLAS_SIDE = 16;
/** A page of a tile holds the weights of this many layers. */
export const PAGE_LAYERS = 4;
/** The most feather that a crisp mark's byte holds, in metres. */
export const MARK_FEATHER_METRES = 2;

export const cellMetresAt = (level: number): number => FINEST_CELL_METRES * 2 ** level;
export const tileMetresAt = (level: number): number => TILE_CELLS * cellMetresAt(level);

/** In a tile's bits, which are one for each page, this one says that it has crisp marks. */
export const MARKS_BIT = 256;
/** The nearest of the `Water`s wet their shores. */
export const MOST_WATERS = 4;
