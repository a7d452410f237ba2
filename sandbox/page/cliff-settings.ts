import { CliffPatch, Ground } from 'scarp';
import { type CliffSettings, type CliffStyleSpec, fitCliffSizes, resolveCliffSettings } from 'scarp/cliffs';
import type { CliffValues, Sandbox } from './sandbox.js';

const { size: _, ...STYLE_FIELDS } = CliffPatch.schema;

/** Leaves everything to the style. */
export const NO_OVERRIDES: CliffValues = Object.fromEntries(Object.keys(STYLE_FIELDS).map((name) => [name, null]));

/** No ground of a heightmap is this steep. */
const BARE: CliffStyleSpec = { style: 'granite', method: 'stack', minSlope: 90 };

/** Every setting of the largest patch as streaming builds it, or as it would with `changes`. */
export function cliffSettingsOf({ world, patches }: Sandbox, changes: CliffValues = {}): Promise<CliffSettings> {
  const { size: _, ...spec } = { ...(patches.length > 0 && world.get(patches[0], CliffPatch)), ...changes };
  if (spec.style === 'none' || Object.keys(spec).length === 0) return resolveCliffSettings(BARE);
  const { field } = world.resource(Ground);
  return resolveCliffSettings({ ...spec, ...(field && fitCliffSizes(field, spec)) });
}
