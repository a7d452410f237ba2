import { boulderSettings } from '../../assets/biomes/boulders.js';
import type { BiomeInputs } from '../../assets/biomes/habitat.js';
import type { LoadedBiome } from '../../assets/biomes/load.js';
import { loadGroundArt } from '../../assets/ground/load-ground.js';
import { forestSettings } from '../../assets/plants/forest.js';
import { type LoadedPlant, loadPlants } from '../../assets/plants/load-plants.js';
import { isTree, type PlantKind } from '../../assets/plants/placement.js';
import type { PlantArt } from '../../assets/plants/plant-art.js';
import { looksOf } from '../../assets/plants/plant-looks.js';
import { standInsOf } from '../../assets/plants/stand-ins.js';
import { EVERYWHERE } from '../../assets/terrain/regions.js';
import { Biomes } from '../../components/biome.js';
import { drawnCameras } from '../../components/camera.js';
import { ChunkLayers } from '../../components/chunk-layers.js';
import { GroundChanged } from '../../components/ground.js';
import { NavPosts, NavPostsChanged } from '../../components/nav-posts.js';
import { worldMatrixOf } from '../../components/pose.js';
import { RenderFeatures } from '../../components/render-features.js';
import { RenderSettings } from '../../components/render-settings.js';
import { windOf } from '../../components/wind.js';
import type { Plugin } from '../../engine/app/app.js';
import type { World } from '../../engine/ecs/world.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import { BiomeSync } from './biome-sync.js';
import { Edges, type Flora } from './edges/edges.js';
import { LayeredGround } from './ground/layered-ground.js';
import { leafLight } from './leaf-light.js';
import { boulders, plants } from './plant-layer.js';
import { TreeRegister, Trees } from './trees.js';
import { trunksOf } from './trunks.js';
import { Undergrowth } from './undergrowth.js';

const worker = (): Worker => new Worker(new URL('./plants.worker.js', import.meta.url), { type: 'module' });

/** The wind, in metres a second, whose strength is 1. */
const STRONG_WIND = 12;
const matrix = new Float64Array(16);

class Vegetation {
  readonly biomes: BiomeSync;
  readonly trees: TreeRegister;
  readonly #world: World;
  readonly #edges: Edges;
  #flora: Flora | undefined;
  #undergrowth: readonly Undergrowth[] = [];
  #ground: LayeredGround | undefined;
  #removeLeafLight: (() => void) | undefined;
  #wind: readonly number[] = [0, 0, 0, 0];
  #waiting = false;

  constructor(world: World) {
    this.#world = world;
    this.biomes = new BiomeSync(world, (biome) => this.#prepare(biome));
    this.trees = new TreeRegister(world);
    this.#edges = new Edges(world);
    world.on(GroundChanged, ({ region }) => {
      this.#invalidate(region ?? EVERYWHERE, true);
      this.#edges.invalidate(region);
    });
  }

  get busy(): boolean {
    return this.biomes.busy || this.#ground?.busy || this.#edges.busy || this.#waiting || this.trees.changed.length > 0;
  }

  update(seconds: number): void {
    const changed = [...this.biomes.update().map((region) => region ?? EVERYWHERE), ...this.trees.changed.splice(0)];
    if (changed.length > 0) this.#replant(changed);
    const { inputs } = this.biomes;
    this.#waiting = false;
    if (!inputs) return;
    const { direction, speed, gustiness } = windOf(this.#world);
    this.#wind = [...direction, speed / STRONG_WIND, gustiness];
    const cameras = drawnCameras(this.#world).map((camera): Vec3 => {
      worldMatrixOf(this.#world, camera, matrix);
      return [matrix[12], matrix[13], matrix[14]];
    });
    for (const kind of this.#undergrowth) if (kind.update(inputs, cameras, 1)) this.#waiting = true;
    this.#ground?.update(inputs, cameras, seconds);
    this.#closeEdges(inputs, cameras, seconds);
  }

  #closeEdges(inputs: BiomeInputs, cameras: readonly Vec3[], seconds: number): void {
    if (!(this.#flora && this.#world.hasResource(RenderSettings))) return;
    this.#edges.update({ inputs, flora: this.#flora, layers: this.#ground }, cameras, seconds);
  }

  dispose(): Promise<unknown> {
    return Promise.all([this.removeGround(), this.#edges.remove()]);
  }

  async #prepare({ settings }: LoadedBiome): Promise<() => void> {
    const isDrawn = this.#world.hasResource(RenderSettings);
    const hasLayers = isDrawn && Object.keys(settings.ground).length > 0;
    const [loaded, art] = await Promise.all([
      loadPlants(settings, isDrawn),
      hasLayers ? loadGroundArt(settings) : undefined,
    ]);
    return () => {
      this.#use(loaded);
      if (art) this.#ground = new LayeredGround(this.#world, art, this.#ground);
      else void this.removeGround();
    };
  }

  async removeGround(): Promise<void> {
    const closing = this.#ground?.dispose();
    this.#ground = undefined;
    await closing;
  }

  #use(loaded: readonly LoadedPlant[]): void {
    const world = this.#world;
    const isDrawn = world.hasResource(RenderSettings);
    const wind = (): readonly number[] => this.#wind;
    const kinds = loaded.map(({ kind }) => kind).filter(isTree);
    const artOf = new Map(loaded.flatMap(({ kind, art }) => (art ? [[kind, art] as const] : [])));
    const drawn = (kind: PlantKind) => looksOf(kind, artOf.get(kind) as PlantArt, { wind, range: () => 0 });
    this.#flora = { kinds, art: standInsOf(kinds, isDrawn ? drawn : undefined) };
    for (const kind of this.#undergrowth) kind.clear();
    this.#undergrowth = [...artOf].flatMap(([kind, art]) =>
      isDrawn && !isTree(kind) ? new Undergrowth(world, kind, art, wind) : [],
    );
    this.#removeLeafLight ??= world.resource(RenderFeatures).add(leafLight);
  }

  #replant(regions: readonly Region[]): void {
    const layers = this.#world.resource(ChunkLayers);
    const { inputs } = this.biomes;
    for (const region of regions) this.#invalidate(region, false);
    if (!inputs || !this.#flora) {
      this.#remove();
      return;
    }
    const { kinds, art } = this.#flora;
    const settings = forestSettings(inputs, kinds, this.trees.felled);
    this.trees.forest = settings;
    layers.set({ ...plants, worker, settings, art: () => art }, regions);
    const rocks = boulderSettings(inputs);
    if (rocks) layers.set({ ...boulders, worker, settings: rocks }, regions);
    else layers.delete(boulders.name);
  }

  #remove(): void {
    for (const { name } of [plants, boulders]) this.#world.resource(ChunkLayers).delete(name);
    for (const kind of this.#undergrowth) kind.clear();
    this.#world.emit(NavPostsChanged, { region: EVERYWHERE });
    void this.#edges.remove();
    void this.removeGround();
    this.#removeLeafLight?.();
    this.#removeLeafLight = undefined;
    this.#undergrowth = [];
    this.#flora = undefined;
    this.trees.forest = null;
  }

  #invalidate(region: Region, ofHeights: boolean): void {
    for (const kind of this.#undergrowth) kind.invalidate(region);
    this.#world.emit(NavPostsChanged, { region });
    this.#ground?.invalidate(region, ofHeights);
  }
}

/** Loads the world's `Biome`, and grows its plants on the `Terrain`. It needs no GPU. */
export function vegetation(): Plugin {
  return {
    name: 'vegetation',
    requires: ['streaming'],
    setup(app) {
      const system = new Vegetation(app.world);
      app.world.setResource(Biomes, system.biomes);
      app.world.setResource(Trees, system.trees);
      app.world.setResource(NavPosts, trunksOf(app.world, system.trees));
      app.profiler.gauge('plantInstances', 0);
      app.addSystem('late', 'vegetation', ({ dt }) => system.update(dt), { before: ['streaming'] });
      app.onDispose(() => system.dispose());
      app.addBackgroundWork('vegetation', () => system.busy);
    },
  };
}
