import { type BiomeInputs, Habitat, habitatReach } from '../../assets/biomes/habitat.js';
import type { HeightField } from '../../assets/terrain/height-field.js';
import { grownBy } from '../../assets/terrain/regions.js';
import type { GroundQueries } from '../../components/ground.js';
import type { Region } from '../../engine/math/types.js';

/** The heights that a region's rules read. Null while they are not loaded. */
export function fieldAround(ground: GroundQueries, region: Region): HeightField | null {
  const { grid, field } = ground;
  if (field || !grid) return field;
  const patch = ground.read(grownBy(region, habitatReach(grid) + 2 * Math.max(...grid.cellSize)));
  if (!patch) return null;
  const window = { column: patch.column, row: patch.row, columns: patch.width, rows: patch.height };
  return {
    width: grid.width,
    height: grid.height,
    cellSize: grid.cellSize,
    heights: patch.heights,
    window,
    shaping: ground.detail?.shaping,
  };
}

/** A region's `Habitat` on the main thread, in a paged world too. Null while its heights are not loaded. */
export function habitatOf(ground: GroundQueries, inputs: BiomeInputs, region: Region): Habitat | null {
  const field = fieldAround(ground, region);
  return field && new Habitat(field, inputs, region);
}
