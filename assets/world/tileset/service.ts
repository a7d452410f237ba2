import { readBytes } from '#platform/engine/io/read';
import { messageOf, ScarpError } from '../../../engine/errors.js';
import { ReadError } from '../../../engine/io/fetch-bytes.js';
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
}

/** A read that failed is a value, because an error would lose `retryable` on its way to the main thread. */
export type Fetched<Value> = { readonly value: Value } | { readonly failure: string; readonly retryable: boolean };

/** A timer set for longer than this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

async function download({ url, timeoutSeconds }: FileOrder, signal: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  const request = new AbortController();
  const tooSlow = (): void => request.abort(new ReadError(url, `it did not arrive in ${timeoutSeconds} s.`, true));
  const timer = setTimeout(tooSlow, Math.min(MAX_TIMER_MS, 1000 * timeoutSeconds));
  signal.addEventListener('abort', () => request.abort());
  try {
    return await readBytes(url, request.signal);
  } catch (error) {
    throw request.signal.reason instanceof ReadError ? request.signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}

/** A job that downloads a file, checks it and decodes it. One that is whole and still cannot be decoded never will be. */
function fetching<Value, Order extends FileOrder = FileOrder>(
  decode: (bytes: Uint8Array<ArrayBuffer>, order: Order) => Promise<Value> | Value,
) {
  return async (order: Order, signal: AbortSignal): Promise<Transferred<Fetched<Value>>> => {
    const { url, name } = order;
    try {
      const bytes = await download(order, signal);
      if (name && !isWhole(name, bytes)) {
        throw new ScarpError('io', `${url}: the file is cut off or damaged. Upload it again, or bake again.`);
      }
      return transferred({ value: await decode(bytes, order) });
    } catch (error) {
      if (error instanceof ReadError) return transferred({ failure: error.message, retryable: error.retryable });
      throw error instanceof ScarpError ? error : badFile(url, `it cannot be decoded (${messageOf(error)}).`);
    }
  };
}

/** A worker that downloads, checks and decodes the files of a baked world. Its jobs are meant to run concurrently. */
export const tilesetService = {
  tileset: fetching((bytes, { url }) => {
    const { world, root } = readTileset(bytes, url);
    return { world, index: indexTiles(root, rootOf(world).level) };
  }),
  chunk: fetching(decodeChunk),
  groundPage: fetching((bytes, order: FileOrder & { samples: number; stepMetres: number }) =>
    decodeGroundPage(bytes, order.samples, order.stepMetres),
  ),
  buffer: fetching((bytes) => bytes),
  image: fetching((bytes, { url }) => decodeImage(bytes, url)),
};

export type TilesetService = typeof tilesetService;
