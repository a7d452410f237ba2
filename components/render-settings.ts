import { defineResource } from '../engine/ecs/keys.js';
import type { Vec3 } from '../engine/math/types.js';

/** The presets, cheapest first. */
export const QUALITIES = ['low', 'medium', 'high'] as const;
/** The name of a preset. */
export type Quality = (typeof QUALITIES)[number];

/** The finished picture, then layers of its light, then data. */
export const VIEWS = [
  'final',
  'diffuse',
  'direct',
  'probe',
  'screen-space',
  'coverage',
  'tier',
  'occlusion',
  'normals',
  'roughness',
  'depth',
] as const;
/** The final picture, or one of its layers alone. */
export type ViewName = (typeof VIEWS)[number];

/** What the `RenderSettings` resource holds. */
export interface RenderSettingsState {
  quality: Quality;
  /** The scene is shaded at this multiple of the picture's size, from 0.1 to 2. Time goes with its square. */
  renderScale: number;
  view: ViewName;
  /** Screen-space reflections (SSR), the first tier. */
  screenSpace: boolean;
  /** One ray for each pixel instead of one for four: sharper mirrors, for up to four times the tier's cost. */
  fullResolutionRays: boolean;
  /** The second tier. Off, volumes give no diffuse light either, and are not captured. */
  probes: boolean;
  /** The third tier. Off, the sky still gives diffuse light and the background. */
  sky: boolean;
  /** In this share of the picture, from its left, only the sky reflects: a comparison with the tiers on the right. */
  tierSplit: number;
  shadows: boolean;
  /** Screen-space ambient occlusion (SSAO). */
  ambientOcclusion: boolean;
  /** Temporal anti-aliasing (TAA). */
  antialias: boolean;
  /** Multiplies radiance before the tone map. */
  exposure: number;
  /** The tone map's slope through the shadows and middle tones, from 0.5 to 3. With 1, they are as they were lit. */
  contrast: number;
  /** From 0 for grey to 2. */
  saturation: number;
  /** The share of light that is spread into a glow, from 0 to 1. */
  bloom: number;
  /** The share of light that fog takes in each metre, at `fogBase`. */
  fog: number;
  /** The height at which `fog` holds, in metres. */
  fogBase: number;
  /** The metres of climb that thin the fog by a factor of e. */
  fogHeight: number;
  /** Multiplies the fog's colour, which is that of the sky behind it. */
  fogTint: Vec3;
  /** With `none`, meshes are uploaded but nothing is drawn. With `probes`, volumes are captured too, a whole cube a frame. */
  draw: 'all' | 'probes' | 'none';
}

/** How the world is drawn. Change any field at any time. */
export const RenderSettings = defineResource<RenderSettingsState>('RenderSettings', {
  providedBy: 'the rendering() plugin',
});
