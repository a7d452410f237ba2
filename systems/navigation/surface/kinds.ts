import { applyUpdate, SurfaceFeed } from './copying.js';
import type { Surface } from './surface.js';

interface Weighed {
  readonly feed: SurfaceFeed;
  copy?: Surface;
}

const copies = new WeakMap<Surface, Weighed[]>();

/** The surface with one kind's costs in its cells. Where there are several kinds, that is a copy, which each call brings up to date. */
export function surfaceOfKind(surface: Surface, kind: number): Surface {
  const table = surface.costTables[kind];
  if (!table) return surface;
  const byKind = copies.get(surface) ?? [];
  copies.set(surface, byKind);
  byKind[kind] ??= { feed: new SurfaceFeed() };
  const weighed = byKind[kind];
  const update = weighed.feed.next(surface);
  if (update) {
    const { base, tiles, patches } = update;
    for (const { cells } of [...(base ? [base] : []), ...tiles.flatMap(([, floors]) => floors ?? []), ...patches]) {
      translate(cells as Uint8Array, table);
    }
    weighed.copy = applyUpdate(weighed.copy, { ...update, base: base && { ...base, costTables: [] } });
  }
  return weighed.copy as Surface;
}

export function translate(cells: Uint8Array, table: Uint8Array): Uint8Array {
  for (let at = 0; at < cells.length; at++) cells[at] = table[cells[at]];
  return cells;
}
