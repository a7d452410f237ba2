import { TERRAIN } from '../../../assets/world/layers/terrain-layer.js';
import { type GroundHit, raycastChunks } from '../../../assets/world/raycast.js';
import type { GroundSource } from '../../../components/ground.js';
import { Terrain } from '../../../components/terrain.js';
import type { World } from '../../../engine/ecs/world.js';
import { type Ray, unitRay } from '../../../engine/math/ray.js';
import type { Region } from '../../../engine/math/types.js';
import type { SpawnedChunk } from '../chunk-entities.js';
import type { TerrainSession } from '../session.js';

/** Answers the queries of `Ground` that need chunks. */
export class DrawnGround implements GroundSource {
  readonly #world: World;
  readonly #session: () => TerrainSession | undefined;

  constructor(world: World, session: () => TerrainSession | undefined) {
    this.#world = world;
    this.#session = session;
  }

  /** Of two levels that are dissolving, the finer has the positive fade. */
  get chunks(): SpawnedChunk[] {
    return [...(this.#session()?.tree?.entities.chunks ?? [])].filter(({ fade }) => fade > 0);
  }

  chunksIn(region: Region): SpawnedChunk[] | null {
    if (this.#world.query(Terrain).length === 0) return [];
    const found: SpawnedChunk[] = [];
    const tree = this.#session()?.tree;
    if (!tree?.collectFinest(region, found)) return null;
    for (const chunk of found) tree.entities.lend(chunk);
    return found;
  }

  raycast(ray: Required<Ray>, terrain: boolean): GroundHit | null {
    return raycastChunks(this.chunks, ray, (surface) => terrain || surface !== TERRAIN);
  }

  /** Undefined while nothing is drawn. */
  raycastTerrain(ray: Required<Ray>): GroundHit | null | undefined {
    const { chunks } = this;
    return chunks.length > 0 ? raycastChunks(chunks, ray, (surface) => surface === TERRAIN) : undefined;
  }

  terrainAt(x: number, z: number): GroundHit | null {
    if (this.#session()?.terrain.loadGround !== false || !Number.isFinite(x + z)) return null;
    const { chunks } = this;
    const above = 1 + chunks.reduce((top, { info }) => Math.max(top, info.box.max[1]), 0);
    const ray = unitRay({ origin: [x, above, z], direction: [0, -1, 0] });
    return raycastChunks(chunks, ray, (surface) => surface === TERRAIN);
  }
}
