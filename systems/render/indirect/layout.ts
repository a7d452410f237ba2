// The sizes that the voxels, the probes and their shaders agree on.
import type { Quality } from '../../../components/render-settings.js';

/** Along a side of a cascade. Each lies in the middle of a block of voxels. */
export const PROBES = 16;
export const CASCADE_PROBES = PROBES ** 3;
/** Voxels along a side of a block, which is the probes' spacing. */
export const BLOCK = 8;
export const VOXELS = PROBES * BLOCK;
export const MOST_CASCADES = 10;
/** Moving things with an inside, such as vehicles, that have cascades of their own, and how many each may have. */
export const MOST_BODIES = 4;
export const BODY_CASCADES = 4;
/** A cascade lights what is within this many spacings of the camera, along each axis. */
export const REACH = 6.5;

const MASK_WORDS = VOXELS ** 3 / 32;
/** A brick is 4³ voxels. It has a word for the surface that faces each way, one for its glow, and one for the ways that glow. */
export const BRICK = { glow: 6, glowingFaces: 7, words: 8 } as const;

/** Where the parts of a cascade's voxels begin, in words. First come masks of the slabs of blocks that hold any, by axis. */
export const VOXEL_WORDS = {
  /** A hash of each block's voxels, or 0 if it has none. */
  blocks: 4,
  /** A bit for each voxel, 4 by 2 by 4 in a word. */
  solid: 4 + CASCADE_PROBES,
  glowing: 4 + CASCADE_PROBES + MASK_WORDS,
  bricks: 4 + CASCADE_PROBES + 2 * MASK_WORDS,
  all: 4 + CASCADE_PROBES + 2 * MASK_WORDS + BRICK.words * (VOXELS / 4) ** 3,
} as const;

/** The rays of one workgroup. */
export const BATCH = 64;

export interface IndirectPreset {
  /** Between the finest probes, in metres. It doubles in each cascade. */
  readonly spacing: number;
  readonly cascades: number;
  readonly raysPerFrame: number;
  /** The moving things that have cascades of their own. Together they take half as many rays again. */
  readonly bodies: number;
  /** The most batches that one probe may take to find small, bright patches. */
  readonly batches: number;
  /** The nearest lamps, whose light bounces. */
  readonly lamps: number;
  /** Whether the light is blurred on screen. */
  readonly isFiltered: boolean;
  /** Texels along a side of a face of the surround cube. */
  readonly surroundSize: number;
  readonly framesPerFace: number;
  /** The steps of a ray across the surround cube. */
  readonly surroundSteps: number;
}

export const INDIRECT_PRESETS: Readonly<Record<Quality, IndirectPreset>> = {
  low: {
    spacing: 1,
    cascades: 7,
    raysPerFrame: 16_384,
    bodies: 1,
    batches: 4,
    lamps: 16,
    isFiltered: false,
    surroundSize: 192,
    framesPerFace: 4,
    surroundSteps: 6,
  },
  medium: {
    spacing: 1,
    cascades: 9,
    raysPerFrame: 32_768,
    bodies: 2,
    batches: 16,
    lamps: 32,
    isFiltered: true,
    surroundSize: 384,
    framesPerFace: 2,
    surroundSteps: 10,
  },
  high: {
    spacing: 0.5,
    cascades: MOST_CASCADES,
    raysPerFrame: 98_304,
    bodies: MOST_BODIES,
    batches: 32,
    lamps: 64,
    isFiltered: true,
    surroundSize: 768,
    framesPerFace: 1,
    surroundSteps: 16,
  },
};
