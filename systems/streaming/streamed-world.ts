import type { CliffBrush } from '../../assets/cliffs/paint.js';
import type { Brush } from '../../assets/terrain/sculpt.js';
import type { GroundHit } from '../../assets/world/raycast.js';
import { defineResource } from '../../engine/ecs/keys.js';
import type { Ray } from '../../engine/math/ray.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import type { ChunkSquare } from './chunk-entities.js';
import type { StreamingSettings } from './settings.js';

/** How far loading has come. */
export interface StreamingProgress {
  /** The chunks that the view needs, within the budget. */
  readonly wanted: number;
  /** How many of those are loaded. */
  readonly loaded: number;
  readonly requestsInFlight: number;
  readonly residentBytes: number;
  /** What the heights in `Ground` take. */
  readonly groundBytes: number;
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
  /** The first hit on the terrain in full detail, or on the cliffs, rocks and other layers that are drawn. */
  raycast(ray: Ray): GroundHit | null;
  /** The chunks that cover the ground now, in view or not. Of two levels that are dissolving, it gives the finer. */
  drawnChunks(): ChunkSquare[];
  /** Changes the heights of the samples in a region, its edges included. `Ground` changes at once, and chunks follow. In a paged world, the region must have loaded. */
  sculpt(region: Region, brush: Brush): void;
  /** Paints where cliffs grow, over the masks of every `CliffPatch`, for the same samples. It lasts as long as the terrain. */
  paintCliffs(region: Region, brush: CliffBrush): void;
  /** Resolves in the frame in which `Ground` is filled, or in a paged world starts to load pages. The app must be running or settling. */
  whenGroundReady(): Promise<void>;
  /** Holds a region in full detail until it is on screen. To keep it so, use a `StreamingAnchor`. */
  whenLoaded(region: Region): Promise<void>;
}

/** The streamed world: its queries, edits, progress and budgets. */
export const Streaming = defineResource<StreamedWorld>('Streaming', { providedBy: 'the streaming() plugin' });
