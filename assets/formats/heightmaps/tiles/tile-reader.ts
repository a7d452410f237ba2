import type { SampleWindow } from '../../../terrain/window.js';
import { badFile } from '../../refusals.js';
import { loadRaster } from '../open-raster.js';
import type { ReadHeightmapOptions } from '../options.js';
import type { RasterFile } from '../raster-file.js';
import { heightmapSidecarsAmong } from '../sidecars.js';
import { indexInName, type TileIndex } from './names.js';

/**
 * Tiles stay open while they take less than this between them: once their headers are read, and while they are read in
 * parts. The others are fetched again when they are needed.
 */
const KEPT_BYTES = { idle: 2 ** 27, inUse: 2 ** 30 } as const;
/** Tiles whose headers are fetched at once. */
const AT_ONCE = 4;

export interface Tile extends RasterFile {
  readonly index?: TileIndex;
  /** Lets go of its file, until it is next read. */
  close(): void;
}

const folderOf = (location: string): string => location.replace(/[^/\\]*$/, '');

/** Tiles in different folders may have the same name, so a sidecar in the tile's own folder comes first. */
function sidecarsOf(tile: string | URL, { sidecars }: ReadHeightmapOptions): readonly string[] | undefined {
  // A web map's tiles have none, and to ask would treble the requests.
  if (!sidecars) return /^https?:/i.test(String(tile)) && indexInName(tile)?.zoom !== undefined ? [] : undefined;
  const named = heightmapSidecarsAmong(tile, sidecars);
  const beside = named.filter((sidecar) => folderOf(String(sidecar)) === folderOf(String(tile)));
  return beside.length > 0 ? beside : named;
}

/** Reads the header of each tile. A warning that many tiles would give is given for the first. */
export async function openTiles(
  locations: readonly (string | URL)[],
  options: ReadHeightmapOptions,
  signal?: AbortSignal,
): Promise<Tile[]> {
  const warned = new Set<string>();
  let keptBytes = 0;

  async function openTile(location: string | URL): Promise<Tile> {
    const name = String(location);
    const onWarning = (message: string): void => {
      const cause = message.replace(name, '');
      if (!warned.has(cause)) options.onWarning?.(message);
      warned.add(cause);
    };
    const own = { ...options, name, onWarning, sidecars: sidecarsOf(location, options) };
    let kept: { file: RasterFile; bytes: number } | undefined;
    const open = async (budget: number): Promise<RasterFile> => {
      const { file, bytes } = await loadRaster(location, own, signal);
      const cost = bytes.length + Float32Array.BYTES_PER_ELEMENT * file.width * file.height;
      if (keptBytes === 0 || keptBytes + cost <= budget) {
        kept = { file, bytes: cost };
        keptBytes += cost;
      }
      return file;
    };
    const { width, height, place, cellSize } = await open(KEPT_BYTES.idle);
    return {
      ...{ name, width, height, place, cellSize, index: indexInName(location) },
      async read(window: SampleWindow) {
        const file = kept?.file ?? (await open(KEPT_BYTES.inUse));
        if (file.width !== width || file.height !== height) throw badFile(name, 'it changed while it was being read.');
        return file.read(window);
      },
      close() {
        keptBytes -= kept?.bytes ?? 0;
        kept = undefined;
      },
    };
  }

  const tiles: Tile[] = [];
  for (let first = 0; first < locations.length; first += AT_ONCE) {
    // Of several faults, the first tile's is reported, whichever came first.
    for (const result of await Promise.allSettled(locations.slice(first, first + AT_ONCE).map(openTile))) {
      if (result.status === 'rejected') throw result.reason;
      tiles.push(result.value);
    }
  }
  return tiles;
}
