import { readLocation, toUrl } from '#platform/engine/io/read';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { messageOf } from '../../../engine/errors.js';
import { resolveUrl } from '../../../engine/io/base-urls.js';
import { orIndex } from '../../../engine/io/checks.js';
import type { FileResolver } from '../../../engine/io/resolver.js';
import { fileName } from '../../formats/file-kind.js';
import { badFile, quoted } from '../../formats/refusals.js';
import { CLIFF_STYLE_NAMES } from './names.js';
import {
  BUILT_IN_SETTINGS,
  type CliffSettings,
  type CliffStyleSpec,
  DEFAULT_STYLE,
  isBareWord,
  isStyleName,
  overrideSettings,
} from './schema.js';

const LOCATION_FIELDS = ['tile', 'map', 'mask', 'include', 'exclude'] as const;

function parseStyleFile(bytes: Uint8Array, location: string | URL): Record<string, unknown> {
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw badFile(String(location), `a style is a JSON file in UTF-8, and this is not (${messageOf(error)}).`);
  }
  if (typeof content !== 'object' || content === null || Array.isArray(content)) {
    throw badFile(String(location), 'a style is a JSON object, as in { "style": "granite", "depth": 3 }.');
  }
  return content as Record<string, unknown>;
}

/** A location written in a style file is relative to that file. */
async function beside(file: URL, location: string, resolve?: FileResolver): Promise<string> {
  if (isBareWord(location)) return location;
  const isUrl = /^(https?|file|data|blob):/i.test(location);
  const moved = isUrl ? undefined : await resolve?.(location.replaceAll('\\', '/'), file);
  if (moved) return toUrl(moved).href;
  const reference = isUrl ? location : location.replaceAll('\\', '/').replace(/[#?%]/g, encodeURIComponent);
  if (!URL.canParse(reference, file)) throw badFile(file.href, `${quoted(location)} is neither a path nor a URL.`);
  return resolveUrl(reference, file).href;
}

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
  const { bytes, url: found } = await readLocation(asked);
  // A redirect that renames the file leads to a store of its own, and not to the folder with its art.
  const url = fileName(found) === fileName(asked) ? found : asked;
  const { style: parent, $schema: _, ...overrides } = parseStyleFile(bytes, style);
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
