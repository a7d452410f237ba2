import type { Region } from '../../../engine/math/types.js';
import type { Trip } from '../planning/trip.js';
import type { Surface } from '../surface/surface.js';

/** What a tick works on. */
export interface Round {
  readonly entities: Readonly<Uint32Array>;
  /** By entity. */
  readonly trips: readonly (Trip | undefined)[];
  readonly surface: Surface;
  /** Where agents must not glide. */
  readonly trouble: readonly Region[];
  /** Whether agents may be above one another. */
  readonly storeys: boolean;
}
