import { isColor } from '../../assets/geometry/checks.js';
import { type Check, check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { defineResource } from '../../engine/ecs/keys.js';
import type { Vec3 } from '../../engine/math/types.js';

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

/** Whether a view shows numbers rather than light, so that exposure and the tone map leave it alone. */
export function showsData(view: ViewName): boolean {
  return VIEWS.indexOf(view) >= VIEWS.indexOf('coverage');
}

/** What the `RenderSettings` resource holds. */
export interface RenderSettingsState {
  quality: Quality;
  /** The scene is shaded at this multiple of the picture's size, from 0.1 to 2. Time goes with its square. */
  renderScale: number;
  view: ViewName;
  /** The first tier of reflections. */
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
  ambientOcclusion: boolean;
  /** Temporal anti-aliasing. */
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

const DEFAULT_SETTINGS: Readonly<RenderSettingsState> = {
  quality: 'medium',
  renderScale: 1,
  view: 'final',
  screenSpace: true,
  fullResolutionRays: false,
  probes: true,
  sky: true,
  tierSplit: 0,
  shadows: true,
  ambientOcclusion: true,
  antialias: true,
  exposure: 1,
  contrast: 1.3,
  saturation: 1,
  bloom: 0.04,
  fog: 1.5e-4,
  fogBase: 0,
  fogHeight: 2500,
  fogTint: [1, 1, 1],
  draw: 'all',
};

/** How the world is drawn. Change any field at any time. */
export const RenderSettings = defineResource<RenderSettingsState>('RenderSettings', {
  providedBy: 'the rendering() plugin',
});

const share = is.number({ min: 0, max: 1 });

export const SETTING_CHECKS: Readonly<Record<keyof RenderSettingsState, Check>> = {
  quality: is.choice(QUALITIES),
  renderScale: is.number({ min: 0.1, max: 2 }),
  view: is.choice(VIEWS),
  screenSpace: is.boolean,
  fullResolutionRays: is.boolean,
  probes: is.boolean,
  sky: is.boolean,
  tierSplit: share,
  shadows: is.boolean,
  ambientOcclusion: is.boolean,
  antialias: is.boolean,
  exposure: is.number({ min: 1e-9, max: 1e9 }),
  contrast: is.number({ min: 0.5, max: 3 }),
  saturation: is.number({ min: 0, max: 2 }),
  bloom: share,
  fog: is.number({ min: 0, max: 100 }),
  fogBase: is.number({ min: -1e9, max: 1e9 }),
  fogHeight: is.number({ min: 1e-3, max: Infinity }),
  fogTint: isColor,
  draw: is.choice(['all', 'probes', 'none']),
};

const SETTINGS = is.object(SETTING_CHECKS, { required: Object.keys(SETTING_CHECKS) as (keyof RenderSettingsState)[] });

export function checkSettings(settings: RenderSettingsState): void {
  check('RenderSettings', settings, SETTINGS);
}

export function settingsFrom(options: Partial<RenderSettingsState>): RenderSettingsState {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(given) };
}

export interface Preset {
  /** Texels along a side of each shadow cascade. */
  readonly shadowSize: number;
  readonly cascades: number;
  /** Texels along a side of a probe's face, and of the prefiltered sky's. */
  readonly probeSize: number;
  readonly residentProbes: number;
  /** Texels along a side of a face of the background. */
  readonly skySize: number;
  /** The most cells of the depth hierarchy that a ray visits. */
  readonly raySteps: number;
  readonly occlusionSamples: number;
  /** How far an instance's level of detail may stray from the full shape, in pixels. */
  readonly detailPixels: number;
  /** Of texture filtering. A software adapter pays for each tap in full. */
  readonly anisotropy: { readonly hardware: number; readonly software: number };
}

export const PRESETS: Readonly<Record<Quality, Preset>> = {
  low: {
    shadowSize: 1024,
    cascades: 3,
    probeSize: 64,
    residentProbes: 4,
    skySize: 256,
    raySteps: 32,
    occlusionSamples: 4,
    detailPixels: 3,
    anisotropy: { hardware: 4, software: 1 },
  },
  medium: {
    shadowSize: 1536,
    cascades: 4,
    probeSize: 128,
    residentProbes: 8,
    skySize: 512,
    raySteps: 64,
    occlusionSamples: 6,
    detailPixels: 1.5,
    anisotropy: { hardware: 8, software: 2 },
  },
  high: {
    shadowSize: 2048,
    cascades: 4,
    probeSize: 256,
    residentProbes: 16,
    skySize: 1024,
    raySteps: 96,
    occlusionSamples: 12,
    detailPixels: 0.75,
    anisotropy: { hardware: 16, software: 8 },
  },
};

/** Screen-space reflections fade out between these two roughnesses. Beyond, the prefiltered tiers are as good. */
export const TRACED_ROUGHNESS = { full: 0.5, none: 0.65 } as const;
