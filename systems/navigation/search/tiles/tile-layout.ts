// The grid is cut into square tiles that share their border cells, so every step lies within some tile.

/** The steps along a side of a tile. */
export const TILE_STEPS = 32;
export const TILE_BITS = 5;
export const BORDER_CELLS = 4 * TILE_STEPS;
/** A tile numbers the nodes of its top and left sides. */
export const TILE_NODES = 2 * TILE_STEPS;
/** A tile's cells are laid out in rows of this length, with a blocked cell all round. */
export const ROW = TILE_STEPS + 3;
export const NOT_BORDER = 255;

export const placeOf = (across: number, down: number): number => (down + 1) * ROW + across + 1;

const BORDER = Array.from({ length: (TILE_STEPS + 1) ** 2 }, (_, at) => [
  at % (TILE_STEPS + 1),
  Math.floor(at / (TILE_STEPS + 1)),
]).filter((cell) => cell.some((part) => part % TILE_STEPS === 0));

/** For each of a tile's border cells, its place among the tile's cells, and the reverse. */
export const BORDER_PLACES = Int32Array.from(BORDER, ([across, down]) => placeOf(across, down));
export const BORDER_AT = new Uint8Array(ROW * ROW).fill(NOT_BORDER);
BORDER_PLACES.forEach((place, border) => {
  BORDER_AT[place] = border;
});

/** For each of a tile's border cells, its node less the tile's first. */
export function nodeOffsets(tilesAcross: number): Int32Array {
  return Int32Array.from(BORDER, ([across, down]) => {
    const owner = (down >> TILE_BITS) * tilesAcross + (across >> TILE_BITS);
    return TILE_NODES * owner + (down % TILE_STEPS === 0 ? across % TILE_STEPS : TILE_STEPS + down);
  });
}
