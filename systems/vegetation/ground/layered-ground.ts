import type { BiomeInputs } from '../../../assets/biomes/habitat.js';
import type { Material, Pixels } from '../../../assets/geometry/material.js';
import type { GroundArt } from '../../../assets/ground/load-ground.js';
import { groundSurfaceWgsl } from '../../../assets/ground/surface.wgsl.js';
import { imageOf } from '../../../assets/materials/images/image-cache.js';
import { ROCKS } from '../../../assets/materials/looks.js';
import { Ground } from '../../../components/ground.js';
import { type GroundLook, GroundMaterials } from '../../../components/ground-materials.js';
import { RenderFeatures, type RenderPass } from '../../../components/render-features.js';
import { type Quality, RenderSettings } from '../../../components/render-settings.js';
import { surfaceBindings } from '../../../components/surface-bindings.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { Grass } from '../grass/grass.js';
import { CoverTiles } from './cover-tiles.js';
import { COVER_SLOTS, GroundTextures, IMAGE_SLOTS, pagesOf } from './ground-textures.js';

/** How many of its own tiles away each level of the weights shows. */
const REACH: Readonly<Record<Quality, number>> = { low: 1.2, medium: 1.7, high: 2.4 };
/** The ground under a camera may be far below a wall beside it, so only this share of its height counts. */
const HEIGHT_SHARE = 0.5;
const NO_WATER = -1e9;

/** Draws the terrain, its cliffs and its rocks with one biome's layers. */
export class LayeredGround {
  readonly #world: World;
  readonly #art: GroundArt;
  readonly #tiles: CoverTiles;
  readonly #textures = new WeakMap<Gpu, GroundTextures>();
  readonly #make = (look: GroundLook): Material => {
    if (look.surface === 'terrain') this.#terrainLook = look;
    return this.#materialOf(look);
  };
  readonly #makeBeyond = (weights: Pixels): Material => this.#materialOf(this.#terrainLook as GroundLook, weights);
  #terrainLook: GroundLook | undefined;
  #inputs: BiomeInputs | undefined;
  #grass: Grass | undefined;
  #mapSize = '';
  /** It stays on show until this one has something to show. */
  #previous: LayeredGround | undefined;
  #removeFeature: (() => void) | undefined;

  constructor(world: World, art: GroundArt, previous?: LayeredGround) {
    this.#world = world;
    this.#art = art;
    this.#tiles = new CoverTiles(world.resource(Ground));
    this.#previous = previous;
  }

  get busy(): boolean {
    return this.#tiles.busy || this.#grass?.tiles.busy === true;
  }

  /** Makes the material of land beyond the map, from its own weights. Undefined until the map's has been made. */
  get beyond(): ((weights: Pixels) => Material) | undefined {
    return this.#terrainLook && this.#makeBeyond;
  }

  update(inputs: BiomeInputs, cameras: readonly Vec3[], seconds: number): void {
    const world = this.#world;
    const tiles = this.#tiles;
    const mapSize = JSON.stringify(world.resource(Ground).extent);
    if (mapSize !== this.#mapSize) tiles.clear();
    this.#mapSize = mapSize;
    this.#inputs = inputs;
    const reach = REACH[world.resource(RenderSettings).quality] ?? REACH.medium;
    tiles.update(
      inputs,
      cameras.map((camera) => this.#centreOf(camera)),
      reach,
    );
    if (Object.keys(inputs.settings.grass).length > 0) this.#grass ??= new Grass(world, this.#art);
    this.#grass?.update(inputs, cameras, seconds);
    if (!tiles.finestOver(tiles.topLevel, 0, 0)) {
      if (!this.#previous) world.resource(GroundMaterials).make = null;
      return;
    }
    void this.#previous?.dispose();
    this.#previous = undefined;
    this.#removeFeature ??= world.resource(RenderFeatures).add((gpu) => this.#passesOn(gpu));
    world.resource(GroundMaterials).make = this.#make;
  }

  invalidate(region: Region, ofHeights: boolean): void {
    this.#tiles.invalidate(region, ofHeights);
    this.#grass?.tiles.invalidate(region, ofHeights);
  }

  async dispose(): Promise<void> {
    this.#world.resource(GroundMaterials).make = null;
    this.#removeFeature?.();
    await Promise.all([this.#tiles.dispose(), this.#previous?.dispose()]);
  }

  #centreOf([x, y, z]: Vec3): Vec3 {
    return [x, HEIGHT_SHARE * Math.max(y - this.#world.resource(Ground).heightAt(x, z) || 0, 0), z];
  }

  #texturesOn(gpu: Gpu): GroundTextures {
    const textures = this.#textures.get(gpu) ?? new GroundTextures(gpu, this.#art);
    this.#textures.set(gpu, textures);
    return textures;
  }

  #passesOn(gpu: Gpu): RenderPass[] {
    const textures = this.#texturesOn(gpu);
    const aim = (camera: Vec3): void => {
      const { extent } = this.#world.resource(Ground);
      if (extent) textures.aim(this.#tiles, this.#centreOf(camera), extent, this.#inputs?.waters ?? []);
    };
    return [
      {
        name: 'ground layers',
        phase: 'shadows',
        before: ['shadows'],
        run: ({ origin }) => aim(origin),
        dispose: () => textures.free(),
      },
      ...(this.#grass ? [this.#grass.passOn(gpu, textures)] : []),
    ];
  }

  #materialOf({ surface: kind, rock, wetness }: GroundLook, weights?: Pixels): Material {
    const broad = { image: imageOf('broad'), srgb: false };
    const surface = {
      wgsl: groundSurfaceWgsl(ROCKS[rock], pagesOf(this.#art), weights ? 'beyond' : kind),
      parameters: [wetness, NO_WATER],
      textures: [
        { image: imageOf(rock), srgb: false },
        broad,
        broad,
        ...(weights ? [{ image: weights, srgb: false }] : []),
      ],
    };
    surfaceBindings.set(surface, {
      slots: { ...COVER_SLOTS, ...IMAGE_SLOTS },
      resources: (gpu) => {
        const { cover, images } = this.#texturesOn(gpu);
        return { ...cover, ...images };
      },
    });
    return { name: kind === 'rock' ? rock : 'terrain', baseColor: ROCKS[rock].beds[1], roughness: 0.88, surface };
  }
}
