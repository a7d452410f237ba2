// The land beyond a map is a quadtree of tiles on the map's own lattice, whose columns and rows may be negative.
import { is } from '../../engine/check/is.js';
import type { Region, Vec2 } from '../../engine/math/types.js';

/** The land that closes a map's rim and its voids. */
export interface EdgeSettings {
  /** How far it goes beyond the map, in metres. Default: 60,000. */
  readonly reach?: number;
  /** Its hills as a share of the map's own. With 0, the rim leads down to a plain. Default: 1. */
  readonly relief?: number;
}

export const EDGE_DEFAULTS: Required<EdgeSettings> = { reach: 60_000, relief: 1 };
export const isEdges = is.anyOf(
  is.where('false', (given) => given === false),
  is.object<EdgeSettings>({ reach: is.number({ min: 0, max: 200_000 }), relief: is.number({ min: 0, max: 4 }) }),
);

/** Along a side of a tile. */
export const EDGE_CELLS = 64;
/** A tile is given the map's heights for this many samples beyond its sides. */
export const EDGE_MARGIN = 8;
/** The finest tiles have the map's cells, halved until they are no wider than this. */
const FINEST_METRES = 6;

export interface EdgeAddress {
  /** Its cells are the map's, doubled this many times. */
  readonly level: number;
  readonly x: number;
  readonly z: number;
}

export const finestEdgeLevel = (cellSize: Vec2): number =>
  Math.min(0, Math.floor(Math.log2(FINEST_METRES / Math.max(...cellSize))));

export const edgeCellOf = ([x, z]: Vec2, level: number): Vec2 => [x * 2 ** level, z * 2 ** level];

export function regionOfEdge(cellSize: Vec2, { level, x, z }: EdgeAddress): Region {
  const [width, depth] = edgeCellOf(cellSize, level).map((metres) => EDGE_CELLS * metres);
  return { minX: x * width, minZ: z * depth, maxX: (x + 1) * width, maxZ: (z + 1) * depth };
}
