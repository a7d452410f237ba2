// Bundlers rewrite a layer's text, so a game tells whether its code is the one that was baked by what it builds.
import { hash } from '../../../engine/math/hash.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { mapWindow, NO_SAMPLES, type SampleWindow } from '../../terrain/window.js';
import { buildChunk } from '../build-chunk.js';
import { type ChunkGrid, spanOf } from '../grid.js';
import { partReadBy } from '../live/height-reader.js';
import type { LayerBuilder } from './layer.js';

type World = ChunkGrid & { readonly heightRange: Vec2 };

const TERRACES = 4;
/** The rise for each metre across the trial chunk, at its steepest. */
const STEEPEST = 0.8;
/** Numbers are rounded, since `Math.sin` and its kin differ in their last digits between JavaScript engines. */
const STEPS_PER_UNIT = 1024;

/** Terraces from the world's lowest ground to its highest, each of which grows steeper along z. */
function trialHeights(world: World, first: Vec2, window: SampleWindow): Float32Array<ArrayBuffer> {
  const [sideX, sideZ] = world.cellSize.map((metres) => metres * spanOf(world, 0));
  return mapWindow(new Float32Array(window.columns * window.rows), world, window, (_, x, z) => {
    const terrace = clamp(Math.floor(TERRACES * (x / sideX - first[0])), 0, TERRACES - 1);
    const along = z / sideZ - first[1];
    return mix(...world.heightRange, (terrace + 0.5) / TERRACES) + (STEEPEST * sideZ * along * along) / 2;
  });
}

function hashOf(value: unknown): number {
  if (typeof value === 'string') return hashOf(Array.from(value, (letter) => letter.charCodeAt(0)));
  if (typeof value !== 'object' || value === null) return Math.round(STEPS_PER_UNIT * Number(value)) | 0;
  const parts = ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : Object.values(value);
  return parts.reduce((sum: number, part) => hash(sum, hashOf(part)), parts.length);
}

/** A hash of the chunk in the middle of a world, built on made-up ground. Undefined if the layer cannot be built so. */
export async function probeLayer(layer: LayerBuilder, world: World): Promise<number | undefined> {
  const { width, height, cellSize, leafCells } = world;
  const [x, z] = [width, height].map((samples) => Math.floor((samples - 1) / 2 / spanOf(world, 0)));
  const address = { level: 0, x, z };
  const field = { width, height, cellSize, leafCells, heights: new Float32Array(0), window: NO_SAMPLES };
  const read = async (window: SampleWindow) => trialHeights(world, [x, z], window);
  try {
    const { layers } = await buildChunk(await partReadBy({ field, read }, [layer], address), [layer], address);
    return hashOf([layers[0].parts, layers[0].data]);
  } catch {
    return undefined;
  }
}
