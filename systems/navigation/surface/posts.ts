import { grownBy, overlaps } from '../../../assets/terrain/regions.js';
import type { NavPost, NavPostSource } from '../../../components/nav-posts.js';
import type { Region } from '../../../engine/math/types.js';

/** The layout of a post. Its `room` is how far an agent's centre may keep from it without being held by the next. */
export const POST = { x: 0, z: 1, radius: 2, room: 3, size: 4 } as const;
/** `near` gives every post that a move of this length could meet. */
export const POST_SIGHT_METRES = 2;

const MOST_ROOM_METRES = 1;
const WIDEST_RADIUS_METRES = 3;
const BUCKET_METRES = 4;
const BUCKETS_ACROSS = 8;
const SQUARE_METRES = BUCKETS_ACROSS * BUCKET_METRES;
const MARGIN_METRES = WIDEST_RADIUS_METRES + MOST_ROOM_METRES + POST_SIGHT_METRES;
/** When this many squares have been used, those that were not are dropped. One of dense forest takes about 3 kB. */
const SQUARES_KEPT = 2 ** 14;
/** Keys are small integers over this many squares each way, and squares beyond share them. */
const KEY_BITS = 15;

interface Square {
  readonly region: Region;
  /** Where each bucket starts in `posts`. A post is in every bucket from which it can be met. */
  readonly starts: Uint32Array;
  /** Counted from the region's corner. */
  readonly posts: Float32Array;
}

const NONE = { starts: new Uint32Array(BUCKETS_ACROSS ** 2 + 1), posts: new Float32Array(0) };

/** The posts round agents, fetched a square at a time. */
export class Posts {
  /** What `near` has found lies from `first` to `end` in `list`, and is counted from the origin. */
  list: Float32Array = NONE.posts;
  first = 0;
  end = 0;
  originX = 0;
  originZ = 0;
  readonly source: NavPostSource;
  #used = new Map<number, Square>();
  #older = new Map<number, Square>();

  constructor(source: NavPostSource) {
    this.source = source;
  }

  /** Returns whether there are any. */
  near({ x, z }: { readonly x: number; readonly z: number }): boolean {
    const column = Math.floor(x / BUCKET_METRES) | 0;
    const row = Math.floor(z / BUCKET_METRES) | 0;
    const { starts, posts, region } = this.#squareAt(column >> 3, row >> 3);
    const bucket = (row & 7) * BUCKETS_ACROSS + (column & 7);
    this.list = posts;
    this.first = starts[bucket];
    this.end = starts[bucket + 1];
    this.originX = region.minX;
    this.originZ = region.minZ;
    return this.end > this.first;
  }

  forget(region: Region): void {
    const reach = grownBy(region, MARGIN_METRES + 1);
    for (const squares of [this.#used, this.#older]) {
      for (const [key, square] of squares) if (overlaps(square.region, reach)) squares.delete(key);
    }
  }

  #squareAt(across: number, down: number): Square {
    const key = ((down << KEY_BITS) ^ across) & (2 ** (2 * KEY_BITS) - 1);
    const [minX, minZ] = [across * SQUARE_METRES, down * SQUARE_METRES];
    const used = this.#used.get(key);
    if (used?.region.minX === minX) return used;
    const older = this.#older.get(key);
    const region = { minX, minZ, maxX: minX + SQUARE_METRES, maxZ: minZ + SQUARE_METRES };
    const square = older?.region.minX === minX ? older : this.#fetch(region);
    if (!square) return { region, ...NONE };
    if (this.#used.size === SQUARES_KEPT) [this.#older, this.#used] = [this.#used, new Map()];
    this.#used.set(key, square);
    return square;
  }

  #fetch(region: Region): Square | undefined {
    const found = this.source.within(grownBy(region, MARGIN_METRES))?.filter(({ radius }) => radius > 0);
    return found && { region, ...(found.length > 0 ? bucketed(found, region) : NONE) };
  }
}

function bucketed(found: readonly NavPost[], { minX, minZ }: Region): Omit<Square, 'region'> {
  const posts = found.map(({ position, radius }) => ({
    x: position[0] - minX,
    z: position[2] - minZ,
    radius: Math.min(radius, WIDEST_RADIUS_METRES),
  }));
  const buckets = Array.from({ length: BUCKETS_ACROSS ** 2 }, (): number[] => []);
  const first = (place: number): number => Math.max(0, Math.floor(place / BUCKET_METRES));
  const last = (place: number): number => Math.min(BUCKETS_ACROSS - 1, Math.floor(place / BUCKET_METRES));
  for (const post of posts) {
    const { x, z, radius } = post;
    let room = MOST_ROOM_METRES;
    for (const other of posts) {
      const gap = Math.sqrt((other.x - x) * (other.x - x) + (other.z - z) * (other.z - z)) - radius - other.radius;
      if (other !== post) room = Math.min(room, gap / 2);
    }
    const reach = radius + room + POST_SIGHT_METRES;
    for (let row = first(z - reach); row <= last(z + reach); row++) {
      for (let column = first(x - reach); column <= last(x + reach); column++) {
        buckets[row * BUCKETS_ACROSS + column].push(x, z, radius, room);
      }
    }
  }
  const starts = new Uint32Array(buckets.length + 1);
  for (const [at, { length }] of buckets.entries()) starts[at + 1] = starts[at] + length;
  const list = new Float32Array(starts[buckets.length]);
  for (const [at, bucket] of buckets.entries()) list.set(bucket, starts[at]);
  return { starts, posts: list };
}
