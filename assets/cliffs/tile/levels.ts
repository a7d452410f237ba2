import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { Tile } from './tile.js';

/** As shares of the depth. */
const LEVEL_ERRORS = [0.15, 0.3, 0.6];

/**
 * A tile and coarser versions of it, finest first. Its outline is kept, so each still repeats.
 * `aspect` is its width divided by its depth, as it will be laid.
 */
export async function tileLevels(tile: Tile, aspect: number): Promise<Tile[]> {
  await MeshoptSimplifier.ready;
  const positions = tile.positions.map((value, at) => (at % 3 === 1 ? value : value * aspect));
  // Where two materials meet there is no seam to keep, once hard edges may go.
  const mixed = tile.parts.some((part) => part !== tile.parts[0]) || tile.uvs !== undefined;
  const coarser = LEVEL_ERRORS.map((error) => {
    const [indices] = MeshoptSimplifier.simplify(tile.indices, positions, 3, 0, error, [
      'LockBorder',
      'ErrorAbsolute',
      ...(mixed ? [] : (['Permissive'] as const)),
    ]);
    return { ...tile, indices, error };
  });
  return [tile, ...coarser];
}
