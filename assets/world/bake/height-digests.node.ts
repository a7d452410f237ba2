import { crc32 } from 'node:zlib';
import type { Region } from '../../../engine/math/types.js';
import type { HeightField } from '../../terrain/height-field.js';
import { pagesOf, readWindow, wholeWindow, windowIn } from '../../terrain/window.js';

const BLOCK_SAMPLES = 32;

/** A checksum for each small square of a field, so that a chunk's inputs are known without reading them all again. */
export function digestBlocks(field: HeightField): Uint32Array {
  const blocks = pagesOf(wholeWindow(field), BLOCK_SAMPLES);
  return Uint32Array.from(blocks, (block) => crc32(readWindow(field.heights, field.width, block)));
}

/** The checksums of the blocks that hold a region's samples. */
export function digestsIn(field: HeightField, digests: Uint32Array, region: Region): Uint32Array {
  const samples = windowIn(field, region);
  const column = Math.floor(samples.column / BLOCK_SAMPLES);
  const row = Math.floor(samples.row / BLOCK_SAMPLES);
  const columns = Math.ceil((samples.column + samples.columns) / BLOCK_SAMPLES) - column;
  const rows = Math.ceil((samples.row + samples.rows) / BLOCK_SAMPLES) - row;
  return readWindow(digests, Math.ceil(field.width / BLOCK_SAMPLES), { column, row, columns, rows });
}
