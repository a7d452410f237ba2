import type { HeightField } from '../../../assets/terrain/height-field.js';
import { PageLayout } from '../../../assets/terrain/page-layout.js';
import { PagedGrid } from '../../../assets/terrain/paged-grid.js';
import { signatureOf, type TerrainSignature } from '../../../assets/terrain/signature.js';
import { heldWindow, overlapOf, type SampleWindow } from '../../../assets/terrain/window.js';
import type { GroundSamples, WorldGround } from '../../../assets/world/chunk-source.js';

/** A height, and two bytes that say what obstructs it. */
export const SAMPLE_BYTES = 6;

export interface Page {
  readonly field: HeightField;
  /** What the chunk layers obstruct. */
  readonly blocked: Uint8Array;
  /** That, and deep water. */
  readonly obstructed: Uint8Array;
}

/** The samples of a world that are in memory. A world that is not paged is one page. */
export class GroundStore {
  /** That of a paged world holds no heights. */
  readonly field: HeightField;
  readonly overview: HeightField;
  /** Of the terrain before any edit. */
  readonly signature: TerrainSignature;
  readonly layout: PageLayout;
  readonly heights: PagedGrid<Float32Array>;
  readonly pages = new Map<number, Page>();

  constructor(ground: WorldGround) {
    const paged = 'layout' in ground;
    this.field = ground.field;
    this.overview = paged ? ground.overview : ground.field;
    this.signature = paged ? ground.signature : signatureOf(ground.field);
    this.layout = paged ? ground.layout : new PageLayout(ground.field);
    this.heights = new PagedGrid(this.layout, Float32Array);
    if (!paged) this.add(0, ground);
  }

  get bytes(): number {
    return SAMPLE_BYTES * [...this.pages.values()].reduce((samples, { field }) => samples + field.heights.length, 0);
  }

  add(page: number, { field, obstructed }: GroundSamples): void {
    this.heights.add(page, field.heights);
    this.pages.set(page, { field, blocked: obstructed, obstructed: obstructed.slice() });
  }

  evict(page: number): void {
    this.heights.evict(page);
    this.pages.delete(page);
  }

  /** The pages in memory that have samples of a window, each with those samples. */
  partsOf(window: SampleWindow): { page: Page; part: SampleWindow }[] {
    return this.layout.touching(window).flatMap((number) => {
      const page = this.pages.get(number);
      return page ? { page, part: overlapOf(heldWindow(page.field), window) } : [];
    });
  }
}
