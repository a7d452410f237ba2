import { defineResource } from '../../engine/ecs/keys.js';
import { ScarpError } from '../../engine/errors.js';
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

const CHOICES = { quality: QUALITIES, view: VIEWS, draw: ['all', 'probes', 'none'] } as const;
const RANGES = {
  renderScale: [0.1, 2],
  tierSplit: [0, 1],
  exposure: [1e-9, 1e9],
  contrast: [0.5, 3],
  saturation: [0, 2],
  bloom: [0, 1],
  fog: [0, 100],
  fogBase: [-1e9, 1e9],
  fogHeight: [1e-3, Infinity],
} as const;

export function isColor(value: Readonly<Vec3>): boolean {
  return value?.length === 3 && Array.from(value).every((part) => Number.isFinite(part) && part >= 0);
}

export function checkSettings(settings: RenderSettingsState): void {
  const refuse = (name: keyof RenderSettingsState, expected: string): never => {
    throw new ScarpError('bad-usage', `RenderSettings.${name} must be ${expected}, not ${String(settings[name])}.`);
  };
  for (const name of Object.keys(CHOICES) as (keyof typeof CHOICES)[]) {
    const choices: readonly string[] = CHOICES[name];
    if (!choices.includes(settings[name])) refuse(name, `one of ${choices.join(', ')}`);
  }
  for (const name of Object.keys(RANGES) as (keyof typeof RANGES)[]) {
    const [low, high] = RANGES[name];
    if (!(settings[name] >= low && settings[name] <= high)) refuse(name, `a number from ${low} to ${high}`);
  }
  if (!isColor(settings.fogTint)) refuse('fogTint', 'three numbers of at least 0');
}

export function settingsFrom(options: Partial<RenderSettingsState>): RenderSettingsState {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name] of given) {
    if (Object.hasOwn(DEFAULT_SETTINGS, name)) continue;
    const names = Object.keys(DEFAULT_SETTINGS).join(', ');
    throw new ScarpError('bad-usage', `rendering() has no option "${name}". Its settings are: ${names}.`);
  }
  const settings = { ...DEFAULT_SETTINGS, ...Object.fromEntries(given) };
  checkSettings(settings);
  return settings;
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
