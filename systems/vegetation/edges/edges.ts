import type { BiomeInputs } from '../../../assets/biomes/habitat.js';
import type { EdgeTile } from '../../../assets/edges/edge-tile.js';
import { type RimWater, surveyOf } from '../../../assets/edges/survey.js';
import { terrainMaterial } from '../../../assets/materials/index.js';
import { paletteOf } from '../../../assets/materials/kinds.js';
import type { PlantKind } from '../../../assets/plants/placement.js';
import type { ArtLibrary } from '../../../assets/world/layers/layer.js';
import { Ground } from '../../../components/ground.js';
import { worldMatrixOf } from '../../../components/pose.js';
import { type Quality, RenderSettings } from '../../../components/render-settings.js';
import { Terrain } from '../../../components/terrain.js';
import { Water } from '../../../components/water.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { LayeredGround } from '../ground/layered-ground.js';
import { EdgeEntities, type EdgeLooks } from './edge-entities.js';
import { EdgeTree } from './edge-tree.js';

/** A tile is split within this many of its sides of a camera. */
const DETAIL: Readonly<Record<Quality, number>> = { low: 0.7, medium: 1.1, high: 1.7 };
/** A wider tile lies beyond the sun's shadows. */
const MOST_CASTING_METRES = 12_000;

export interface Flora {
  readonly kinds: readonly PlantKind[];
  readonly art: ArtLibrary;
}

/** What the map itself is dressed with. */
export interface Dressing {
  readonly inputs: BiomeInputs;
  readonly flora: Flora;
  /** Undefined if the biome has no ground layers. */
  readonly layers: Pick<LayeredGround, 'beyond'> | undefined;
}

/** The highest water that has no limits. */
function rimWaterOf(world: World): RimWater | undefined {
  const waters = [...world.query(Water)].flatMap((entity) => {
    const { size, sea } = world.get(entity, Water);
    return size[0] === 0 && size[1] === 0 ? { level: worldMatrixOf(world, entity)[13], isSea: sea } : [];
  });
  return waters.sort((a, b) => b.level - a.level)[0];
}

/** Closes the map's rim and its voids with land of its own kind. */
export class Edges {
  readonly #world: World;
  readonly #entities: EdgeEntities;
  #tree: EdgeTree | undefined;
  /** What the tree and the looks were made from. */
  #builtFrom: readonly unknown[] = [];
  #drawnWith: readonly unknown[] = [];
  #looks: EdgeLooks | undefined;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(world: World) {
    this.#world = world;
    this.#entities = new EdgeEntities(world);
  }

  get busy(): boolean {
    return (this.#tree?.busy ?? false) || this.#entities.isFading;
  }

  update(dressing: Dressing, cameras: readonly Vec3[], seconds: number): void {
    const world = this.#world;
    const ground = world.resource(Ground);
    const { overview, grid } = ground;
    const { settings, images } = dressing.inputs;
    const { flora } = dressing;
    if (!(settings.edges && overview && grid)) {
      void this.remove();
      return;
    }
    const water = rimWaterOf(world);
    const builtFrom = [flora, settings.seed, settings.treeLine, settings.snowLine, water?.level, water?.isSea];
    if (!this.#tree || differs(builtFrom, this.#builtFrom)) {
      this.#dropTree();
      const survey = surveyOf(overview, grid, water);
      this.#tree = new EdgeTree(ground, { survey, biome: { settings, images }, kinds: flora.kinds });
    }
    this.#builtFrom = builtFrom;
    const tree = this.#tree;
    tree.update(cameras, DETAIL[world.resource(RenderSettings).quality] ?? DETAIL.medium);
    const wanted = tree.leaves.map(({ tile, level, region }) => ({
      tile: tile as EdgeTile,
      isSolid: level === tree.finestLevel,
      castShadow: region.maxX - region.minX <= MOST_CASTING_METRES,
    }));
    const looks = this.#looksFor(dressing);
    if (looks && tree.isWhole) this.#entities.show(wanted, looks, seconds);
  }

  /** With no region, it is another map. */
  invalidate(region: Region | undefined): void {
    if (region) this.#tree?.invalidate(region);
    else this.#dropTree();
  }

  remove(): Promise<unknown> {
    this.#dropTree();
    this.#entities.clear();
    return this.#closing;
  }

  #dropTree(): void {
    if (this.#tree) this.#closing = Promise.all([this.#closing, this.#tree.dispose()]);
    this.#tree = undefined;
  }

  /** Undefined until the map's own material is known. */
  #looksFor({ inputs, flora: { art }, layers }: Dressing): EdgeLooks | undefined {
    const world = this.#world;
    const { rock } = inputs.settings;
    const [terrain] = world.query(Terrain);
    const own = terrain === undefined ? null : world.store(Terrain).material[terrain];
    const layered = layers?.beyond;
    if (layers && !(layered || own)) return undefined;
    const drawnWith = [own, layered, art];
    if (!this.#looks || differs(drawnWith, this.#drawnWith)) {
      const plain = own ?? terrainMaterial({ palette: paletteOf(rock), rock, wetness: 0 });
      this.#looks = { art, groundOf: ({ weights }) => (!own && weights && layered?.(weights)) || plain };
    }
    this.#drawnWith = drawnWith;
    return this.#looks;
  }
}

const differs = (a: readonly unknown[], b: readonly unknown[]): boolean => a.some((part, at) => part !== b[at]);
