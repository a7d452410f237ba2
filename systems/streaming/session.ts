import type { ChunkSource } from '../../assets/world/chunk-source.js';
import { LiveSource } from '../../assets/world/live/live-source.js';
import { BakedSource } from '../../assets/world/tileset/baked-source.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import type { Region } from '../../engine/math/types.js';
import type { Profiler } from '../../engine/profile/profiler.js';
import { cliffAreasOf, type WaterBody, waterBodiesOf } from './areas.js';
import { ChunkTree, type TreeParts } from './chunk-tree.js';
import { StreamingWarning } from './events.js';
import { GroundKeeper } from './ground-keeper.js';
import { type Brush, LiveEdits } from './live-edits.js';
import { type Look, Palette } from './palette.js';
import { Tasks } from './tasks.js';
import { fieldOrderOf, type TerrainValues, tilesetUrlOf } from './terrain-source.js';

export interface SessionParts extends Omit<TreeParts, 'source' | 'palette'> {
  readonly profiler: Profiler;
  readonly workers: number | undefined;
}

interface Opened {
  readonly source: ChunkSource;
  readonly palette: Palette;
  readonly tree: ChunkTree;
}

/** One terrain, from the moment that it is asked for until it is replaced or removed. */
export class Session {
  terrain: TerrainValues;
  keeper: GroundKeeper | undefined;
  readonly #parts: SessionParts;
  readonly #world: World;
  readonly #tasks = new Tasks();
  #workers: { dispose(): Promise<void> } | undefined;
  #opened: Opened | undefined;
  #edits: LiveEdits | undefined;

  constructor(parts: SessionParts, terrain: TerrainValues) {
    this.terrain = terrain;
    this.#parts = parts;
    this.#world = parts.world;
    const url = tilesetUrlOf(terrain);
    if (url) this.#openBaked(url);
    else this.#openLive();
  }

  get tree(): ChunkTree | undefined {
    return this.#opened?.tree;
  }

  /** Whether the heights or the cliff patches are still being taken in. */
  get changing(): boolean {
    return this.#tasks.busy || this.#edits?.busy === true;
  }

  get busy(): boolean {
    return this.changing || this.tree?.busy === true;
  }

  update(seconds: number): void {
    this.#tasks.finish();
    if (!this.#opened) return;
    const { source, palette, tree } = this.#opened;
    const bodies = waterBodiesOf(this.#world);
    this.#edits?.setAreas(cliffAreasOf(this.#world));
    if (this.keeper) {
      this.#edits?.survey(this.keeper);
      this.keeper.setWater(bodies);
    }
    if (palette.update(this.#lookOf(source, bodies))) tree.scenery.repaint();
    tree.update(seconds);
  }

  sculpt(region: Region, brush: Brush): void {
    if (!this.keeper) throw new ScarpError('bad-usage', 'The terrain is still loading: await whenGroundReady() first.');
    if (!this.#edits) {
      throw new ScarpError('bad-usage', 'A baked world cannot be sculpted. Give Terrain its heightmap as the source.');
    }
    this.#edits.sculpt(this.keeper, region, brush);
  }

  async close(): Promise<void> {
    this.tree?.loader.clear();
    this.keeper?.withdraw();
    await this.#workers?.dispose();
  }

  #openBaked(url: URL): void {
    const { profiler, workers, settings } = this.#parts;
    const source = new BakedSource(url, settings, { profiler, size: workers });
    this.#workers = source;
    this.#tasks.start(source.open(), () => this.#begin(source));
  }

  #openLive(): void {
    const { profiler, workers } = this.#parts;
    const source = new LiveSource({ profiler, size: workers });
    const areas = cliffAreasOf(this.#world);
    this.#workers = source;
    const opening = Promise.all([source.open(fieldOrderOf(this.terrain)), source.loadLayout(areas)]);
    this.#tasks.start(opening, ([warnings, layout]) => {
      for (const message of warnings) this.#world.emit(StreamingWarning, { message });
      source.setLayout(layout);
      this.#edits = new LiveEdits(source, this.#begin(source), this.#tasks, areas);
    });
  }

  #begin(source: ChunkSource): ChunkTree {
    const palette = new Palette(this.#lookOf(source, []));
    const tree = new ChunkTree({ ...this.#parts, source, palette });
    this.#opened = { source, palette, tree };
    this.#tasks.start(source.loadGround(), (ground) => {
      this.keeper = new GroundKeeper(this.#world, ground, waterBodiesOf(this.#world));
    });
    return tree;
  }

  #lookOf({ heightRange, mainRock }: ChunkSource, bodies: readonly WaterBody[]): Look {
    const { source, material, rockMaterial, wetness } = this.terrain;
    const bareRock = source === null ? 'sandstone' : 'granite';
    return {
      material,
      rockMaterial,
      wetness,
      heightRange,
      waterLevel: bodies[0]?.level,
      mainRock: mainRock ?? bareRock,
    };
  }
}
