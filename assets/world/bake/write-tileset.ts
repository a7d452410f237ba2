import { type Box, boxOfBoxes } from '../../geometry/bounds.js';
import type { ChunkInfo } from '../chunk.js';
import { type ChunkAddress, childOf, nameOf, rootOf, spanOf } from '../grid.js';
import { SUBTREE_CELLS } from '../paging.js';
import { type Tile, toTileBox, type WorldManifest } from '../tileset/manifest.js';

interface NamedChunk {
  readonly info: ChunkInfo;
  readonly name: string;
}

/** What the tree of a paged world needs besides its chunks. */
export interface Paging {
  /** The files of the ground's pages, by the names of their chunks. */
  readonly pages: ReadonlyMap<string, string>;
  /** Writes the file that lists a chunk's descendants, and returns its name. */
  store(address: ChunkAddress, text: string): Promise<string>;
}

/** Boxes are rounded outwards, by more than compression moves a vertex, to keep the file short. */
const STEPS_PER_METRE = 8;
const ASSET = { version: '1.1' };

function roundedOut({ min, max }: Box): Box {
  const [minX, minY, minZ] = min.map((low) => (Math.floor(low * STEPS_PER_METRE) - 1) / STEPS_PER_METRE);
  const [maxX, maxY, maxZ] = max.map((high) => (Math.ceil(high * STEPS_PER_METRE) + 1) / STEPS_PER_METRE);
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

/** The text of tileset.json, from every chunk by the name of its address. */
export async function writeTileset(
  world: WorldManifest,
  chunks: ReadonlyMap<string, NamedChunk>,
  paging?: Paging,
): Promise<string> {
  // 3D Tiles has a tile hold its descendants, and have at least their error. `up` leads from its file to the world's folder.
  async function tileAt(address: ChunkAddress, quadrant: number, up: string): Promise<{ tile: Tile; box: Box }> {
    const { info, name } = chunks.get(nameOf(address)) as NamedChunk;
    const splits = paging && spanOf(world, address.level) === SUBTREE_CELLS && info.quadrants.length > 0;
    const children: { tile: Tile; box: Box }[] = [];
    for (const child of info.quadrants)
      children.push(await tileAt(childOf(address, child), child, splits ? '../' : up));
    const box = boxOfBoxes([roundedOut(info.box), ...children.map((child) => child.box)]);
    const error = Math.max(Number(info.error.toPrecision(4)), ...children.map(({ tile }) => tile.geometricError));
    const bounds = { boundingVolume: { box: toTileBox(box) }, geometricError: error };
    const extras = { quadrant, bytes: info.bytes, ground: paging?.pages.get(nameOf(address)) };
    const tiles = children.length > 0 ? children.map((child) => child.tile) : undefined;
    const content = { uri: up + name };
    if (!splits) return { tile: { ...bounds, content, extras, children: tiles }, box };
    // An external tileset, whose root is empty and gives way whenever this tile does.
    const root = { refine: 'REPLACE', ...bounds, extras, children: tiles };
    const uri = await paging.store(address, JSON.stringify({ asset: ASSET, geometricError: error, root }));
    const link = { ...bounds, content: { uri: up + uri }, extras };
    return { tile: { ...bounds, content, extras: { ...extras, subtree: info.quadrants }, children: [link] }, box };
  }

  const { tile, box } = await tileAt(rootOf(world), 0, '');
  return JSON.stringify({
    asset: ASSET,
    // The error of drawing nothing at all.
    geometricError: Math.max(tile.geometricError, ...box.max.map((high, axis) => high - box.min[axis])),
    extras: { scarp: world },
    root: { refine: 'REPLACE', ...tile },
  });
}
