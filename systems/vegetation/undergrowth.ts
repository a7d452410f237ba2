// Small plants are far too many for chunks, and show only nearby. They are made in tiles round the cameras.
import { type BiomeInputs, habitatReach } from '../../assets/biomes/habitat.js';
import { InstanceList } from '../../assets/plants/instance-list.js';
import { type PlantKind, sow, spacingOf } from '../../assets/plants/placement.js';
import type { PlantArt } from '../../assets/plants/plant-art.js';
import { type LookOptions, looksOf } from '../../assets/plants/plant-looks.js';
import type { PlantLooks } from '../../assets/plants/stand-ins.js';
import { grownBy } from '../../assets/terrain/regions.js';
import { Ground, GroundPart } from '../../components/ground.js';
import { InstancedMesh } from '../../components/mesh.js';
import { type Quality, RenderSettings } from '../../components/render-settings.js';
import { Transform } from '../../components/transform.js';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { Still } from '../../engine/ecs/still.js';
import type { World } from '../../engine/ecs/world.js';
import { hash } from '../../engine/math/hash.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import { habitatOf } from './habitat-of.js';
import { Tiles } from './tiles.js';

/** A plant shows to this many times its height away, and no further than this many cells of its grid. */
const RANGE = { heights: 220, cells: 110 };
const RANGE_SHARES: Readonly<Record<Quality, number>> = { low: 0.55, medium: 1, high: 1.5 };
/** A tile has at most this many cells along a side, so that one takes about a millisecond. */
const TILE_CELLS = 28;

/** One kind of undergrowth. */
export class Undergrowth {
  readonly #world: World;
  readonly #kind: PlantKind;
  readonly #look: PlantLooks['near'];
  readonly #tiles: Tiles;
  readonly #spacing: number;
  readonly #mediumRange: number;

  constructor(world: World, kind: PlantKind, art: PlantArt, wind: LookOptions['wind']) {
    this.#world = world;
    this.#kind = kind;
    this.#spacing = spacingOf([kind]);
    this.#mediumRange = Math.min(RANGE.heights * kind.height[1], RANGE.cells * this.#spacing);
    this.#tiles = new Tiles(world, Math.min(TILE_CELLS * this.#spacing, this.#mediumRange / 2));
    this.#look = looksOf(kind, art, { wind, range: () => this.#range }).near;
  }

  /** Makes at most `most` tiles, and returns whether more wait. */
  update(inputs: BiomeInputs, cameras: readonly Vec3[], most: number): boolean {
    const ground = this.#world.resource(Ground);
    const { extent } = ground;
    for (const [x, y, z] of extent ? cameras : []) {
      // From high above, even a cliff's top is out of range.
      if (!(y - ground.heightAt(x, z) > 3 * this.#range)) this.#tiles.want(x, z, this.#range, extent as Region);
    }
    this.#tiles.sweep();
    return this.#tiles.fill(most, (region) => this.#spawn(inputs, region));
  }

  invalidate(region: Region): void {
    const { grid } = this.#world.resource(Ground);
    this.#tiles.invalidate(grid ? grownBy(region, habitatReach(grid)) : region);
  }

  clear(): void {
    this.#tiles.clear();
  }

  get #range(): number {
    return this.#mediumRange * (RANGE_SHARES[this.#world.resource(RenderSettings).quality] ?? 1);
  }

  #spawn(inputs: BiomeInputs, region: Region): EntityHandle[] | null {
    const world = this.#world;
    const habitat = habitatOf(world.resource(Ground), inputs, region);
    if (!habitat) return null;
    const kind = this.#kind;
    const position: Vec3 = [region.minX, 0, region.minZ];
    const list = new InstanceList(kind, position);
    const seed = [...kind.name].reduce((sum, letter) => hash(sum, letter.charCodeAt(0)), inputs.settings.seed);
    sow(habitat, { kinds: [kind], seed, spacing: this.#spacing }, region, 0, (plant) =>
      list.add(plant, habitat.height),
    );
    const { instances } = list;
    if (instances.length === 0) return [];
    const { shapes, material } = this.#look;
    const drawn = InstancedMesh({ shapes, material: material ?? undefined, instances });
    return [world.handle(world.spawn(Transform({ position }), drawn, GroundPart(), Still()))];
  }
}
