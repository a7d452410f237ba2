// Weights that a game paints onto the world. Only the tiles that have been painted are kept.
import { ScarpError } from '../../engine/errors.js';
import { clamp, mix } from '../../engine/math/scalar.js';
import type { Region } from '../../engine/math/types.js';

/** One kind of paint: tiles of bytes, by `column,row`. A tile is replaced, never changed in place. */
export type PaintTiles = Readonly<Record<string, Uint8Array>>;

/** Gives the new weight of a point, from 0 to 1. */
export type PaintBrush = (weight: number, x: number, z: number) => number;

/** Between two samples of paint. */
export const PAINT_METRES = 2;
const TILE_SAMPLES = 32;

export function painted(tiles: PaintTiles, region: Region, brush: PaintBrush): PaintTiles {
  const result = { ...tiles };
  const [left, top] = [region.minX, region.minZ].map((metres) => Math.ceil(metres / PAINT_METRES));
  const [right, bottom] = [region.maxX, region.maxZ].map((metres) => Math.floor(metres / PAINT_METRES));
  for (let down = Math.floor(top / TILE_SAMPLES); down * TILE_SAMPLES <= bottom; down++) {
    for (let across = Math.floor(left / TILE_SAMPLES); across * TILE_SAMPLES <= right; across++) {
      const key = `${across},${down}`;
      const tile = (tiles[key] ?? new Uint8Array(TILE_SAMPLES * TILE_SAMPLES)).map((code, at) => {
        const column = across * TILE_SAMPLES + (at % TILE_SAMPLES);
        const row = down * TILE_SAMPLES + Math.floor(at / TILE_SAMPLES);
        if (column < left || column > right || row < top || row > bottom) return code;
        const weight = brush(code / 255, column * PAINT_METRES, row * PAINT_METRES);
        if (typeof weight !== 'number' || Number.isNaN(weight))
          throw new ScarpError('bad-usage', `paint(): the brush must return a weight from 0 to 1, not ${weight}.`);
        return Math.round(255 * clamp(weight, 0, 1));
      });
      if (tile.some(Boolean)) result[key] = tile;
      else delete result[key];
    }
  }
  return result;
}

/** A number for a tile of a map of up to 4,000 km. */
const tileNumber = (across: number, down: number): number => down * 65536 + across;

export function paintWeight(tiles: PaintTiles = {}): (x: number, z: number) => number {
  const numbered = new Map<number, Uint8Array>();
  for (const [key, tile] of Object.entries(tiles)) {
    const [across, down] = key.split(',').map(Number);
    numbered.set(tileNumber(across, down), tile);
  }
  if (numbered.size === 0) return () => 0;
  const codeAt = (column: number, row: number): number => {
    const across = Math.floor(column / TILE_SAMPLES);
    const down = Math.floor(row / TILE_SAMPLES);
    const tile = numbered.get(tileNumber(across, down));
    return tile ? tile[(row - down * TILE_SAMPLES) * TILE_SAMPLES + column - across * TILE_SAMPLES] : 0;
  };
  return (x, z) => {
    const column = Math.floor(x / PAINT_METRES);
    const row = Math.floor(z / PAINT_METRES);
    const east = x / PAINT_METRES - column;
    const upper = mix(codeAt(column, row), codeAt(column + 1, row), east);
    return mix(upper, mix(codeAt(column, row + 1), codeAt(column + 1, row + 1), east), z / PAINT_METRES - row) / 255;
  };
}
