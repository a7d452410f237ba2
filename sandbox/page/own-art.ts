// A person's own tile, map and rocks, which stay theirs whichever style file brought them.
import type { CliffMethod, CliffSettings } from 'scarp/cliffs';
import { settingsFrom } from './cliff-settings.js';
import { nameOf } from './files/locations.js';
import { filesIn, isFile } from './files/style-files.js';
import type { CliffValues } from './project.js';

/** The method that uses each kind of art. */
const METHODS = { tile: 'tile', map: 'displace', rocks: 'stack' } as const;
type Art = keyof typeof METHODS;
const ARTS = Object.keys(METHODS) as Art[];

export const NO_OWN_ART: CliffValues = { tile: null, map: null, rocks: null };

/** The names of the files that the values give for some kinds of art. */
export function artNames(values: CliffValues | CliffSettings, arts: readonly Art[] = ARTS): string[] {
  return arts.flatMap((art) => filesIn({ [art]: values[art] })).map(nameOf);
}

/** The nearest method that uses a kind of art. */
export function methodWith(art: Art, method: CliffMethod): CliffMethod {
  const stacks = method.endsWith('stack');
  if (art === 'rocks') return stacks ? method : (`${method}+stack` as CliffMethod);
  return stacks ? `${METHODS[art]}+stack` : METHODS[art];
}

/** Says which art a change of settings puts out of use, if any. */
export function artReplaced(before: CliffSettings, after: CliffSettings): string[] {
  // An export puts a count before each name.
  const plain = (name: string): string => name.replace(/^\w+-\d+-/, '');
  const kept = artNames(after).map(plain);
  const gone = artNames(before).filter((name) => !kept.includes(plain(name)));
  return gone.length > 0 ? [`The cliffs no longer use ${gone.join(', ')}.`] : [];
}

/**
 * What to set on a patch for `given` to take effect, and what to say of it. A new style keeps each kind of own art
 * that it has none of itself.
 */
export async function keepingOwnArt(
  held: CliffValues,
  given: CliffValues,
): Promise<{ values: CliffValues; notes: string[] }> {
  const before = await settingsFrom(held);
  const values = { ...given };
  const notes: string[] = [];
  if ('style' in given && given.style !== held.style) {
    const bare = await settingsFrom({ style: given.style });
    const { method: chosen } = await settingsFrom({ ...held, ...given });
    let method = chosen;
    for (const art of ARTS.filter((one) => !given[one])) {
      const names = artNames(before, [art]);
      if (names.length === 0) continue;
      const isReplaced = artNames(bare, [art]).length > 0;
      Object.assign(values, { [art]: isReplaced ? null : before[art] });
      if (isReplaced || given.style === 'none') continue;
      // A style file's own way to build the faces stands, and rocks go with any.
      const wasInUse = (held.method ?? before.method).includes(METHODS[art]);
      if (wasInUse && (art === 'rocks' || !isFile(given.style))) method = methodWith(art, method);
      const use = method.includes(METHODS[art]) ? '' : `, for the ${METHODS[art]} method`;
      notes.push(`The cliffs keep ${names.join(', ')}${use}.`);
    }
    if (method !== chosen) values.method = method;
  }
  return { values, notes: [...notes, ...artReplaced(before, await settingsFrom({ ...held, ...values }))] };
}
