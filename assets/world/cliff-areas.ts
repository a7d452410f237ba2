import { toUrl } from '#platform/engine/io/read';
import type { Region } from '../../engine/math/types.js';
import type { CliffStyleSpec } from '../cliffs/index.js';

/** A region's cliffs, before their art is loaded. In a list, later areas win. */
export interface CliffArea {
  /** Default: everywhere. */
  readonly region?: Region;
  /** Null keeps the region bare. */
  readonly style: CliffStyleSpec | null;
}

const BUILT_IN_NAME = /^[\w-]*$/;

/** The same style with absolute locations, which mean the same in a worker. */
export function located(spec: CliffStyleSpec): CliffStyleSpec {
  const locate = (location: string | URL | null | undefined): string | undefined => {
    if (location === null || location === undefined) return undefined;
    return BUILT_IN_NAME.test(String(location)) ? String(location) : toUrl(location).href;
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
