import type { HeightField } from '../../../assets/terrain/height-field.js';
import { overlaps } from '../../../assets/terrain/regions.js';
import { pagesOf, regionAround, wholeWindow } from '../../../assets/terrain/window.js';
import type { GroundSurvey } from '../../../components/ground.js';
import type { Region } from '../../../engine/math/types.js';

const PART_SAMPLES = 256;

/** The parts of a large live world whose obstructions have not been found yet. */
export class Survey implements GroundSurvey {
  readonly #left: Set<Region>;
  /** Those of them that have been asked about, and those that are being worked on. */
  readonly #wanted = new Set<Region>();
  readonly #taken = new Set<Region>();

  constructor(field: HeightField) {
    this.#left = new Set(Array.from(pagesOf(wholeWindow(field), PART_SAMPLES), (part) => regionAround(field, part)));
  }

  get partsLeft(): number {
    return this.#left.size;
  }

  /** Whether someone waits, and for no part but those that have been taken. */
  get isDue(): boolean {
    return this.#wanted.size > 0 && [...this.#wanted].every((part) => this.#taken.has(part));
  }

  covers(region: Region, hurry: boolean): boolean {
    let isDone = true;
    for (const part of this.#left) {
      if (!overlaps(part, region)) continue;
      if (!hurry) return false;
      this.#wanted.add(part);
      isDone = false;
    }
    return isDone;
  }

  take(): Region | undefined {
    const part = [...this.#wanted, ...this.#left].find((one) => !this.#taken.has(one));
    if (part) this.#taken.add(part);
    return part;
  }

  finish(part: Region): void {
    for (const parts of [this.#left, this.#wanted, this.#taken]) parts.delete(part);
  }
}
