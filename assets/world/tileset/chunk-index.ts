import type { Vec3 } from '../../../engine/math/types.js';
import type { ChunkInfo } from '../chunk.js';
import type { ChunkAddress } from '../grid.js';

/** One file of a tileset's tree as flat arrays, which reach the main thread at little cost. Its root is row 0. */
export interface TileTable {
  /** Laid out as `ROW` says. */
  readonly rows: Float64Array;
  readonly names: readonly string[];
  /** By row: the file that lists its descendants, and that of its page of the ground. */
  readonly subtrees: Readonly<Record<number, string>>;
  readonly pages: Readonly<Record<number, string>>;
}

/** `children` has the row of each of the four quadrants: 0 where there is none, and `IN_SUBTREE` if another file has it. */
export const ROW = { min: 0, max: 3, error: 6, bytes: 7, children: 8, stride: 12 } as const;
export const IN_SUBTREE = -1;

/** What a tileset says of a chunk. */
export interface IndexEntry {
  readonly info: ChunkInfo;
  readonly file: string;
  /** The file of the page of the ground that covers the same square, in a paged world. */
  readonly page: string | undefined;
}

/** A file of the tree that has not been loaded, and the chunk whose descendants it lists. */
export interface Subtree {
  readonly subtree: string;
  readonly root: ChunkAddress;
}

/** A tileset's tree, as far as its files have been loaded. */
export class ChunkIndex {
  readonly #rootLevel: number;
  readonly #top: TileTable;
  readonly #subtrees = new Map<string, TileTable>();

  constructor(rootLevel: number, top: TileTable) {
    this.#rootLevel = rootLevel;
    this.#top = top;
  }

  add(subtree: string, table: TileTable): void {
    this.#subtrees.set(subtree, table);
  }

  /** Undefined for a chunk that the tileset does not have. */
  find({ level, x, z }: ChunkAddress): IndexEntry | Subtree | undefined {
    let table = this.#top;
    let row = 0;
    for (let bit = this.#rootLevel - level - 1; bit >= 0; bit--) {
      const slot = ROW.children + ((x >> bit) & 1) + 2 * ((z >> bit) & 1);
      const child = table.rows[row * ROW.stride + slot];
      if (child === IN_SUBTREE) {
        const subtree = table.subtrees[row];
        const below = this.#subtrees.get(subtree);
        if (!below) return { subtree, root: { level: level + bit + 1, x: x >> (bit + 1), z: z >> (bit + 1) } };
        table = below;
      }
      row = child === IN_SUBTREE ? table.rows[slot] : child;
      if (row === 0) return undefined;
    }
    return { info: infoAt(table, row), file: table.names[row], page: table.pages[row] };
  }
}

function infoAt({ rows }: TileTable, row: number): ChunkInfo {
  const at = row * ROW.stride;
  const corner = (first: number): Vec3 => [rows[at + first], rows[at + first + 1], rows[at + first + 2]];
  return {
    box: { min: corner(ROW.min), max: corner(ROW.max) },
    error: rows[at + ROW.error],
    bytes: rows[at + ROW.bytes],
    quadrants: [0, 1, 2, 3].filter((quadrant) => rows[at + ROW.children + quadrant] !== 0),
  };
}
