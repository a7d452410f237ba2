import { ScarpError } from '../../../engine/errors.js';
import { pause } from '../../../engine/io/retry.js';
import type { HeightField } from '../../terrain/height-field.js';
import { grownBy } from '../../terrain/regions.js';
import { shapingIn } from '../../terrain/shaping/shaping.js';
import { copyOverlap, regionAround, type SampleWindow, wholeWindow, windowIn } from '../../terrain/window.js';
import { inputsAt, type LayerInputs, type Place, regionReadBy } from '../layers/inputs.js';
import { terrainLayer } from '../layers/terrain-layer.js';

/** Where the heights that live workers are sent come from. */
export interface HeightReader {
  /** That of a paged world holds no heights. */
  readonly field: HeightField;
  /** A copy, as it was at some time after the call. */
  read(window: SampleWindow): Promise<Float32Array<ArrayBuffer>>;
}

export interface FieldPart extends HeightField {
  readonly heights: Float32Array<ArrayBuffer>;
  readonly window: SampleWindow;
}

/** A coarse chunk reads much of the map. Frames run between the slices in which that is copied. */
const SLICE_SAMPLES = 2 ** 20;
/** A layer may look at the cell that its reach ends in. */
const MARGIN_CELLS = 2;
const WIDENINGS_CELLS = [0, 128, 1024];

export function readerOf(field: HeightField): HeightReader {
  return {
    field,
    async read(window) {
      const heights = new Float32Array(window.columns * window.rows);
      const rows = Math.ceil(SLICE_SAMPLES / window.columns);
      for (let down = 0; down < window.rows; down += rows) {
        if (down > 0) await pause(0);
        const slice = { ...window, row: window.row + down, rows: Math.min(rows, window.rows - down) };
        copyOverlap(field.heights, wholeWindow(field), heights.subarray(down * window.columns), slice);
      }
      return heights;
    },
  };
}

/** The part of a field that some layers say that they read to build a place, with `cells` more. It holds what the terrain reads. */
export async function partReadBy(
  reader: HeightReader,
  layers: readonly LayerInputs[],
  place: Place,
  cells = 0,
): Promise<FieldPart> {
  const { field } = reader;
  const margin = (inputsAt({}, field, place).step + MARGIN_CELLS + cells) * Math.max(...field.cellSize);
  const window = windowIn(field, grownBy(regionReadBy([terrainLayer, ...layers], field, place), margin));
  const heights = await reader.read(window);
  return { ...field, window, heights, shaping: shapingIn(field.shaping, regionAround(field, window)) };
}

/**
 * Runs a job on the part that it reads. It gives undefined if it read further, as a rock may that is moved far onto
 * coarse ground, and is then run again on a wider part.
 */
export async function withPartReadBy<Result>(
  reader: HeightReader,
  layers: readonly (LayerInputs & { readonly name: string })[],
  place: Place,
  job: (part: FieldPart) => Promise<Result | undefined>,
): Promise<Result> {
  for (const cells of reader.field.window ? WIDENINGS_CELLS : [...WIDENINGS_CELLS, Infinity]) {
    const result = await job(await partReadBy(reader, layers, place, cells));
    if (result !== undefined) return result;
  }
  const cause = `The chunk layer "${layers[0].name}" reads heights over ${WIDENINGS_CELLS.at(-1)} cells beyond its reach`;
  throw new ScarpError('limit', `${cause}, which a paged world does not allow. Give it a true reach.`);
}
