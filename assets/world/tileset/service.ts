import { messageOf, ScarpError } from '../../../engine/errors.js';
import { transferred } from '../../../engine/workers/transfer.js';
import { decodeImage } from '../../formats/images/decode-image.js';
import { badFile } from '../../formats/refusals.js';
import { rootOf } from '../grid.js';
import { type ChunkIndex, ROW } from './chunk-index.js';
import { decodeChunk } from './decode-chunk.js';
import { checkWhole, type WorldFile } from './files.js';
import { decodeGroundPage } from './ground-page.js';
import { fromTileBox, readTileset, type Tile } from './manifest.js';

function indexTiles(root: Tile, rootLevel: number): ChunkIndex {
  const tiles = [root];
  const rows: number[] = [];
  for (const tile of tiles) {
    const { min, max } = fromTileBox(tile.boundingVolume.box);
    const start = rows.length;
    rows.push(...min, ...max, tile.geometricError, tile.extras.bytes, 0, 0, 0, 0);
    for (const child of tile.children ?? []) rows[start + ROW.children + child.extras.quadrant] = tiles.push(child) - 1;
  }
  return { rootLevel, rows: new Float64Array(rows), names: tiles.map(({ content }) => content.uri) };
}

/** Checks a file, and decodes it. One that is whole and still cannot be decoded will never be. */
async function decoded<Value>(file: WorldFile, decode: (bytes: Uint8Array) => Promise<Value> | Value) {
  checkWhole(file);
  try {
    return transferred(await decode(file.bytes));
  } catch (error) {
    throw error instanceof ScarpError ? error : badFile(file.location, `it cannot be decoded (${messageOf(error)}).`);
  }
}

/** A worker that checks and decodes the files of a baked world. */
export const tilesetService = {
  tileset({ bytes, location }: WorldFile) {
    const { world, root } = readTileset(bytes, location);
    const index = indexTiles(root, rootOf(world).level);
    return transferred({ world, index }, [index.rows.buffer as ArrayBuffer]);
  },
  chunk: (file: WorldFile) => decoded(file, decodeChunk),
  groundPage: (file: WorldFile & { samples: number; stepMetres: number }) =>
    decoded(file, (bytes) => decodeGroundPage(bytes, file.samples, file.stepMetres)),
  buffer: (file: WorldFile) => decoded(file, () => file.bytes),
  image: (file: WorldFile) => decoded(file, (bytes) => decodeImage(bytes, file.location)),
};

export type TilesetService = typeof tilesetService;
