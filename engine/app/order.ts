// The order of systems in a stage, and of render passes in a phase.
import { suggest } from '../check/spelling.js';
import { ScarpError } from '../errors.js';

/** A system or a render pass, as it is sorted. */
export interface Ordered {
  readonly name: string;
  readonly before?: readonly string[];
  readonly after?: readonly string[];
}

/** A name less the `?` that says that its bearer may be absent. */
function withoutMark(name: string): string {
  return name.replace(/\?$/, '');
}

function mentions(names: readonly string[] | undefined, { name }: Ordered): boolean {
  return names?.some((given) => withoutMark(given) === name) ?? false;
}

/** Keeps the order given, except that whatever an item must follow is moved to just before it. `kind` is for errors. */
export function sortByOrder<Item extends Ordered>(items: readonly Item[], kind: string): Item[] {
  const ordered = new Set<Item>();
  const place = (item: Item, waiting: readonly Item[]): void => {
    if (ordered.has(item)) return;
    if (waiting.includes(item)) {
      const loop = [...waiting.slice(waiting.indexOf(item)), item].map(({ name }) => `"${name}"`);
      throw new ScarpError('bad-usage', `${kind} wait for each other in a loop: ${loop.join(' after ')}.`);
    }
    for (const other of items) {
      if (mentions(item.after, other) || mentions(other.before, item)) place(other, [...waiting, item]);
    }
    ordered.add(item);
  };
  for (const item of items) place(item, []);
  return [...ordered];
}

/**
 * Throws if an item is ordered against one that is in another group, such as a stage, or against one that does not exist
 * and may not be absent. `mayBeAbsent` is asked about names that end in `?`.
 */
export function checkOrder<Group extends string>(
  item: Ordered & Record<Group, string>,
  all: readonly (Ordered & Record<Group, string>)[],
  { kind, group, mayBeAbsent }: { kind: string; group: Group; mayBeAbsent?: (name: string) => boolean },
): void {
  for (const given of [...(item.before ?? []), ...(item.after ?? [])]) {
    const name = withoutMark(given);
    const other = all.find((one) => one.name === name);
    if (other ? other[group] === item[group] : given !== name && (mayBeAbsent?.(name) ?? true)) continue;
    const names = all.map((one) => one.name);
    const cause = other
      ? `is in the ${group} "${other[group]}", not "${item[group]}".`
      : `does not exist. ${suggest(name, names)}`;
    throw new ScarpError('bad-usage', `The ${kind} "${item.name}" is ordered against "${name}", which ${cause}`);
  }
}
