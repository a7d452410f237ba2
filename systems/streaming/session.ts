import { TextureGenerator } from '../../assets/materials/images/texture-generator.js';
import { EVERYWHERE } from '../../assets/terrain/regions.js';
import type { ChunkSource, GroundSamples, PagedSource } from '../../assets/world/chunk-source.js';
import type { Art } from '../../assets/world/layers/layer.js';
import { type HeightReader, readerOf } from '../../assets/world/live/height-reader.js';
import type { GameLayer } from '../../assets/world/live/live-layers.js';
import { LiveSource } from '../../assets/world/live/live-source.js';
import { PatchedSource } from '../../assets/world/patched-source.js';
import { BakedSource } from '../../assets/world/tileset/baked-source.js';
import { Biomes } from '../../components/biome.js';
import { ChunkLayers } from '../../components/chunk-layers.js';
import { CliffPatch } from '../../components/cliff-patch.js';
import { GroundChanged } from '../../components/ground.js';
import { GroundMaterials } from '../../components/ground-materials.js';
import { Footprint, River, Road } from '../../components/shapes.js';
import { Water } from '../../components/water.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import type { Profiler } from '../../engine/profile/profiler.js';
import { cliffAreasOf, type WaterBody, waterBodiesOf } from './areas.js';
import { ChunkMaterials, DEFAULT_ROCK, type Look } from './chunk-materials.js';
import { ChunkTree, type TreeParts } from './chunk-tree.js';
import { StreamingWarning } from './events.js';
import type { DrawnGround } from './ground/drawn-ground.js';
import { GroundStore, type Page } from './ground/ground-store.js';
import { GroundSync } from './ground/ground-sync.js';
import { type EditParts, LiveEdits } from './ground/live-edits.js';
import { PageReader } from './ground/page-reader.js';
import { PagedGround } from './ground/paged-ground.js';
import { Pager } from './ground/pager.js';
import { EVERY_CHUNK, type LayerChange, LayerSync } from './layer-sync.js';
import { ShapedQueries } from './shaping/shaped-queries.js';
import { Tasks } from './tasks.js';
import { fieldOrderOf, kindOfSource, type TerrainValues, tilesetUrlOf } from './terrain-source.js';

export interface SessionParts extends Omit<TreeParts, 'source' | 'materials'> {
  readonly profiler: Profiler;
  readonly workers: number | undefined;
  readonly drawn: DrawnGround;
  /** The ground can be edited. Listeners have not heard of it yet. */
  onGround(): void;
}

interface Opened {
  readonly materials: ChunkMaterials;
  readonly tree: ChunkTree;
}

/** One terrain, from the moment that it is asked for until it is replaced or removed. */
export class TerrainSession {
  terrain: TerrainValues;
  groundSync: GroundSync | undefined;
  /** For a paged world. */
  pager: Pager | undefined;
  /** Why the terrain, or its ground, will never load. */
  failure: unknown;
  readonly #parts: SessionParts;
  readonly #world: World;
  readonly #tasks = new Tasks();
  readonly #textures: TextureGenerator;
  #source: ChunkSource;
  #opened: Opened | undefined;
  #edits: LiveEdits | undefined;
  #layers!: LayerSync;
  #baked: BakedSource | undefined;
  /** The baked layers that edits now need the code of, until that has been looked for. */
  #rebuiltLayers: string[] = [];
  /** For a baked world: the game's layers that it was not baked with, as they are now. */
  #unbaked = (): readonly GameLayer[] => [];

  constructor(parts: SessionParts, terrain: TerrainValues) {
    this.terrain = terrain;
    this.#parts = parts;
    this.#world = parts.world;
    this.#textures = new TextureGenerator({ profiler: parts.profiler });
    this.#source = kindOfSource(terrain) === 'baked' ? this.#openBaked() : this.#openLive();
    this.#orderImages();
  }

  get tree(): ChunkTree | undefined {
    return this.#opened?.tree;
  }

  /** Undefined while there is no ground to edit. */
  get edits(): LiveEdits | undefined {
    return this.#edits;
  }

  /** Whether the heights or the cliff patches are still being taken in. */
  get changing(): boolean {
    return this.#tasks.busy || this.#edits?.waiting === true || this.#edits?.shapes.busy === true;
  }

  get busy(): boolean {
    return this.changing || this.tree?.busy === true || this.pager?.busy === true;
  }

  update(seconds: number): void {
    this.#tasks.finish();
    if (!this.#opened) return;
    const { materials, tree } = this.#opened;
    const bodies = waterBodiesOf(this.#world);
    this.pager?.update(this.#parts.held, this.#parts.viewpoints.positions);
    this.#edits?.shapes.update(bodies);
    if (this.#edits || !this.terrain.loadGround)
      this.#layers.update(this.#tasks, (change) => this.#layersChanged(change));
    this.#edits?.update(cliffAreasOf(this.#world));
    this.#warnOfLostLayers();
    if (!this.terrain.loadGround) this.#refuseWhatNeedsGround();
    this.groundSync?.setWater(bodies);
    if (materials.update(this.#lookOf(bodies))) tree.entities.repaint();
    tree.update(seconds, !this.#textures.busy);
  }

  /** It throws while there is no ground to edit. */
  editor(): LiveEdits {
    if (this.#edits) return this.#edits;
    if (this.terrain.loadGround)
      throw new ScarpError('bad-usage', 'The terrain is still loading: await whenGroundReady() first.');
    throw new ScarpError('bad-usage', 'Sculpting or painting needs the ground: leave Terrain.loadGround on.');
  }

  async close(): Promise<void> {
    this.tree?.loader.clear();
    this.groundSync?.withdraw();
    this.#edits?.shapes.withdraw();
    await Promise.all([this.#source.dispose(), this.#textures.dispose()]);
  }

  #refuseWhatNeedsGround(): void {
    const needy = [Water, CliffPatch, Road, River, Footprint].find(
      (component: ComponentType) => this.#world.query(component).length > 0,
    );
    if (needy) throw new ScarpError('bad-usage', `${needy.name} needs the ground: leave Terrain.loadGround on.`);
    const [layer] = this.#unbaked();
    if (!layer) return;
    const cause = `The world was not baked with the chunk layer "${layer.name}" as it is now`;
    throw new ScarpError('bad-usage', `${cause}. Bake it again, or leave Terrain.loadGround on.`);
  }

  #layersChanged(change: LayerChange): void {
    const current = this.#world.resource(ChunkLayers).list;
    this.#warnIfStale(change.layers.filter(({ own }) => current.includes(own.layer)));
    if (this.#edits) this.#edits.layersChanged(change);
    else this.tree?.invalidate(EVERY_CHUNK);
  }

  /** A layer that the game has no code for is drawn from the files, and cannot be built again. A biome that is loading may yet bring it. */
  #warnOfLostLayers(): void {
    const world = this.#world;
    if (this.#rebuiltLayers.length === 0 || (world.hasResource(Biomes) && world.resource(Biomes).loading)) return;
    for (const name of this.#rebuiltLayers.splice(0)) {
      if (world.resource(ChunkLayers).list.some((layer) => layer.name === name)) continue;
      const message = `The world's chunk layer "${name}" will be missing where the ground is edited or shaped: add it to ChunkLayers.`;
      this.#world.emit(StreamingWarning, { message });
    }
  }

  #warnIfStale(layers: readonly GameLayer[]): void {
    const baked = this.#baked;
    if (!baked) return;
    for (const layer of layers) {
      const cause = `The code of the chunk layer "${layer.name}" has changed since the world was baked`;
      const message = `${cause}, and its old content is shown. Bake the world again, or raise the layer's version.`;
      this.#tasks.start(baked.isStale(layer), (stale) => stale && this.#world.emit(StreamingWarning, { message }));
    }
  }

  /** Starts a task that the terrain cannot do without. */
  #load<Result>(work: Promise<Result>, apply: (result: Result) => void): void {
    this.#tasks.start(work, apply);
    work.catch((error) => {
      this.failure = error;
    });
  }

  /** Has the images painted that the procedural materials will ask for, as far as they are known yet. */
  #orderImages(art?: readonly Art[]): void {
    const { material, rockMaterial } = this.terrain;
    const wet = this.#world.query(Water).length > 0;
    const rocks = rockMaterial
      ? []
      : (art ?? []).flatMap(({ material, kind = DEFAULT_ROCK }) => (material || kind === 'terrain' ? [] : [kind]));
    if (art && !material) rocks.push(this.#lookOf([]).mainRock);
    if (wet) this.#textures.order(['ripples', 'foam']);
    if (!material || rocks.length > 0) this.#textures.order(['soil', 'broad', ...rocks]);
    if (wet && !material) this.#textures.order(['pavement']);
  }

  /** `asFile` is why the source could not be read as a heightmap, if that was tried. */
  #openBaked(asFile?: Error): ChunkSource {
    const { profiler, workers, settings } = this.#parts;
    const baked = new BakedSource(tilesetUrlOf(this.terrain), settings, { profiler, size: workers });
    const live = new LiveSource({ profiler, size: workers });
    const source = new PatchedSource(baked, live, this.terrain.loadGround);
    this.#layers = new LayerSync(this.#world, live);
    const opening = baked.open().catch((cause) => {
      if (!asFile || !(cause instanceof ScarpError)) throw cause;
      throw new ScarpError(cause.code, `${asFile.message} Nor does it open as a baked world: ${cause.message}`, {
        cause,
      });
    });
    const prepare = (heights: HeightReader): Promise<void> => {
      this.#rebuiltLayers = [...baked.bakedLayers.keys()];
      return source.allowEdits(heights);
    };
    this.#load(Promise.all([opening, this.#layers.open()]), () => {
      this.#unbaked = () => live.gameLayers.list.filter(({ name, own }) => baked.bakedLayers.get(name) !== own.key);
      this.#baked = baked;
      this.#warnIfStale(live.gameLayers.list);
      this.#orderImages(Object.values(baked.art));
      this.#begin((heights) => ({ source: live, areas: [], prepare: () => prepare(heights) }));
    });
    return source;
  }

  #openLive(): ChunkSource {
    const { profiler, workers } = this.#parts;
    const source = new LiveSource({ profiler, size: workers });
    const areas = cliffAreasOf(this.#world);
    const layers = new LayerSync(this.#world, source);
    this.#layers = layers;
    const opening = source.open(fieldOrderOf(this.terrain)).then(
      async (warnings) => {
        const [layout] = await Promise.all([source.loadLayout(areas), layers.open()]);
        return { warnings, layout };
      },
      async (error: Error) => {
        if (kindOfSource(this.terrain) === 'live') throw error;
        await source.dispose();
        return error;
      },
    );
    this.#load(opening, (opened) => {
      if (opened instanceof Error) {
        this.#source = this.#openBaked(opened);
        return;
      }
      const { warnings, layout } = opened;
      for (const message of warnings) this.#world.emit(StreamingWarning, { message });
      source.setLayout(layout);
      this.#orderImages(layout.flatMap(({ art }) => Object.values(art)));
      this.#begin(() => ({ source, areas }));
    });
    return source;
  }

  #begin(editing: (heights: HeightReader) => Pick<EditParts, 'source' | 'areas' | 'prepare'>): void {
    const materials = new ChunkMaterials(this.#lookOf([]));
    const tree = new ChunkTree({ ...this.#parts, source: this.#source, materials });
    this.#opened = { materials, tree };
    if (!this.terrain.loadGround) return;
    this.#load(this.#source.loadGround(), (ground) => {
      const store = new GroundStore(ground);
      const pages = 'layout' in ground ? this.#page(ground, store) : undefined;
      const heights = 'layout' in ground ? new PageReader(ground, store) : readerOf(ground.field);
      const shaped = new ShapedQueries(store, this.pager);
      const groundSync = new GroundSync(this.#world, store, pages, shaped, waterBodiesOf(this.#world));
      this.groundSync = groundSync;
      this.#edits = new LiveEdits({ ...this.#parts, ...editing(heights), tree, groundSync, tasks: this.#tasks });
      if ('isUnsurveyed' in ground) this.#edits.obstructions.beginSurvey();
      const layers = this.#unbaked();
      if (layers.length > 0) this.#edits.layersChanged({ layers, regions: [EVERYWHERE] });
      this.#parts.onGround();
      this.#world.emit(GroundChanged, {});
    });
  }

  #page(source: PagedSource, store: GroundStore): PagedGround {
    const { world, settings, drawn } = this.#parts;
    const prepare = async (page: number, samples: GroundSamples): Promise<() => void> => {
      const onStored = await this.editor().obstructions.correct(page, samples);
      return () => {
        onStored();
        this.groundSync?.pageArrived(store.pages.get(page) as Page);
      };
    };
    this.pager = new Pager({ world, source, store, settings, prepare });
    return new PagedGround(store, this.pager, (ray) => drawn.raycastTerrain(ray));
  }

  #lookOf(bodies: readonly WaterBody[]): Look {
    const { heightRange, mainRock } = this.#source;
    const { source, material, rockMaterial, wetness } = this.terrain;
    const bareRock = source === null ? 'sandstone' : 'granite';
    return {
      material,
      rockMaterial,
      make: this.#world.resource(GroundMaterials).make,
      wetness,
      heightRange,
      waterLevel: bodies[0]?.level,
      mainRock: mainRock ?? bareRock,
    };
  }
}
