import { toUrl } from '#platform/engine/io/read';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { orIndex } from '../../../engine/io/checks.js';
import type { FileResolver } from '../../../engine/io/resolver.js';
import { badFile, quoted } from '../../formats/refusals.js';
import { beside, isBareWord, readSettingsFile } from '../../formats/settings-file.js';
import { CLIFF_STYLE_NAMES } from './names.js';
import {
  BUILT_IN_SETTINGS,
  type CliffSettings,
  type CliffStyleSpec,
  DEFAULT_STYLE,
  isStyleName,
  overrideSettings,
} from './schema.js';

const LOCATION_FIELDS = ['tile', 'map', 'mask', 'include', 'exclude'] as const;

async function resolveNamed(
  style: string | URL,
  visited: readonly string[],
  resolve?: FileResolver,
): Promise<CliffSettings> {
  if (isStyleName(style)) return BUILT_IN_SETTINGS[style];
  const name = String(style);
  if (isBareWord(name)) {
    throw badFile(quoted(name), `there is no such cliff style. Give ${CLIFF_STYLE_NAMES.join(', ')} or a .json file.`);
  }
  const asked = toUrl(style);
  if (visited.includes(asked.href)) throw badFile(name, 'this style is based on itself. Base it on a built-in one.');
  const { url, content } = await readSettingsFile(style, 'a style', '{ "style": "granite", "depth": 3 }');
  const { style: parent, ...overrides } = content;
  if (parent != null && typeof parent !== 'string') throw badFile(name, '"style" must be a name, a path or a URL.');
  const parentName = parent ?? DEFAULT_STYLE;
  const base = await resolveNamed(await beside(url, parentName, resolve), [...visited, asked.href], resolve);
  const settings = overrideSettings(base, overrides, name);
  for (const field of LOCATION_FIELDS) {
    const location = settings[field];
    if (overrides[field] && location) settings[field] = await beside(url, location, resolve);
  }
  if (overrides.rocks) settings.rocks = await Promise.all(settings.rocks.map((rock) => beside(url, rock, resolve)));
  return settings;
}

/** Follows a style to its built-in base, and gives every setting, with no art loaded. As JSON, it is a style file. */
export async function resolveCliffSettings(
  input: string | URL | CliffStyleSpec,
  options: { readonly resolve?: FileResolver } = {},
): Promise<CliffSettings> {
  check('resolveCliffSettings()', options, orIndex(is.object({ resolve: is.function })));
  const { style, ...overrides } = typeof input === 'string' || input instanceof URL ? { style: input } : input;
  return overrideSettings(
    await resolveNamed(style ?? DEFAULT_STYLE, [], options.resolve),
    overrides,
    'The cliff style',
  );
}
