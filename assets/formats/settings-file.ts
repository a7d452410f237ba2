// The JSON files that name other files: cliff styles and biomes.
import { readLocation, toUrl } from '#platform/engine/io/read';
import { messageOf } from '../../engine/errors.js';
import { resolveUrl } from '../../engine/io/base-urls.js';
import type { FileResolver } from '../../engine/io/resolver.js';
import { fileName } from './file-kind.js';
import { badFile, quoted } from './refusals.js';

/** A bare word can only be meant as a built-in name. */
export const isBareWord = (text: string): boolean => /^[\w-]*$/.test(text);

/** Gives a file's settings, and the URL that its paths are relative to. `kind` and `example` are for messages. */
export async function readSettingsFile(
  location: string | URL,
  kind: string,
  example: string,
): Promise<{ url: URL; content: Record<string, unknown> }> {
  const asked = toUrl(location);
  const { bytes, url: found } = await readLocation(asked);
  let parsed: unknown;
  try {
    parsed = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw badFile(String(location), `${kind} is a JSON file in UTF-8, and this is not (${messageOf(error)}).`);
  }
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) {
    throw badFile(String(location), `${kind} is a JSON object, as in ${example}.`);
  }
  const { $schema: _, ...content } = parsed as Record<string, unknown>;
  // A redirect that renames the file leads to a store of its own, and not to the folder with its art.
  return { url: fileName(found) === fileName(asked) ? found : asked, content };
}

/** A location written in a file is relative to that file. */
export async function beside(file: URL, location: string, resolve?: FileResolver): Promise<string> {
  if (isBareWord(location)) return location;
  const isUrl = /^(https?|file|data|blob):/i.test(location);
  const moved = isUrl ? undefined : await resolve?.(location.replaceAll('\\', '/'), file);
  if (moved) return toUrl(moved).href;
  const reference = isUrl ? location : location.replaceAll('\\', '/').replace(/[#?%]/g, encodeURIComponent);
  if (!URL.canParse(reference, file)) throw badFile(file.href, `${quoted(location)} is neither a path nor a URL.`);
  return resolveUrl(reference, file).href;
}
