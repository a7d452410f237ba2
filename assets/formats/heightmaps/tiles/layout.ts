import type { ScarpError } from '../../../../engine/errors.js';
import type { Vec2 } from '../../../../engine/math/types.js';
import { badFile } from '../../refusals.js';
import type { Georeference } from '../georeference.js';
import type { Tile } from './tile-reader.js';

/** Where tiles lie on one grid. */
export interface Layout {
  /** The column and the row of each tile's first sample. They may be negative. */
  readonly offsets: readonly Vec2[];
  /** Of column 0, row 0. */
  readonly place?: Georeference;
}

export function cannotJoin(tile: Tile, other: Tile, cause: string): ScarpError {
  return badFile(tile.name, `it cannot be joined to ${other.name}, as ${cause}`);
}
