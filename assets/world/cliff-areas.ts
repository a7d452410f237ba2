import { toUrl } from '#platform/engine/io/read';
import type { Region } from '../../engine/math/types.js';
import { type CliffStyleSpec, isBareWord } from '../cliffs/style/schema.js';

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
