import { toUrl } from '#platform/engine/io/read';
import type { Region } from '../../engine/math/types.js';
import type { CliffLayout } from '../cliffs/layout.js';
import type { CliffStyleSpec } from '../cliffs/style/schema.js';
import { isBareWord } from '../formats/settings-file.js';
import { EVERYWHERE } from '../terrain/regions.js';

/** A region's cliffs, before their art is loaded. In a list, later areas win. */
export interface CliffAreaSpec {
  /** Default: everywhere. */
  readonly region?: Region;
  /** Null keeps the region bare. */
  readonly style: CliffStyleSpec | null;
}

/** The same style with absolute locations, which mean the same in a worker. */
export function located(spec: CliffStyleSpec): CliffStyleSpec {
  const locate = (location: string | URL | null | undefined): string | undefined => {
    if (location === null || location === undefined) return undefined;
    return isBareWord(String(location)) ? String(location) : toUrl(location).href;
  };
  const { style, tile, map, mask, include, exclude, rocks } = spec;
  return {
    ...spec,
    style: locate(style),
    tile: locate(tile),
    map: locate(map),
    mask: locate(mask),
    include: locate(include),
    exclude: locate(exclude),
    rocks: rocks?.map((rock) => toUrl(rock).href),
  };
}

/** Drops the areas that a later one, which lies everywhere, hides. */
export function withoutHidden(layout: CliffLayout): CliffLayout {
  const lastEverywhere = layout.findLastIndex(({ region }) => !region);
  return layout.slice(Math.max(0, lastEverywhere));
}

/** The regions of the areas that only one of two layouts has, or that have changed their order. */
export function differences(before: CliffLayout, after: CliffLayout): Region[] {
  const keysOf = (layout: CliffLayout): string[] =>
    layout.map(({ region, style }) => JSON.stringify([region, style?.fingerprint]));
  const changedIn = (layout: CliffLayout, other: CliffLayout): Region[] => {
    const keys = keysOf(layout);
    const shared = keysOf(other).filter((key) => keys.includes(key));
    let matched = 0;
    return layout.flatMap(({ region = EVERYWHERE }, index) => {
      if (keys[index] !== shared[matched]) return [region];
      matched++;
      return [];
    });
  };
  return [...changedIn(before, after), ...changedIn(after, before)];
}
