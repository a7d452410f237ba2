import { extentOf, type HeightField, heightAt } from '../assets/terrain/height-field.js';
import { normalAt, raycastField } from '../assets/terrain/raycast.js';
import { checkRegion } from '../assets/terrain/regions.js';
import { readWindow, windowIn } from '../assets/terrain/window.js';
import type { LoadedChunk } from '../assets/world/chunk.js';
import type { GroundHit } from '../assets/world/raycast.js';
import { defineComponent } from '../engine/ecs/component.js';
import { defineEvent, defineResource } from '../engine/ecs/keys.js';
import { type Ray, unitRay } from '../engine/math/ray.js';
import type { Region, Vec2, Vec3 } from '../engine/math/types.js';

/** The size and spacing of the ground's samples. */
export type GroundGrid = Omit<HeightField, 'heights'>;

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

/** Answers questions about the ground. Streaming fills it from the `Terrain`; without that, a game may set `field`. */
export class GroundQueries {
  /** All the heights, or null until a terrain has loaded. Only a tool that needs the whole map should read it. */
  field: HeightField | null = null;
  /** As `GroundPatch.obstructed`, for the whole field. */
  obstructed: Uint8Array | null = null;
  source: GroundSource | null = null;
  readonly #holds = new Set<{ readonly region: Region }>();

  /** Null while there are no heights. It is another object once they have been replaced. */
  get grid(): GroundGrid | null {
    return this.field;
  }

  /** The ground that the heights cover. */
  get extent(): Region | null {
    return this.field && extentOf(this.field);
  }

  /** The regions that are held in full detail. */
  get held(): Region[] {
    return Array.from(this.#holds, ({ region }) => region);
  }

  /** The terrain's height in full detail, whatever is drawn. NaN over a hole, off the map or before it has loaded. */
  heightAt(x: number, z: number): number {
    return this.field ? heightAt(this.field, x, z) : (this.source?.terrainAt(x, z)?.point[1] ?? Number.NaN);
  }

  /** The terrain's upward normal, or null where `heightAt` gives NaN. */
  normalAt(x: number, z: number): Vec3 | null {
    return this.field ? normalAt(this.field, x, z) : (this.source?.terrainAt(x, z)?.normal ?? null);
  }

  /** Whether the sample nearest to a point is in an agent's way, as `GroundPatch.obstructed` has it. */
  isObstructed(x: number, z: number): boolean {
    if (!this.field) return false;
    const { width, cellSize } = this.field;
    const column = Math.round(x / cellSize[0]);
    return column >= 0 && column < width && this.obstructed?.[Math.round(z / cellSize[1]) * width + column] === 1;
  }

  /** The first hit on the terrain in full detail, or on the cliffs, rocks and other layers that are drawn. */
  raycast(anyRay: Ray): GroundHit | null {
    const ray = unitRay(anyRay);
    const hit = this.field && raycastField(this.field, ray);
    const drawn = this.source?.raycast({ ...ray, maxDistance: hit?.distance ?? ray.maxDistance }, !this.field);
    return drawn ?? (hit && { ...hit, surface: 'terrain' });
  }

  /** The samples in a region, its edges included. Null if there are none, or none yet. */
  read(region: Region): GroundPatch | null {
    checkRegion(region);
    const { field } = this;
    const window = field && windowIn(field, region);
    if (!field || !window?.columns) return null;
    const { column, row, columns, rows } = window;
    const { width, cellSize, heightStep } = field;
    return {
      width: columns,
      height: rows,
      cellSize,
      heightStep,
      column,
      row,
      origin: [column * cellSize[0], row * cellSize[1]],
      heights: readWindow(field.heights, width, window),
      obstructed: this.obstructed ? readWindow(this.obstructed, width, window) : new Uint8Array(columns * rows),
    };
  }

  /**
   * The chunks in full detail that overlap a region, or null while any is not loaded: `hold` it. A chunk is the same
   * object until it has been built again.
   */
  chunksIn(region: Region): readonly LoadedChunk[] | null {
    return this.source ? this.source.chunksIn(region) : [];
  }

  /** Keeps a region's chunks loaded in full detail, wherever the camera is, until the returned function is called. */
  hold(region: Region): () => void {
    checkRegion(region);
    const hold = { region: { ...region } };
    this.#holds.add(hold);
    return () => void this.#holds.delete(hold);
  }
}

/** The ground of the whole world: its heights, rays against it, and regions of it. */
export const Ground = defineResource<GroundQueries>('Ground', { create: () => new GroundQueries() });

/** `Ground` changed within a region. With no region, it was loaded, replaced or removed. */
export const GroundChanged = defineEvent<{ readonly region?: Region }>('GroundChanged');

/** Marks the entities that streaming spawns and despawns: chunks, and the surfaces of water. */
export const GroundPart = defineComponent('GroundPart', {});
