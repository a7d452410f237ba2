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
  /** Default: medium. */
  quality: Quality;
  /** The scene is shaded at this multiple of the picture's size, from 0.1 to 2. Time goes with its square. Default: 1. */
  renderScale: number;
  /** Default: final. */
  view: ViewName;
  /** Screen-space reflections (SSR), the first tier. Default: on. */
  screenSpace: boolean;
  /** One ray for each pixel instead of one for four: sharper mirrors, for up to four times the tier's cost. Default: off. */
  fullResolutionRays: boolean;
  /** The second tier. Off, volumes give no diffuse light either, and are not captured. Default: on. */
  probes: boolean;
  /** The third tier. Off, the sky still gives diffuse light and the background. Default: on. */
  sky: boolean;
  /** Outside probe volumes, a ray that leaves the screen goes on through the world. It needs `screenSpace` and `probes`. Default: on. */
  worldRays: boolean;
  /** Bounced light and sky occlusion (GI), wherever no lightmap or probe volume gives the diffuse light. Default: on. */
  bouncedLight: boolean;
  /** In this share of the picture, from its left, only the sky reflects: a comparison with the tiers on the right. Default: 0. */
  tierSplit: number;
  /** The shadows of the sun and of lamps. Default: on. */
  shadows: boolean;
  /** Screen-space ambient occlusion (SSAO). Default: on. */
  ambientOcclusion: boolean;
  /** Temporal anti-aliasing (TAA). Default: on. */
  antialias: boolean;
  /** Multiplies radiance before the tone map. Default: 1. */
  exposure: number;
  /** The tone map's slope through the shadows and middle tones, from 0.5 to 3. With 1, they are as they were lit. Default: 1.3. */
  contrast: number;
  /** From 0 for grey to 2. Default: 1. */
  saturation: number;
  /** The share of light that is spread into a glow, from 0 to 1. Default: 0.04. */
  bloom: number;
  /** The share of light that fog takes in each metre, at `fogBase`. From 0.0005 it shows shafts and lamps. With 0 there is no haze either. Default: 0.00015. */
  fog: number;
  /** The height at which `fog` holds, in metres. Default: 0. */
  fogBase: number;
  /** The metres of climb that thin the fog by a factor of e. Default: 2500. */
  fogHeight: number;
  /** Multiplies the fog's colour, which is that of the sky behind it. Default: white. */
  fogTint: Vec3;
  /** How strongly fog and fog volumes scatter light onwards, from -0.9 to 0.9. With 0, they glow alike from every side. Default: 0.6. */
  fogAnisotropy: number;
  /** Multiplies the haze that a `Sky`'s atmosphere puts before distant things, from 0 to 100. Default: 1. */
  aerialPerspective: number;
  /** With `none`, meshes are uploaded but nothing is drawn. With `probes`, volumes are captured too, a whole cube a frame. Default: all. */
  draw: 'all' | 'probes' | 'none';
}

/** How the world is drawn. Change any field at any time. */
export const RenderSettings = defineResource<RenderSettingsState>('RenderSettings', {
  providedBy: 'the rendering() plugin',
});
