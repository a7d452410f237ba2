// Elevation tiles often come with other rasters of the same ground: a quality mask, a count of sources, a hillshade.
import type { SampleWindow } from '../../../terrain/window.js';
import { type ReadHeightmapOptions, warnOf } from '../options.js';
import { meanOf } from '../raster.js';
import { middleOf } from '../raster-file.js';
import { cannotJoin } from './layout.js';
import type { Tile } from './tile-reader.js';

/** The side of the part of two tiles that is compared. */
const COMPARED_SAMPLES = 2048;
/** Two surveys of one place differ by less than this share of how far its heights lie from their mean. */
const SAME_GROUND = 0.25;

/** A patch, which leaves most of what is under it showing, may differ as it likes. */
function hidesOtherGround(upper: Float32Array, lower: Float32Array): boolean {
  const mean = meanOf(lower);
  let [ground, hidden, difference, spread] = [0, 0, 0, 0];
  for (let at = 0; at < lower.length; at++) {
    if (Number.isNaN(lower[at])) continue;
    ground++;
    if (Number.isNaN(upper[at])) continue;
    hidden++;
    difference += Math.abs(upper[at] - lower[at]);
    spread += Math.abs(lower[at] - mean);
  }
  return 2 * hidden > ground && difference > SAME_GROUND * spread;
}

async function middleValuesOf(tile: Tile): Promise<Float32Array> {
  const { values } = await tile.read(middleOf(tile, COMPARED_SAMPLES));
  tile.close();
  return values;
}

/** Refuses a tile that would replace another with something else, and warns of one that only has the same place. */
export async function checkTwins(
  tiles: readonly Tile[],
  windows: readonly SampleWindow[],
  options: ReadHeightmapOptions,
): Promise<void> {
  const seen = new Map<string, Tile>();
  let hasWarned = false;
  for (const [index, tile] of tiles.entries()) {
    const key = JSON.stringify(windows[index]);
    const twin = seen.get(key);
    seen.set(key, tile);
    if (!twin) continue;
    if (hidesOtherGround(await middleValuesOf(tile), await middleValuesOf(twin))) {
      throw cannotJoin(
        tile,
        twin,
        'they cover the same ground with unlike values. Leave out the one that is not heights.',
      );
    }
    if (!hasWarned)
      warnOf({ ...options, name: tile.name }, `it covers the same ground as ${twin.name}, and lies on top of it.`);
    hasWarned = true;
  }
}
