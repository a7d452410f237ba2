// The defaults of `RenderSettings`, and the values that each field takes.
import { isColor } from '../../assets/geometry/checks.js';
import { QUALITIES, type RenderSettingsState, VIEWS } from '../../components/render-settings.js';
import { type Check, check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';

const DEFAULT_SETTINGS: Readonly<RenderSettingsState> = {
  quality: 'medium',
  renderScale: 1,
  view: 'final',
  screenSpace: true,
  fullResolutionRays: false,
  probes: true,
  sky: true,
  worldRays: true,
  bouncedLight: true,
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
  fogAnisotropy: 0.6,
  aerialPerspective: 1,
  draw: 'all',
};

const share = is.number({ min: 0, max: 1 });

export const SETTING_CHECKS: Readonly<Record<keyof RenderSettingsState, Check>> = {
  quality: is.choice(QUALITIES),
  renderScale: is.number({ min: 0.1, max: 2 }),
  view: is.choice(VIEWS),
  screenSpace: is.boolean,
  fullResolutionRays: is.boolean,
  probes: is.boolean,
  sky: is.boolean,
  worldRays: is.boolean,
  bouncedLight: is.boolean,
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
  fogAnisotropy: is.number({ min: -0.9, max: 0.9 }),
  aerialPerspective: is.number({ min: 0, max: 100 }),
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
