import { heightAt } from '../../terrain/height-field.js';
import { coarseHeightAt } from '../../terrain/lattice.js';
import { type ShapedGround, shapedGroundOf } from '../../terrain/shaping/shaped-ground.js';
import { shapes } from '../../terrain/shaping/shaping.js';
import { halvingsAt, spanOf } from '../grid.js';
import type { ChunkInputs } from './layer.js';

/** The shaped ground that a chunk's terrain is made from. Undefined where that is made from the source. */
export function drawnGroundOf({ field, address: { level }, region, step }: ChunkInputs): ShapedGround | undefined {
  const isShaped = step === 1 && (shapes(field.shaping, region) || spanOf(field, level) < 1);
  return isShaped ? shapedGroundOf(field, halvingsAt(field, level)) : undefined;
}

/** The height of a chunk's own terrain. */
export function drawnHeightOf(chunk: ChunkInputs): (x: number, z: number) => number {
  const { field, step } = chunk;
  const ground = drawnGroundOf(chunk);
  if (ground) return (x, z) => ground.heightAt(x, z);
  return (x, z) => {
    const fine = heightAt(field, x, z);
    if (step === 1 || Number.isNaN(fine)) return fine;
    const coarse = coarseHeightAt(field, step, x, z);
    return Number.isNaN(coarse) ? fine : coarse;
  };
}
