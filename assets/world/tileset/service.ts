import { readLocation } from '#platform/engine/io/read';
import { messageOf, ScarpError } from '../../../engine/errors.js';
import { ReadError, type ReadFailure } from '../../../engine/io/read-error.js';
import { type Transferred, transferred } from '../../../engine/workers/transfer.js';
import { decodeImage } from '../../formats/images/decode-image.js';
import { badFile } from '../../formats/refusals.js';
import { rootOf } from '../grid.js';
import { type ChunkIndex, ROW } from './chunk-index.js';
import { decodeChunk } from './decode-chunk.js';
import { isWhole } from './files.js';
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

export interface FileOrder {
  readonly url: string;
  /** Relative to the tileset, for a file whose name holds its checksum. */
  readonly name?: string;
  readonly timeoutSeconds: number;
  readonly cache: RequestCache;
}

/** A read that failed is a value, because an error would lose its prospects on its way to the main thread. */
export type Fetched<Value> = { readonly value: Value } | { readonly message: string; readonly failure: ReadFailure };

/** A job that downloads a file, checks it and decodes it. One that is whole and still cannot be decoded never will be. */
function fetching<Value, Order extends FileOrder = FileOrder>(
  decode: (bytes: Uint8Array<ArrayBuffer>, order: Order, foundAt: URL) => Promise<Value> | Value,
) {
  return async (order: Order, signal: AbortSignal): Promise<Transferred<Fetched<Value>>> => {
    const { url, name, timeoutSeconds, cache } = order;
    try {
      const { bytes, url: foundAt } = await readLocation(url, { signal, timeoutSeconds, cache, waitIfBusy: false });
      if (name && !isWhole(name, bytes)) {
        throw new ScarpError('io', `${url}: the file is cut off or damaged. Upload it again, or bake again.`);
      }
      return transferred({ value: await decode(bytes, order, foundAt) });
    } catch (error) {
      if (error instanceof ReadError) {
        const { message, retryable, busy, retryAfterMs } = error;
        return transferred({ message, failure: { retryable, busy, retryAfterMs } });
      }
      throw error instanceof ScarpError ? error : badFile(url, `it cannot be decoded (${messageOf(error)}).`);
    }
  };
}

/** A worker that downloads, checks and decodes the files of a baked world. Its jobs are meant to run concurrently. */
export const tilesetService = {
  tileset: fetching((bytes, { url }, foundAt) => {
    const { world, root } = readTileset(bytes, url);
    return { world, index: indexTiles(root, rootOf(world).level), foundAt: foundAt.href };
  }),
  chunk: fetching(decodeChunk),
  groundPage: fetching((bytes, order: FileOrder & { samples: number; stepMetres: number }) =>
    decodeGroundPage(bytes, order.samples, order.stepMetres),
  ),
  buffer: fetching((bytes) => bytes),
  image: fetching((bytes, { url }) => decodeImage(bytes, url)),
};

export type TilesetService = typeof tilesetService;
