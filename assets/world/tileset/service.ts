import { readLocation } from '#platform/engine/io/read';
import { messageOf, ScarpError } from '../../../engine/errors.js';
import { ReadError, type ReadFailure } from '../../../engine/io/read-error.js';
import { type Transferred, transferred } from '../../../engine/workers/transfer.js';
import { decodeImage } from '../../formats/images/decode-image.js';
import { badFile } from '../../formats/refusals.js';
import type { ChunkAddress, ChunkGrid } from '../grid.js';
import { IN_SUBTREE, ROW, type TileTable } from './chunk-index.js';
import { decodeChunk } from './decode-chunk.js';
import { isWhole } from './files.js';
import { decodeGroundPage } from './ground-page.js';
import { fromTileBox, readSubtree, readTileset, type Tile } from './manifest.js';

function tableOf(root: Tile): TileTable {
  const tiles = [root];
  const rows: number[] = [];
  const subtrees: Record<number, string> = {};
  const pages: Record<number, string> = {};
  const nameIn = (tile: Tile): string => tile.content?.uri.replace('../', '') ?? '';
  for (const [row, { boundingVolume, geometricError, extras, children = [] }] of tiles.entries()) {
    const { min, max } = fromTileBox(boundingVolume.box);
    const slots = rows.length + ROW.children;
    rows.push(...min, ...max, geometricError, extras.bytes, 0, 0, 0, 0);
    if (extras.ground) pages[row] = extras.ground;
    if (extras.subtree) {
      subtrees[row] = nameIn(children[0]);
      for (const quadrant of extras.subtree) rows[slots + quadrant] = IN_SUBTREE;
    } else for (const child of children) rows[slots + child.extras.quadrant] = tiles.push(child) - 1;
  }
  return { rows: new Float64Array(rows), names: tiles.map(nameIn), subtrees, pages };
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
    return { world, table: tableOf(root), foundAt: foundAt.href };
  }),
  subtree: fetching((bytes, { url, grid, root }: FileOrder & { grid: ChunkGrid; root: ChunkAddress }) =>
    tableOf(readSubtree(bytes, url, grid, root)),
  ),
  chunk: fetching(decodeChunk),
  groundPage: fetching((bytes, order: FileOrder & { samples: number; stepMetres: number }) =>
    decodeGroundPage(bytes, order.samples, order.stepMetres),
  ),
  buffer: fetching((bytes) => bytes),
  image: fetching((bytes, { url }) => decodeImage(bytes, url)),
};

export type TilesetService = typeof tilesetService;
