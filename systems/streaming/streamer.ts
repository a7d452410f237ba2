import type { CliffBrush } from '../../assets/cliffs/paint.js';
import { heightAt } from '../../assets/terrain/height-field.js';
import { normalAt, raycastField } from '../../assets/terrain/raycast.js';
import type { Brush } from '../../assets/terrain/sculpt.js';
import { type GroundHit, raycastChunks } from '../../assets/world/raycast.js';
import { GroundDetail, type GroundSource } from '../../components/ground.js';
import { SavedStates } from '../../components/saved.js';
import { Terrain } from '../../components/terrain.js';
import type { App } from '../../engine/app/app.js';
import { defineResource } from '../../engine/ecs/keys.js';
import { ScarpError } from '../../engine/errors.js';
import { type Ray, unitRay } from '../../engine/math/ray.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import { addAnchoredRegions } from './areas.js';
import type { LiveEdits } from './live-edits.js';
import { SavedGround } from './saved-ground.js';
import type { ChunkSquare, SpawnedChunk } from './scenery.js';
import { type SessionParts, TerrainSession } from './session.js';
import { checkSettings, type StreamingSettings } from './settings.js';
import { sameHeights } from './terrain-source.js';
import { Viewpoint } from './viewpoint.js';
import { Waits } from './waits.js';

/** How far loading has come. */
export interface StreamingProgress {
  /** The chunks that the view needs, within the budget. */
  readonly wanted: number;
  /** How many of those are loaded. */
  readonly loaded: number;
  readonly requestsInFlight: number;
  readonly residentBytes: number;
  /** The error being refined to: `maxErrorPixels`, or more when the byte budget does not allow that. */
  readonly errorPixels: number;
  /** Whether the world is on screen yet, however coarsely. */
  readonly visible: boolean;
}

/** What a game can ask of the streamed world. */
export interface StreamedWorld {
  readonly settings: StreamingSettings;
  readonly progress: StreamingProgress;
  /** The terrain's height in full detail, whatever is drawn. NaN over a hole, off the map or before it has loaded. */
  heightAt(x: number, z: number): number;
  /** The terrain's upward normal, or null where `heightAt` gives NaN. */
  normalAt(x: number, z: number): Vec3 | null;
  /** The first hit on the terrain in full detail, or on the cliffs and rocks that are drawn. */
  raycast(ray: Ray): GroundHit | null;
  /** The chunks that cover the ground now, in view or not. Of two levels that are dissolving, it gives the finer. */
  drawnChunks(): ChunkSquare[];
  /** Changes the heights of the samples in a region, its edges included. `Ground` changes at once, and chunks follow. */
  sculpt(region: Region, brush: Brush): void;
  /** Paints where cliffs grow, over the masks of every `CliffPatch`, for the same samples. It lasts as long as the terrain. */
  paintCliffs(region: Region, brush: CliffBrush): void;
  /** Resolves in the frame in which `Ground` is filled. The app must be running or settling. */
  whenGroundReady(): Promise<void>;
  /** Holds a region in full detail until it is on screen. To keep it so, use a `StreamingAnchor`. */
  whenLoaded(region: Region): Promise<void>;
}

/** The streamed world: its queries, edits, progress and budgets. */
export const Streaming = defineResource<StreamedWorld>('Streaming', { providedBy: 'the streaming() plugin' });

const COUNTERS = ['chunksLoaded', 'cliffTriangles', 'rockInstances', 'residentBytes'] as const;

function checkRegion(region: Region): void {
  if (region?.minX <= region?.maxX && region.minZ <= region.maxZ) return;
  const form = '{ minX, minZ, maxX, maxZ }, with each minimum no larger than its maximum';
  throw new ScarpError('bad-usage', `A region is ${form}, not ${JSON.stringify(region)}.`);
}

/** Follows a world's `Terrain`, with one session for each that it has. */
export class Streamer implements StreamedWorld, GroundSource {
  readonly settings: StreamingSettings;
  readonly #parts: SessionParts;
  readonly #held: Region[] = [];
  readonly #waits = new Waits();
  readonly #closing = new Set<Promise<void>>();
  readonly #saved: SavedGround;
  #session: TerrainSession | undefined;

  constructor({ world, profiler }: App, settings: StreamingSettings, workers: number | undefined) {
    this.settings = settings;
    this.#saved = new SavedGround(world, () => this.#session?.edits);
    const onGround = (): void => this.#saved.update();
    this.#parts = { world, profiler, settings, workers, viewpoint: new Viewpoint(), held: this.#held, onGround };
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
      residentBytes: tree?.scenery.totals.residentBytes ?? 0,
      errorPixels: tree?.plan.errorPixels ?? this.settings.maxErrorPixels,
      visible: tree?.visible ?? false,
    };
  }

  update(seconds: number): void {
    const { world, profiler, viewpoint } = this.#parts;
    try {
      checkSettings(this.settings);
      this.#followTerrain();
      this.#saved.update();
      viewpoint.update(world, seconds, this.settings.lookAheadSeconds);
      this.#held.length = 0;
      this.#waits.addHeldRegions(this.#held);
      addAnchoredRegions(world, this.#held);
      for (const region of world.resource(GroundDetail).held) this.#held.push(region);
      this.#session?.update(seconds);
    } catch (error) {
      this.#waits.rejectAll(error);
      throw error;
    }
    this.#waits.check();
    for (const name of COUNTERS) profiler.gauge(name, this.#session?.tree?.scenery.totals[name] ?? 0);
  }

  heightAt(x: number, z: number): number {
    const field = this.#session?.keeper?.ground.field;
    return field ? heightAt(field, x, z) : (this.#drawnTerrainAt(x, z)?.point[1] ?? Number.NaN);
  }

  normalAt(x: number, z: number): Vec3 | null {
    const field = this.#session?.keeper?.ground.field;
    return field ? normalAt(field, x, z) : (this.#drawnTerrainAt(x, z)?.normal ?? null);
  }

  raycast(anyRay: Ray): GroundHit | null {
    const ray = unitRay(anyRay);
    const field = this.#session?.keeper?.ground.field;
    const onTerrain = field && raycastField(field, ray);
    const hit: GroundHit | null = onTerrain ? { ...onTerrain, surface: 'terrain' } : null;
    const shortened = { ...ray, maxDistance: hit?.distance ?? ray.maxDistance };
    return raycastChunks(this.#drawnChunks(), shortened, { terrain: !field, dressing: true }) ?? hit;
  }

  drawnChunks(): ChunkSquare[] {
    return this.#drawnChunks().map(({ square }) => square);
  }

  finestChunksIn(region: Region): SpawnedChunk[] | null {
    if (this.#parts.world.query(Terrain).length === 0) return [];
    const found: SpawnedChunk[] = [];
    return this.#session?.tree?.collectFinest(region, found) ? found : null;
  }

  sculpt(region: Region, brush: Brush): void {
    this.#editorOf(region).sculpt(region, brush);
  }

  paintCliffs(region: Region, brush: CliffBrush): void {
    this.#editorOf(region).paintCliffs(region, brush);
  }

  whenGroundReady(): Promise<void> {
    return this.#waits.until(() => {
      if (this.#session?.failure) throw this.#session.failure;
      if (this.#session?.terrain.loadGround !== false) return this.#session?.keeper !== undefined;
      throw new ScarpError('bad-usage', 'The ground will never be ready, since Terrain.loadGround is off.');
    });
  }

  async whenLoaded(region: Region): Promise<void> {
    checkRegion(region);
    this.#session?.tree?.retryIn(region);
    await this.#waits.until(() => {
      const session = this.#session;
      if (session?.failure && !session.tree) throw session.failure;
      return session?.tree?.showsInFull(region) === true && !session.changing;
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

  /** Of two levels that are dissolving, the finer has the positive fade. */
  #drawnChunks(): SpawnedChunk[] {
    return [...(this.#session?.tree?.scenery.chunks ?? [])].filter(({ fade }) => fade > 0);
  }

  #drawnTerrainAt(x: number, z: number): GroundHit | null {
    if (this.#session?.terrain.loadGround !== false || !Number.isFinite(x + z)) return null;
    const chunks = this.#drawnChunks();
    const above = 1 + chunks.reduce((top, { info }) => Math.max(top, info.box.max[1]), 0);
    const ray = unitRay({ origin: [x, above, z], direction: [0, -1, 0] });
    return raycastChunks(chunks, ray, { terrain: true, dressing: false });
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
