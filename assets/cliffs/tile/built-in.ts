import { bedTile } from '../strata/bed-tile.js';
import type { CliffStyleName } from '../style/schema.js';
import type { Tile, TileArt } from './tile.js';

/** Lengths are metres at the style's own tile size. */
const TILES: Readonly<Record<CliffStyleName, () => Tile>> = {
  sandstone: () =>
    bedTile(
      {
        seed: 11,
        period: 48,
        bedThickness: 4,
        blockWidth: 7,
        section: [
          [0, 0.4],
          [1, -0.4],
        ],
        bedPush: 0.3,
        outcropPush: 0.15,
        blockPush: 0.16,
        twist: 0.14,
        lean: 0,
        slant: 0.25,
        wander: 0.15,
        cracks: 0.25,
        bends: 0.4,
      },
      { droop: 1.2 },
    ),
  granite: () =>
    bedTile(
      {
        seed: 5,
        period: 48,
        bedThickness: 6,
        blockWidth: 10,
        section: [
          [0, -0.15],
          [0.45, 0.1],
          [1, -0.15],
        ],
        bedPush: 0.2,
        outcropPush: 0.2,
        blockPush: 0.15,
        twist: 0.3,
        lean: 0.6,
        slant: 0.8,
        wander: 0.4,
        cracks: 0.1,
        bends: 0.25,
      },
      { upright: true, droop: 0.8 },
    ),
  basalt: () =>
    bedTile(
      {
        seed: 3,
        period: 32,
        bedThickness: 2.3,
        blockWidth: 10,
        section: [
          [0, -0.2],
          [0.5, 0.15],
          [1, -0.2],
        ],
        bedPush: 0.1,
        outcropPush: 0.2,
        blockPush: 0.08,
        twist: 0.05,
        lean: 0.7,
        slant: 0.1,
        wander: 0.15,
        cracks: 0,
        bends: 0,
      },
      { upright: true, droop: 1 },
    ),
};

/** Layered sandstone, jointed granite or columnar basalt. */
export function builtInTile(name: CliffStyleName): TileArt {
  return { tile: TILES[name](), materials: [null], continuous: name === 'sandstone' };
}
