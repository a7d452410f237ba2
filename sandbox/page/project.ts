import type { Region, SkyImage } from 'scarp';
import type { SceneOptions } from 'scarp/scenes';
import { nameOf } from './files/locations.js';

export type CliffValues = NonNullable<SceneOptions['cliffs']>;
export type Layer = 'heights' | 'paint' | 'plants' | 'ground';

/** A code for each sample of one terrain. A change makes a new object. */
export interface Paint {
  /** What tells that terrain from others. A change of its scale leaves this the same. */
  readonly terrain: readonly unknown[];
  readonly codes: Uint8Array;
  /** Holds every sample that was ever painted. */
  readonly region: Region;
}

/**
 * What the person has made, which outlives each scene. Paint belongs to its terrain, whatever the style. The cliffs'
 * settings, their art and the sky go on to the next heightmap. Sculpted heights are in `Ground` alone, and painted plants in `Biomes`.
 */
export class Project {
  /** What has been set on the main `CliffPatch`, by any means. */
  cliffs: CliffValues = {};
  /** The locations of the style files that have been used, so that each can be chosen again. */
  styles: string[] = [];
  sky: SkyImage | undefined;
  paint: Paint | undefined;
  /** Rises with every edit of the ground. */
  revision = 0;
  /** The layers with edits that no export holds, each with its latest revision. */
  readonly unsaved = new Map<Layer | 'shapes', number>();

  setCliffs(cliffs: CliffValues): void {
    this.cliffs = cliffs;
    const { style } = cliffs;
    if (style) this.styles = [...this.styles.filter((other) => nameOf(other) !== nameOf(style)), style];
  }

  markEdited(layer: Layer | 'shapes'): void {
    this.unsaved.set(layer, ++this.revision);
  }

  markSaved(revision: number): void {
    for (const [layer, latest] of this.unsaved)
      if (latest <= revision && layer !== 'shapes') this.unsaved.delete(layer);
  }

  /** Lets go of what belongs to one terrain. */
  leaveTerrain(): void {
    this.paint = undefined;
    this.unsaved.clear();
  }
}
