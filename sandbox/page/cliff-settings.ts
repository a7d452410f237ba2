import { CliffPatch, Ground } from 'scarp';
import { type CliffSettings, type CliffStyleSpec, fitCliffSizes, resolveCliffSettings } from 'scarp/cliffs';
import { inWorker } from './files/in-worker.js';
import { locationOf, nameOf } from './files/locations.js';
import { absolute, FILE_SETTINGS, filesIn, isFile } from './files/style-files.js';
import type { CliffValues } from './project.js';
import type { Sandbox } from './sandbox.js';

const { size: _, ...STYLE_FIELDS } = CliffPatch.schema;

/** Leaves everything to the style. */
export const NO_OVERRIDES: CliffValues = Object.fromEntries(Object.keys(STYLE_FIELDS).map((name) => [name, null]));

/** No ground of a heightmap is this steep. */
const BARE: CliffStyleSpec = { style: 'granite', method: 'stack', minSlope: 90 };

/** Every setting that a patch's values come to. */
export function settingsFrom({ size: _, ...spec }: CliffValues): Promise<CliffSettings> {
  const { tile, map, rocks } = spec;
  return resolveCliffSettings(spec.style === 'none' ? { ...BARE, tile, map, rocks } : spec);
}

/** Every setting of the largest patch, as streaming builds it. */
export function cliffSettingsOf({ world, patches }: Sandbox): Promise<CliffSettings> {
  if (patches.length === 0) return settingsFrom({ style: 'none' });
  const spec = world.get(patches[0], CliffPatch);
  const { grid } = world.resource(Ground);
  return settingsFrom({ ...spec, ...(grid && fitCliffSizes({ ...grid, heights: new Float32Array(0) }, spec)) });
}

/** Rejects values that streaming would refuse. It reads the files that `changed` may bring into use, for warnings. */
export async function checkCliffs(values: CliffValues, changed: readonly string[]): Promise<string[]> {
  // A bare patch takes anything, and would refuse it on getting a style.
  const settings = await settingsFrom(values.style === 'none' ? { ...values, style: null } : values);
  const files = filesIn(settings);
  if (files.length === 0 || !changed.some((name) => name === 'method' || FILE_SETTINGS.includes(name))) return [];
  const located = await absolute(settings);
  return inWorker(`Reading ${files.map(nameOf).join(', ')}`, (jobs) => jobs.checkStyle(located));
}

/** A style that suits any terrain. Null in a patch would only leave the masks to the style, so its file is rewritten. */
export async function withoutMasks(style: string): Promise<string> {
  if (!isFile(style)) return style;
  const { mask, include, exclude, ...others } = await resolveCliffSettings(style);
  return (mask ?? include ?? exclude) ? locationOf(new File([JSON.stringify(others)], nameOf(style))) : style;
}
