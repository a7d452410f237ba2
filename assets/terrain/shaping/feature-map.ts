// Finds the roads, rivers and plots near a point, and what they make of the ground there.
import { clamp, mix, smoothstep } from '../../../engine/math/scalar.js';
import type { Region } from '../../../engine/math/types.js';
import { grownBy, overlaps } from '../regions.js';
import { type GroundFeature, POINT } from './shaping.js';

/** Every feature is known this far from its edge, however short its banks are. */
export const KNOWN_METRES = 8;
/** The rise for each metre of a cutting or an embankment, until the end of the banks makes it steeper. */
export const BANK_SLOPE = 0.8;
/** A deck is level this far beyond its edge, so that the triangles under that are too. */
const VERGE_METRES = 1.2;
/** A river's banks rise this far above it within so many metres. */
export const LEVEE = { height: 0.35, metres: 1.5 };
/** A river is this deep at most where a road crosses it, and deepens within so many metres. */
const FORD = { depth: 0.25, metres: 4.5 };

const BUCKET_METRES = 16;
/** Buckets are filled from the features of a square of 2 to this power of them a side. */
const BLOCK_SHIFT = 5;
const MOST_BUCKETS = 2 ** 15;

/** Two points of a line, or a whole plot. */
export interface Segment {
  readonly feature: GroundFeature;
  readonly at: number;
}

const NONE: readonly Segment[] = [];
const keyOf = (column: number, row: number): number => (row + 2 ** 24) * 2 ** 25 + column + 2 ** 24;
const maps = new WeakMap<readonly GroundFeature[], FeatureMap>();

export function featureMapOf(features: readonly GroundFeature[]): FeatureMap {
  const map = maps.get(features) ?? new FeatureMap(features);
  maps.set(features, map);
  return map;
}

export function segmentsOf(feature: GroundFeature): Segment[] {
  const count = feature.kind === 'plot' ? 1 : feature.points.length / POINT.stride - 1;
  return Array.from({ length: count }, (_, index) => ({ feature, at: index * POINT.stride }));
}

/** How a point lies to one segment. */
export class Bearing {
  feature!: GroundFeature;
  /** Metres from its middle line, and beyond its edge, which is negative within it. */
  distance = 0;
  beyond = 0;
  #at = 0;
  #share = 0;

  measure({ feature, at }: Segment, x: number, z: number): void {
    this.feature = feature;
    if (feature.kind === 'plot') this.#measurePlot(x, z);
    else this.#measureLine(at, at + POINT.stride, x, z);
    this.#at = at;
    this.beyond = this.distance - this.read(POINT.halfWidth);
  }

  /** One of `POINT`, at the nearest place on the segment. */
  read(value: number): number {
    const { points } = this.feature;
    return mix(points[this.#at + value], points[this.#at + POINT.stride + value], this.#share);
  }

  #measureLine(from: number, to: number, x: number, z: number): void {
    const { points } = this.feature;
    const alongX = points[to + POINT.x] - points[from + POINT.x];
    const alongZ = points[to + POINT.z] - points[from + POINT.z];
    const east = x - points[from + POINT.x];
    const south = z - points[from + POINT.z];
    this.#share = clamp((east * alongX + south * alongZ) / (alongX * alongX + alongZ * alongZ) || 0, 0, 1);
    const awayX = east - this.#share * alongX;
    const awayZ = south - this.#share * alongZ;
    this.distance = Math.sqrt(awayX * awayX + awayZ * awayZ);
  }

  #measurePlot(x: number, z: number): void {
    const { points } = this.feature;
    let nearest = Infinity;
    let isInside = false;
    for (let from = 0; from < points.length; from += POINT.stride) {
      const to = (from + POINT.stride) % points.length;
      this.#measureLine(from, to, x, z);
      nearest = Math.min(nearest, this.distance);
      const [fromZ, toZ] = [points[from + POINT.z], points[to + POINT.z]];
      const crossing = mix(points[from + POINT.x], points[to + POINT.x], (z - fromZ) / (toZ - fromZ));
      if (fromZ > z !== toZ > z && x < crossing) isInside = !isInside;
    }
    this.distance = isInside ? -nearest : nearest;
  }
}

/** What all the segments of one kind ask of a point, blended so that bends, hairpins and junctions have no steps. */
class Blend {
  /** 1 over the metres that the ground may lie from them. */
  tightness = 0;
  beyond = Infinity;
  #weight = 0;
  #level = 0;
  #bed = 0;
  #fill = 0;

  reset(): void {
    this.tightness = 0;
    this.beyond = Infinity;
    this.#weight = 0;
    this.#level = 0;
    this.#bed = 0;
    this.#fill = 0;
  }

  /** The segment holds the ground fully up to `held` metres beyond its edge. */
  add(bearing: Bearing, held: number): void {
    const { beyond, distance } = bearing;
    const free = Math.max(0, beyond - held);
    const spent = free / bearing.read(POINT.bank);
    if (spent >= 1) return;
    const left = 1 - spent * spent * spent * spent;
    const squared = (distance > 0 ? distance * distance : 0) + 0.5;
    const weight = left / (squared * squared * squared * squared);
    const across = Math.min(1, distance / (distance - beyond)) || 0;
    this.tightness = Math.max(this.tightness, left / (BANK_SLOPE * free + 1e-9));
    this.beyond = Math.min(this.beyond, beyond);
    this.#weight += weight;
    this.#fill += weight * bearing.read(POINT.fill);
    this.#level += weight * bearing.read(POINT.y);
    this.#bed += weight * bearing.read(POINT.depth) * (1 - across * across * across);
  }

  get level(): number {
    return this.#level / this.#weight;
  }

  get depth(): number {
    return this.#bed / this.#weight;
  }

  /** Brings a height within the banks' slope of a target, with a rounded shoulder. */
  pull(height: number, target: number): number {
    const excess = (height - target) * this.tightness;
    const pulled = target + (height - target) / Math.sqrt(Math.sqrt(1 + excess * excess * excess * excess));
    return pulled > height ? mix(height, pulled, this.#fill / this.#weight) : pulled;
  }
}

export class FeatureMap {
  readonly #features: readonly GroundFeature[];
  readonly #blocks = new Map<number, readonly GroundFeature[]>();
  readonly #buckets = new Map<number, readonly Segment[]>();
  readonly #bearing = new Bearing();
  readonly #blends = { road: new Blend(), plot: new Blend(), river: new Blend() };
  #lastKey = -1;
  #last = NONE;

  constructor(features: readonly GroundFeature[]) {
    this.#features = features;
  }

  /** Roads are laid first, then plots, and rivers cut through both. */
  shape(x: number, z: number, ground: number): number {
    if (!this.#blendAt(x, z)) return ground;
    const { road, plot, river } = this.#blends;
    let height = ground;
    if (road.tightness > 0) height = road.pull(height, road.level);
    if (plot.tightness > 0) height = plot.pull(height, plot.level);
    if (river.tightness === 0) return height;
    const depth = mix(
      Math.min(river.depth, FORD.depth),
      river.depth,
      smoothstep(VERGE_METRES, FORD.metres, road.beyond),
    );
    return river.pull(height, river.level - depth + LEVEE.height * clamp(river.beyond / LEVEE.metres, 0, 1));
  }

  /** The height of the water within a river's banks, and otherwise NaN. */
  riverLevelAt(x: number, z: number): number {
    const { river } = this.#blends;
    return this.#blendAt(x, z) && river.beyond < LEVEE.metres ? river.level : Number.NaN;
  }

  /** The segment whose edge a point is nearest to, or deepest within, as far as `KNOWN_METRES`. The result is reused. */
  nearest(x: number, z: number, kind?: GroundFeature['kind']): Bearing | undefined {
    const bearing = this.#bearing;
    let nearest: Segment | undefined;
    let least = KNOWN_METRES;
    for (const segment of this.#bucketAt(x, z)) {
      if (kind && segment.feature.kind !== kind) continue;
      bearing.measure(segment, x, z);
      if (bearing.beyond >= least) continue;
      least = bearing.beyond;
      nearest = segment;
    }
    if (nearest) bearing.measure(nearest, x, z);
    return nearest && bearing;
  }

  /** Whether the edge of any feature is within so many metres. */
  isNear(x: number, z: number, metres: number): boolean {
    if (metres <= KNOWN_METRES) return (this.nearest(x, z)?.beyond ?? Infinity) < metres;
    const around = grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, metres);
    const isClose = (segment: Segment): boolean => {
      this.#bearing.measure(segment, x, z);
      return this.#bearing.beyond < metres;
    };
    return this.#features.some((feature) => overlaps(feature.region, around) && segmentsOf(feature).some(isClose));
  }

  /** Whether any feature may change the ground in a region. */
  touches(region: Region): boolean {
    const block = (metres: number): number => Math.floor(metres / BUCKET_METRES) >> BLOCK_SHIFT;
    for (let row = block(region.minZ); row <= block(region.maxZ); row++) {
      for (let column = block(region.minX); column <= block(region.maxX); column++) {
        if (this.#blockAt(column, row).some((feature) => overlaps(feature.region, region))) return true;
      }
    }
    return false;
  }

  #blendAt(x: number, z: number): boolean {
    const segments = this.#bucketAt(x, z);
    if (segments.length === 0) return false;
    const { road, plot, river } = this.#blends;
    road.reset();
    plot.reset();
    river.reset();
    for (const segment of segments) {
      const { kind } = segment.feature;
      this.#bearing.measure(segment, x, z);
      this.#blends[kind].add(this.#bearing, kind === 'river' ? LEVEE.metres : VERGE_METRES);
    }
    return true;
  }

  #bucketAt(x: number, z: number): readonly Segment[] {
    if (this.#features.length === 0) return NONE;
    const column = Math.floor(x / BUCKET_METRES);
    const row = Math.floor(z / BUCKET_METRES);
    const key = keyOf(column, row);
    if (key !== this.#lastKey) this.#last = this.#buckets.get(key) ?? this.#fill(column, row);
    this.#lastKey = key;
    return this.#last;
  }

  #fill(column: number, row: number): readonly Segment[] {
    const square = squareAt(column, row, BUCKET_METRES);
    const near = this.#blockAt(column >> BLOCK_SHIFT, row >> BLOCK_SHIFT).filter(({ region }) =>
      overlaps(region, square),
    );
    if (near.length === 0) return NONE;
    const bearing = this.#bearing;
    const reaches = (segment: Segment): boolean => {
      const { points } = segment.feature;
      const most = (value: number): number =>
        Math.max(points[segment.at + value], points[segment.at + POINT.stride + value]);
      bearing.measure(segment, square.minX + BUCKET_METRES / 2, square.minZ + BUCKET_METRES / 2);
      return bearing.distance < reachOf(most(POINT.halfWidth), most(POINT.bank)) + BUCKET_METRES * Math.SQRT1_2;
    };
    const segments = near.flatMap((feature) => segmentsOf(feature).filter(reaches));
    if (this.#buckets.size === MOST_BUCKETS) this.#buckets.clear();
    this.#buckets.set(keyOf(column, row), segments);
    return segments;
  }

  #blockAt(column: number, row: number): readonly GroundFeature[] {
    const known = this.#blocks.get(keyOf(column, row));
    if (known) return known;
    const square = squareAt(column, row, BUCKET_METRES << BLOCK_SHIFT);
    const features = this.#features.filter(({ region }) => overlaps(region, square));
    if (this.#blocks.size === MOST_BUCKETS) this.#blocks.clear();
    this.#blocks.set(keyOf(column, row), features);
    return features;
  }
}

/** The metres from a feature's middle line in which it is known, and may change the ground. */
export function reachOf(halfWidth: number, bank: number): number {
  return halfWidth + Math.max(KNOWN_METRES, LEVEE.metres + bank);
}

function squareAt(column: number, row: number, side: number): Region {
  return { minX: column * side, minZ: row * side, maxX: (column + 1) * side, maxZ: (row + 1) * side };
}
