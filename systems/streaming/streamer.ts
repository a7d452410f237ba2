import type { CliffBrush } from '../../assets/cliffs/paint.js';
import { checkRegion } from '../../assets/terrain/regions.js';
import type { Brush } from '../../assets/terrain/sculpt.js';
import type { GroundHit } from '../../assets/world/raycast.js';
import { Ground, type GroundQueries } from '../../components/ground.js';
import { SavedStates } from '../../components/saved.js';
import { Terrain } from '../../components/terrain.js';
import type { App } from '../../engine/app/app.js';
import { ScarpError } from '../../engine/errors.js';
import type { Ray } from '../../engine/math/ray.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import { addAnchoredRegions } from './areas.js';
import type { ChunkSquare } from './chunk-entities.js';
import { DrawnGround } from './ground/drawn-ground.js';
import type { LiveEdits } from './ground/live-edits.js';
import { SavedGround } from './ground/saved-ground.js';
import { type SessionParts, TerrainSession } from './session.js';
import { checkSettings, type StreamingSettings } from './settings.js';
import type { StreamedWorld, StreamingProgress } from './streamed-world.js';
import { sameHeights } from './terrain-source.js';
import { Viewpoints } from './viewpoint.js';
import { Waits } from './waits.js';

/** A profile has these even when they are 0. */
const COUNTERS = ['chunksLoaded', 'cliffTriangles', 'rockInstances', 'residentBytes'];

/** Follows a world's `Terrain`, with one session for each that it has. */
export class Streamer implements StreamedWorld {
  readonly settings: StreamingSettings;
  readonly #parts: SessionParts;
  readonly #held: Region[] = [];
  readonly #waits = new Waits();
  readonly #closing = new Set<Promise<void>>();
  readonly #saved: SavedGround;
  readonly #ground: GroundQueries;
  readonly #drawn: DrawnGround;
  readonly #counters = new Set(COUNTERS);
  #session: TerrainSession | undefined;

  constructor({ world, profiler }: App, settings: StreamingSettings, workers: number | undefined) {
    this.settings = settings;
    this.#ground = world.resource(Ground);
    this.#drawn = new DrawnGround(world, () => this.#session);
    this.#ground.source = this.#drawn;
    this.#saved = new SavedGround(world, () => this.#session?.edits);
    const onGround = (): void => this.#saved.update();
    this.#parts = {
      world,
      profiler,
      settings,
      workers,
      viewpoints: new Viewpoints(),
      held: this.#held,
      drawn: this.#drawn,
      onGround,
    };
    world.resource(SavedStates).add('ground', this.#saved);
  }

  get busy(): boolean {
    return this.#session?.busy ?? false;
  }

  get progress(): StreamingProgress {
    const tree = this.#session?.tree;
    return {
      wanted: tree?.wanted ?? 0,
      loaded: tree?.loaded ?? 0,
      requestsInFlight: tree?.loader.requestsInFlight ?? 0,
      residentBytes: tree?.entities.totals.get('residentBytes') ?? 0,
      groundBytes: this.#session?.groundSync?.store.bytes ?? 0,
      errorPixels: tree?.plan.errorPixels ?? this.settings.maxErrorPixels,
      visible: tree?.visible ?? false,
    };
  }

  update(seconds: number): void {
    const { world, profiler, viewpoints } = this.#parts;
    try {
      checkSettings(this.settings);
      this.#followTerrain();
      this.#saved.update();
      viewpoints.update(world, seconds, this.settings.lookAheadSeconds);
      this.#held.length = 0;
      this.#waits.addHeldRegions(this.#held);
      const lasting = this.#ground.held;
      addAnchoredRegions(world, lasting);
      for (const region of viewpoints.nearestFirst(lasting)) this.#held.push(region);
      this.#session?.update(seconds);
    } catch (error) {
      this.#waits.rejectAll(error);
      throw error;
    }
    this.#waits.check();
    const totals = this.#session?.tree?.entities.totals;
    for (const name of totals?.keys() ?? []) this.#counters.add(name);
    for (const name of this.#counters) profiler.gauge(name, totals?.get(name) ?? 0);
  }

  heightAt(x: number, z: number): number {
    return this.#ground.heightAt(x, z);
  }

  normalAt(x: number, z: number): Vec3 | null {
    return this.#ground.normalAt(x, z);
  }

  raycast(ray: Ray): GroundHit | null {
    return this.#ground.raycast(ray);
  }

  drawnChunks(): ChunkSquare[] {
    return this.#drawn.chunks.map(({ square }) => square);
  }

  sculpt(region: Region, brush: Brush): void {
    const editor = this.#editorOf(region);
    if (!this.#ground.isLoaded(region)) {
      const fix = 'Await whenLoaded(region), or wait until Ground.isLoaded(region).';
      throw new ScarpError('bad-usage', `The ground to sculpt is on a page that has not loaded. ${fix}`);
    }
    editor.sculpt(region, brush);
  }

  paintCliffs(region: Region, brush: CliffBrush): void {
    this.#editorOf(region).paintCliffs(region, brush);
  }

  whenGroundReady(): Promise<void> {
    return this.#waits.until(() => {
      if (this.#session?.failure) throw this.#session.failure;
      if (this.#session?.terrain.loadGround !== false)
        return this.#session?.edits?.shapes.pending === false && !this.#ground.survey;
      throw new ScarpError('bad-usage', 'The ground will never be ready, since Terrain.loadGround is off.');
    });
  }

  async whenLoaded(region: Region): Promise<void> {
    checkRegion(region);
    this.#session?.tree?.retryIn(region);
    this.#session?.pager?.retryIn(region);
    await this.#waits.until(() => {
      const session = this.#session;
      if (session?.failure && !session.tree) throw session.failure;
      session?.pager?.checkFor(region);
      const known =
        (!session?.pager || this.#ground.isLoaded(region)) && this.#ground.survey?.covers(region, true) !== false;
      return (
        session?.tree?.showsInFull(region) === true && known && !session.changing && !session.edits?.shapes.pending
      );
    }, region);
  }

  async dispose(): Promise<void> {
    this.#waits.rejectAll(new ScarpError('cancelled', 'The app was disposed before the ground had loaded.'));
    this.#endSession();
    await Promise.all(this.#closing);
  }

  #editorOf(region: Region): LiveEdits {
    checkRegion(region);
    if (!this.#session) throw new ScarpError('bad-usage', 'There is no terrain yet: await whenGroundReady() first.');
    return this.#session.editor();
  }

  #followTerrain(): void {
    const { world } = this.#parts;
    const entities = world.query(Terrain);
    if (entities.length > 1) {
      throw new ScarpError(
        'bad-usage',
        `A world has one Terrain, and this has ${entities.length}. Despawn the others.`,
      );
    }
    const terrain = entities.length === 1 ? world.get(entities[0], Terrain) : undefined;
    if (terrain && this.#session && sameHeights(terrain, this.#session.terrain)) {
      this.#session.terrain = terrain;
      return;
    }
    this.#endSession();
    if (terrain) this.#session = new TerrainSession(this.#parts, terrain);
  }

  #endSession(): void {
    if (!this.#session) return;
    const closing = this.#session.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
    this.#session = undefined;
  }
}
