// The order of systems in a stage, and of render passes in a phase.
import { ScarpError } from '../errors.js';

interface Ordered {
  readonly name: string;
  readonly before?: readonly string[];
  readonly after?: readonly string[];
}

/** A name less the `?` that says that its bearer may be absent. */
export function withoutMark(name: string): string {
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
