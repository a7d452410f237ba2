import type { Quality } from '../../../components/render-settings.js';
import { lent } from '../lent.js';

const { Struct } = lent;

/** What a quality preset spends on lit fog. */
export interface FogPreset {
  /** The picture is cut into about this many square tiles at most, with a column of froxels behind each. */
  readonly columns: number;
  /** In pixels. */
  readonly smallestTile: number;
  /** A multiple of `RUN_SLICES`. */
  readonly slices: number;
  readonly volumes: number;
}

const MOST_VOLUMES = 32;
/** One invocation lights this many slices of a column, which share their looks at the bounced light. */
export const RUN_SLICES = 4;

export const FOG_PRESETS: Readonly<Record<Quality, FogPreset>> = {
  low: { columns: 80 * 45, smallestTile: 8, slices: 16, volumes: 8 },
  medium: { columns: 160 * 90, smallestTile: 6, slices: 32, volumes: 16 },
  high: { columns: 240 * 135, smallestTile: 4, slices: 48, volumes: MOST_VOLUMES },
};

export const AIR = new Struct('AirSettings', {
  /** The share of the height fog that is lit in froxels. The rest is thin fog, which has the sky's colour. */
  litShare: 'f32',
  /** Multiplies the density of the atmosphere. With no atmosphere it is 0. */
  hazeScale: 'f32',
  /** Of the view, in kilometres. */
  altitude: 'f32',
});

/** The GPU writes it. The haze's figures are for a kilometre at sea level. */
export const AIR_LIGHT = new Struct('AirLight', {
  /** The bounced light at the view, and the share of the sky that gets there. */
  atView: 'vec4f',
  /** Each of these is for air, and then for dust. */
  extinctions: ['vec4f', 2],
  /** The radiance that sunlight adds, before the phase function. */
  sunlit: ['vec4f', 2],
  /** The radiance that the sky's own glow adds. */
  glowing: ['vec4f', 2],
  /** The kilometres of climb that thin each by a factor of e. */
  heights: 'vec2f',
});

export const FROXEL_GRID = new Struct('FroxelGrid', {
  columns: 'u32',
  rows: 'u32',
  slices: 'u32',
  tilePixels: 'u32',
  /** The rows that this frame brings up to date. */
  firstRow: 'u32',
  endRow: 'u32',
  /** 1 if the last frame's columns were fitted to this same view. */
  isSameView: 'u32',
  /** The distances beyond which neither the height fog nor a volume needs froxels. */
  fogReach: 'f32',
  volumeReach: 'f32',
  anisotropy: 'f32',
});

export const FOG_VOLUMES = new Struct('FogVolumes', {
  /** From relative space to one in which the shape reaches from -1 to 1. */
  frames: ['mat4x4f', MOST_VOLUMES],
  /** Half the size, and the blend distance. */
  boxes: ['vec4f', MOST_VOLUMES],
  /** The albedo, and the density. */
  media: ['vec4f', MOST_VOLUMES],
  /** 1 for an ellipsoid, and the factors of e by which it thins from its bottom to its middle. */
  forms: ['vec4f', MOST_VOLUMES],
  count: 'u32',
});
