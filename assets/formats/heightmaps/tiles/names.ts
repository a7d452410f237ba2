// The two ways in which tiles are named after their places.
import { fileName } from '../../file-kind.js';

/** The deepest zoom of a web map. */
const MAX_ZOOM = 30;

export interface TileIndex {
  readonly x: number;
  readonly y: number;
  /** Only for a tile of a web map. */
  readonly zoom?: number;
}

/** For `hill_x0_y1.png` or `hill_y1_x0.png`, and for `12/2125/1457.png` or `12-2125-1457.png`. */
export function indexInName(location: string | URL): TileIndex | undefined {
  const name = fileName(location);
  const numbered = /(?:^|[^a-z])([xy])(-?\d+)[-_ ]?(?!\1)[xy](-?\d+)(?![\da-z])/i.exec(name);
  if (numbered) {
    const [first, second] = [Number(numbered[2]), Number(numbered[3])];
    return numbered[1].toLowerCase() === 'x' ? { x: first, y: second } : { x: second, y: first };
  }
  const path = String(location).slice(0, String(location).lastIndexOf(name)) + name;
  const web = /(?:^|\D)(\d{1,2})([-_/\\])(\d+)\2(\d+)(?:(?:@|%40)\dx)?\.\w+$/.exec(path);
  if (!web) return undefined;
  const [zoom, x, y] = [web[1], web[3], web[4]].map(Number);
  return zoom <= MAX_ZOOM && Math.max(x, y) < 2 ** zoom ? { x, y, zoom } : undefined;
}
