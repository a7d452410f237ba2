import { extentOf, type HeightField, heightAt, indexOf } from '../assets/terrain/height-field.js';
import { normalAt, raycastField } from '../assets/terrain/raycast.js';
import { checkRegion, grownBy } from '../assets/terrain/regions.js';
import type { Shaping } from '../assets/terrain/shaping/shaping.js';
import type { TerrainSignature } from '../assets/terrain/signature.js';
import { copyOverlap, heldWindow, type SampleWindow, samplesUnder, windowIn } from '../assets/terrain/window.js';
import type { LoadedChunk } from '../assets/world/chunk.js';
import type { GroundHit } from '../assets/world/raycast.js';
import { defineComponent } from '../engine/ecs/component.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import { ScarpError } from '../engine/errors.js';
import { type Ray, type RayHit, unitRay } from '../engine/math/ray.js';
import type { Region, Vec2, Vec3 } from '../engine/math/types.js';

/** Shaped ground depends on this many more of the source's cells. */
const SHAPED_FROM_CELLS = 2;
const MOST_FINE_SAMPLES = 4097 ** 2;

/** The size and spacing of the ground's samples. */
export type GroundGrid = Omit<HeightField, 'heights' | 'window'>;

/** A copy of a part of the ground. As a `HeightField`, it takes positions from its `origin`. */
export interface GroundPatch extends HeightField {
  /** The x and z in the world of its first sample, and that sample's place in the whole grid. */
  readonly origin: Vec2;
  readonly column: number;
  readonly row: number;
  /** A byte for each sample: 1 where a cliff, a rock, a chunk layer or deep water is in an agent's way. */
  readonly obstructed: Uint8Array;
}

/**
 * What streaming adds to the heights.
 * @experimental
 */
export interface GroundSource {
  /** The chunks in full detail that overlap a region, or null while any of them is not loaded. */
  chunksIn(region: Region): readonly LoadedChunk[] | null;
  /** Where a ray of unit direction first meets the chunks that are drawn. With `terrain` off, it passes through that. */
  raycast(ray: Required<Ray>, terrain: boolean): GroundHit | null;
  /** The terrain as it is drawn, in a world that keeps no heights. */
  terrainAt(x: number, z: number): GroundHit | null;
}

/**
 * Some of the ground's samples, or all of them.
 * @experimental
 */
export interface GroundPage {
  readonly field: HeightField;
  /** As `GroundPatch.obstructed`, for the same samples. */
  readonly obstructed: Uint8Array | null;
}

/**
 * The ground of a paged world. A page that is asked for and is not in memory is loaded in the next frames.
 * @experimental
 */
export interface GroundPages {
  readonly grid: GroundGrid;
  readonly overview: HeightField;
  /** The page that a point of the map is on. */
  pageAt(x: number, z: number): GroundPage | undefined;
  /** The pages that a window can be read from, if all are in memory. */
  pagesIn(window: SampleWindow): GroundPage[] | undefined;
  /** Where a ray of unit direction first meets the terrain. */
  raycast(ray: Required<Ray>): GroundHit | null;
}

/**
 * The ground where erosion, roads, rivers or footprints shape it.
 * @experimental
 */
export interface GroundDetail {
  /** It divides the cells of the source's. */
  readonly grid: GroundGrid;
  readonly shaping: Shaping | undefined;
  heightAt(x: number, z: number): number;
  normalAt(x: number, z: number): Vec3 | null;
  /** The ray has a unit direction. It passes through pages that are not in memory. */
  raycast(ray: Required<Ray>): RayHit | null;
  /** The heights of a window of `grid`, whose source must have loaded. */
  read(window: SampleWindow): Float32Array;
  /** Undefined where the source's samples decide. */
  isObstructed(x: number, z: number): boolean | undefined;
}

/**
 * How far streaming has got with what is obstructed in a large live world, whose heights are known sooner.
 * @experimental
 */
export interface GroundSurvey {
  /** It falls as parts are done, each with a `GroundChanged`. */
  readonly partsLeft: number;
  /** Whether a region is done. With `hurry`, what it lacks is done first. */
  covers(region: Region, hurry: boolean): boolean;
}

/** Answers questions about the ground. Streaming fills it from the `Terrain`; without that, a game may set `field`. */
export class GroundQueries {
  /** All the source's heights, as sculpted. Null until a terrain has loaded, and in a paged world. */
  field: HeightField | null = null;
  /** As `GroundPatch.obstructed`, for the whole field. */
  obstructed: Uint8Array | null = null;
  source: GroundSource | null = null;
  /** Takes the place of `field` in a paged world. */
  pages: GroundPages | null = null;
  /** Null while nothing shapes the ground. */
  detail: GroundDetail | null = null;
  /** Null once all that is obstructed is known, as it is after `whenGroundReady`. Until then, the rest reads as clear. */
  survey: GroundSurvey | null = null;
  /** Tells one terrain from another, for saves. Null while there are no heights. */
  signature: TerrainSignature | null = null;
  readonly #holds = new Set<{ readonly region: Region }>();

  /** Null while there are no heights. It is another object once they have been replaced. */
  get grid(): GroundGrid | null {
    return this.field ?? this.pages?.grid ?? null;
  }

  /** The grid whose triangles `heightAt` follows: `grid`, or a finer one while anything shapes the ground. */
  get fineGrid(): GroundGrid | null {
    return this.detail?.grid ?? this.grid;
  }

  /** The whole map's heights, as for a minimap: `field`, or in a paged world a coarse copy without edits. */
  get overview(): HeightField | null {
    return this.field ?? this.pages?.overview ?? null;
  }

  /** The ground that the heights cover. */
  get extent(): Region | null {
    return this.grid && extentOf(this.grid);
  }

  /** The regions that are held in full detail. */
  get held(): Region[] {
    return Array.from(this.#holds, ({ region }) => region);
  }

  /**
   * Whether the heights of a region are known. In a paged world, this and every other query also has the pages that
   * it lacks loaded, and keeps those that it uses from being evicted.
   */
  isLoaded(region: Region): boolean {
    checkRegion(region);
    const { pages } = this;
    if (!pages) return this.field !== null;
    const read = grownBy(region, this.detail ? SHAPED_FROM_CELLS * Math.max(...pages.grid.cellSize) : 0);
    return pages.pagesIn(samplesUnder(pages.grid, read)) !== undefined;
  }

  /** The terrain's height in full detail, whatever is drawn. NaN over a hole, off the map or before it has loaded. */
  heightAt(x: number, z: number): number {
    if (this.detail) return this.detail.heightAt(x, z);
    const field = this.field ?? this.pages?.pageAt(x, z)?.field;
    return field ? heightAt(field, x, z) : (this.source?.terrainAt(x, z)?.point[1] ?? Number.NaN);
  }

  /** The terrain's upward normal, or null where `heightAt` gives NaN. */
  normalAt(x: number, z: number): Vec3 | null {
    if (this.detail) return this.detail.normalAt(x, z);
    const field = this.field ?? this.pages?.pageAt(x, z)?.field;
    return field ? normalAt(field, x, z) : (this.source?.terrainAt(x, z)?.normal ?? null);
  }

  /** Whether the sample nearest to a point is in an agent's way, as `GroundPatch.obstructed` has it, or on a page that has not loaded. Roads, plots, rivers and lakes count exactly. */
  isObstructed(x: number, z: number): boolean {
    const { grid } = this;
    if (!grid) return false;
    const column = Math.round(x / grid.cellSize[0]);
    const row = Math.round(z / grid.cellSize[1]);
    if (!(column >= 0 && row >= 0 && column < grid.width && row < grid.height)) return false;
    const exact = this.detail?.isObstructed(x, z);
    if (exact !== undefined) return exact;
    if (this.field) return this.obstructed?.[indexOf(this.field, column, row)] === 1;
    const [page] = this.pages?.pagesIn({ column, row, columns: 1, rows: 1 }) ?? [];
    return page?.obstructed?.[indexOf(page.field, column, row)] !== 0;
  }

  /**
   * The first hit on the terrain in full detail, or on the cliffs, rocks and other layers that are drawn. On a page
   * that has not loaded it hits the terrain as drawn, and says that it is `approximate`.
   */
  raycast(anyRay: Ray): GroundHit | null {
    const ray = unitRay(anyRay);
    const hit = this.#raycastTerrain(ray);
    const drawn = this.source?.raycast({ ...ray, maxDistance: hit?.distance ?? ray.maxDistance }, !this.grid);
    return drawn ?? (hit && { ...hit, surface: 'terrain' });
  }

  /** The source's samples in a region, its edges included. Null if there are none, or while any has not loaded. */
  read(region: Region): GroundPatch | null {
    checkRegion(region);
    const { grid, field } = this;
    const window = grid && windowIn(grid, region);
    if (!grid || !window?.columns) return null;
    const pages = field ? [{ field, obstructed: this.obstructed }] : this.pages?.pagesIn(window);
    if (!pages) return null;
    const { column, row, columns, rows } = window;
    const { cellSize, heightStep } = grid;
    const heights = new Float32Array(columns * rows);
    const obstructed = new Uint8Array(columns * rows);
    for (const page of pages) {
      copyOverlap(page.field.heights, heldWindow(page.field), heights, window);
      if (page.obstructed) copyOverlap(page.obstructed, heldWindow(page.field), obstructed, window);
    }
    const origin: Vec2 = [column * cellSize[0], row * cellSize[1]];
    return { width: columns, height: rows, cellSize, heightStep, column, row, origin, heights, obstructed };
  }

  /** As `read`, but the samples of `fineGrid`, with erosion, roads, rivers and plots. It does not say what is obstructed. */
  readFine(region: Region): Omit<GroundPatch, 'obstructed'> | null {
    const { detail } = this;
    if (!detail) return this.read(region);
    const window = this.isLoaded(region) && windowIn(detail.grid, region);
    if (!window || window.columns === 0) return null;
    const { column, row, columns, rows } = window;
    const { cellSize } = detail.grid;
    if (columns * rows > MOST_FINE_SAMPLES) {
      throw new ScarpError(
        'limit',
        `readFine() gives at most 4097² samples, and this region has ${columns} by ${rows}.`,
      );
    }
    const origin: Vec2 = [column * cellSize[0], row * cellSize[1]];
    return { width: columns, height: rows, cellSize, column, row, origin, heights: detail.read(window) };
  }

  /**
   * The chunks in full detail that overlap a region, or null while any is not loaded: `hold` it. A chunk is the same
   * object until it has been built again.
   */
  chunksIn(region: Region): readonly LoadedChunk[] | null {
    return this.source ? this.source.chunksIn(region) : [];
  }

  /** Keeps a region's heights and chunks loaded in full detail, wherever the camera is, until the returned function is called. */
  hold(region: Region): () => void {
    checkRegion(region);
    const hold = { region: { ...region } };
    this.#holds.add(hold);
    return () => void this.#holds.delete(hold);
  }

  #raycastTerrain(ray: Required<Ray>): Omit<GroundHit, 'surface'> | null {
    const { detail, field, pages } = this;
    if (!detail) return field ? raycastField(field, ray) : (pages?.raycast(ray) ?? null);
    const hit = detail.raycast(ray);
    const rough = pages?.raycast({ ...ray, maxDistance: hit?.distance ?? ray.maxDistance });
    if (!rough) return hit;
    const isKnown = !rough.approximate && !Number.isNaN(detail.heightAt(rough.point[0], rough.point[2]));
    return isKnown ? hit : { ...rough, approximate: true };
  }
}

/** The ground of the whole world: its heights, rays against it, and regions of it. */
export const Ground = defineResource<GroundQueries>('Ground', { create: () => new GroundQueries() });

/** `Ground` changed within a region. With no region, it was loaded, replaced or removed. */
export const GroundChanged = defineEvent<{ readonly region?: Region }>('GroundChanged');

/** Marks the entities that streaming spawns and despawns: chunks, and the surfaces of water. */
export const GroundPart = defineComponent('GroundPart', {});
