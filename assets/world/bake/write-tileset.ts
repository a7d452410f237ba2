import { type Box, boxOfBoxes } from '../../geometry/bounds.js';
import type { ChunkInfo } from '../chunk.js';
import { type ChunkAddress, childOf, nameOf, rootOf } from '../grid.js';
import { type Tile, toTileBox, type WorldManifest } from '../tileset/manifest.js';

interface NamedChunk {
  readonly info: ChunkInfo;
  readonly name: string;
}

/** Boxes are rounded outwards, by more than compression moves a vertex, to keep the file short. */
const STEPS_PER_METRE = 8;

function roundedOut({ min, max }: Box): Box {
  const [minX, minY, minZ] = min.map((low) => (Math.floor(low * STEPS_PER_METRE) - 1) / STEPS_PER_METRE);
  const [maxX, maxY, maxZ] = max.map((high) => (Math.ceil(high * STEPS_PER_METRE) + 1) / STEPS_PER_METRE);
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

/** The text of tileset.json, from every chunk by the name of its address. */
export function writeTileset(world: WorldManifest, chunks: ReadonlyMap<string, NamedChunk>): string {
  // 3D Tiles has a tile hold its descendants, and have at least their error.
  function tileAt(address: ChunkAddress, quadrant: number): { tile: Tile; box: Box } {
    const { info, name } = chunks.get(nameOf(address)) as NamedChunk;
    const children = info.quadrants.map((child) => tileAt(childOf(address, child), child));
    const box = boxOfBoxes([roundedOut(info.box), ...children.map((child) => child.box)]);
    const error = Math.max(Number(info.error.toPrecision(4)), ...children.map(({ tile }) => tile.geometricError));
    const tile: Tile = {
      boundingVolume: { box: toTileBox(box) },
      geometricError: error,
      content: { uri: name },
      extras: { quadrant, bytes: info.bytes },
      children: children.length > 0 ? children.map((child) => child.tile) : undefined,
    };
    return { tile, box };
  }

  const { tile, box } = tileAt(rootOf(world), 0);
  return JSON.stringify({
    asset: { version: '1.1' },
    // The error of drawing nothing at all.
    geometricError: Math.max(tile.geometricError, ...box.max.map((high, axis) => high - box.min[axis])),
    extras: { scarp: world },
    root: { refine: 'REPLACE', ...tile },
  });
}
