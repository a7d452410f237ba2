import { clamp, mix } from '../../../engine/math/scalar.js';

/** A straight piece of a watercourse. Distances from it start at a handicap, which runs from one end to the other. */
export interface Reach {
  readonly x: number;
  readonly z: number;
  readonly toX: number;
  readonly toZ: number;
  readonly handicap: number;
  readonly toHandicap: number;
}

/** A square grid of metres, whose first sample lies at x = z = `origin`. */
export interface DistanceMap {
  readonly origin: number;
  readonly spacing: number;
  readonly size: number;
  readonly values: Float32Array;
}

export type MapLayout = Omit<DistanceMap, 'values'>;

const NO_REACH = -1;
/** The distance on a map with no reach at all. It is finite, so that it interpolates. */
const OUT_OF_REACH = 1e9;

export function distanceTo(reach: Reach, x: number, z: number): number {
  const runX = reach.toX - reach.x;
  const runZ = reach.toZ - reach.z;
  const share = clamp(((x - reach.x) * runX + (z - reach.z) * runZ) / (runX * runX + runZ * runZ), 0, 1);
  const awayX = x - reach.x - share * runX;
  const awayZ = z - reach.z - share * runZ;
  return Math.sqrt(awayX * awayX + awayZ * awayZ) + mix(reach.handicap, reach.toHandicap, share);
}

/** The least handicapped distance to any reach, by handing each sample's nearest reach on to its neighbours. */
export function mapDistances(reaches: readonly Reach[], layout: MapLayout): DistanceMap {
  const { origin, spacing, size } = layout;
  const values = new Float32Array(size * size).fill(OUT_OF_REACH);
  const nearest = new Int32Array(size * size).fill(NO_REACH);

  function offer(column: number, row: number, reach: number): void {
    const sample = row * size + column;
    if (reach === NO_REACH || reach === nearest[sample]) return;
    const distance = distanceTo(reaches[reach], origin + column * spacing, origin + row * spacing);
    if (distance >= values[sample]) return;
    values[sample] = distance;
    nearest[sample] = reach;
  }

  function plant(reach: Reach, index: number): void {
    const steps = Math.ceil((Math.abs(reach.toX - reach.x) + Math.abs(reach.toZ - reach.z)) / spacing);
    const cellOf = (metres: number): number => clamp(Math.round((metres - origin) / spacing), 0, size - 1);
    for (let step = 0; step <= steps; step++) {
      offer(cellOf(mix(reach.x, reach.toX, step / steps)), cellOf(mix(reach.z, reach.toZ, step / steps)), index);
    }
  }

  function sweepRow(row: number, fromRow: number): void {
    const from = fromRow * size;
    for (let column = 0; column < size; column++) {
      offer(column, row, nearest[from + column]);
      if (column === 0) continue;
      offer(column, row, nearest[from + column - 1]);
      offer(column, row, nearest[row * size + column - 1]);
    }
    for (let column = size - 2; column >= 0; column--) {
      offer(column, row, nearest[from + column + 1]);
      offer(column, row, nearest[row * size + column + 1]);
    }
  }

  reaches.forEach(plant);
  for (let row = 0; row < size; row++) sweepRow(row, Math.max(row - 1, 0));
  for (let row = size - 2; row >= 0; row--) sweepRow(row, row + 1);
  return { ...layout, values };
}

export function distanceAt({ origin, spacing, size, values }: DistanceMap, x: number, z: number): number {
  const across = clamp((x - origin) / spacing, 0, size - 1);
  const down = clamp((z - origin) / spacing, 0, size - 1);
  const column = Math.min(Math.floor(across), size - 2);
  const row = Math.min(Math.floor(down), size - 2);
  const corner = row * size + column;
  const near = mix(values[corner], values[corner + 1], across - column);
  const far = mix(values[corner + size], values[corner + size + 1], across - column);
  return mix(near, far, down - row);
}

/** A map of the same layout, with each value worked out from the old one and its place. */
export function remap(map: DistanceMap, change: (value: number, x: number, z: number) => number): DistanceMap {
  const { origin, spacing, size } = map;
  const values = map.values.map((value, sample) =>
    change(value, origin + (sample % size) * spacing, origin + Math.floor(sample / size) * spacing),
  );
  return { ...map, values };
}
