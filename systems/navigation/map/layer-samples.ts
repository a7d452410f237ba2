import { grownBy, intersectionOf, overlaps } from '../../../assets/terrain/regions.js';
import { BiomeChanged, Biomes } from '../../../components/biome.js';
import { Ground } from '../../../components/ground.js';
import type { EventReader } from '../../../engine/ecs/keys.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Region } from '../../../engine/math/types.js';
import { Tiling } from '../surface/tiling.js';
import type { Trips } from './agent-trips.js';
import { type CostModel, GROUND } from './ground-costs.js';

const SAMPLE_METRES = 2;
/** Squares are sampled that lie this near to the straight line of a trip, and this many in an update. */
const REACH_METRES = 192;
const SQUARES_PER_UPDATE = 16;

/** Which of the ground layers that have costs lies where. Working that out is slow, so it is done only near agents' ways. */
export class LayerSamples {
  readonly #world: World;
  readonly #model: CostModel;
  readonly #changes: EventReader<{ readonly region?: Region }>;
  readonly #tiling = new Tiling(SAMPLE_METRES, [0, 0]);
  readonly #side = Math.round(this.#tiling.metres / SAMPLE_METRES);
  /** By square: types of ground, row by row. */
  readonly #squares = new Map<number, Uint8Array>();
  /** The squares that trips start and end in, as pairs, and those that wait to be sampled. */
  #trips = new Set<number>();
  readonly #waiting = new Set<number>();

  constructor(world: World, model: CostModel) {
    this.#world = world;
    this.#model = model;
    this.#changes = world.reader(BiomeChanged);
  }

  get busy(): boolean {
    return this.#waiting.size > 0 || (this.#world.hasResource(Biomes) && this.#world.resource(Biomes).loading);
  }

  /** Plain land where it has not been sampled. */
  typeAt(x: number, z: number): number {
    const types = this.#squares.get(this.#tiling.keyAt(x, z));
    const [column, row] = [Math.floor(x / SAMPLE_METRES) % this.#side, Math.floor(z / SAMPLE_METRES) % this.#side];
    return types ? types[row * this.#side + column] : GROUND.land;
  }

  get isEmpty(): boolean {
    return this.#squares.size === 0;
  }

  /** The ground has changed in a region, or everywhere. */
  outdate(region?: Region): void {
    for (const key of this.#squares.keys())
      if (!region || overlaps(this.#tiling.regionOf(key), region)) this.#waiting.add(key);
  }

  /** Returns the regions whose types have changed. Without `trips`, it goes on with those that it knows. */
  update(trips: Trips | undefined, isHurried: boolean): Region[] {
    if (!this.#world.hasResource(Biomes)) {
      throw new ScarpError('bad-usage', 'navigation(): costs for ground layers need the vegetation() plugin.');
    }
    for (const { region } of this.#changes.read()) this.outdate(region);
    if (trips) this.#want(trips);
    const changed: Region[] = [];
    if (this.#world.resource(Biomes).loading) return changed;
    let left = isHurried ? Infinity : SQUARES_PER_UPDATE;
    for (const key of this.#waiting) {
      const region = this.#tiling.regionOf(key);
      if (!this.#world.resource(Ground).isLoaded(region)) continue;
      const [before, types] = [this.#squares.get(key), this.#sample(region)];
      if (types.some((type, at) => type !== (before?.[at] ?? GROUND.land))) changed.push(region);
      this.#squares.set(key, types);
      this.#waiting.delete(key);
      if (--left === 0) break;
    }
    return changed;
  }

  #want(trips: Trips): void {
    const tiling = this.#tiling;
    const extent = this.#world.resource(Ground).extent as Region;
    const seen = new Set<number>();
    trips((x, z, goalX, goalZ) => {
      const pair = tiling.keyAt(x, z) * 2 ** 26 + tiling.keyAt(goalX, goalZ);
      const isKnown = seen.has(pair) || this.#trips.has(pair) || (x === goalX && z === goalZ);
      seen.add(pair);
      if (isKnown) return;
      const [runX, runZ] = [
        Math.max(extent.minX, Math.min(extent.maxX, goalX)) - x,
        Math.max(extent.minZ, Math.min(extent.maxZ, goalZ)) - z,
      ];
      const steps = Math.min(256, Math.ceil(Math.max(Math.abs(runX), Math.abs(runZ)) / REACH_METRES) + 1);
      for (let step = 0; step <= steps; step++) {
        const [atX, atZ] = [x + (runX * step) / steps, z + (runZ * step) / steps];
        const near = intersectionOf(grownBy({ minX: atX, minZ: atZ, maxX: atX, maxZ: atZ }, REACH_METRES), extent);
        for (const key of tiling.keysIn(near)) if (!this.#squares.has(key)) this.#waiting.add(key);
      }
    });
    this.#trips = seen;
  }

  #sample({ minX, minZ }: Region): Uint8Array {
    const biomes = this.#world.resource(Biomes);
    const side = this.#side;
    return new Uint8Array(side * side).map((_, at) => {
      const [x, z] = [minX + ((at % side) + 0.5) * SAMPLE_METRES, minZ + (Math.floor(at / side) + 0.5) * SAMPLE_METRES];
      return this.#model.typeOfLayer(biomes.groundAt(x, z));
    });
  }
}
