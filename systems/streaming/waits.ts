import type { Region } from '../../engine/math/types.js';

interface Wait {
  /** It rejects the wait by throwing. */
  isOver(): boolean;
  readonly hold: Region | undefined;
  resolve(): void;
  reject(error: unknown): void;
}

/** Promises that end when a condition holds at the end of a frame's streaming. */
export class Waits {
  readonly #waits = new Set<Wait>();

  until(isOver: () => boolean, hold?: Region): Promise<void> {
    return new Promise((resolve, reject) => this.#waits.add({ isOver, hold, resolve, reject }));
  }

  addHeldRegions(regions: Region[]): void {
    for (const { hold } of this.#waits) {
      if (hold) regions.push(hold);
    }
  }

  check(): void {
    for (const wait of this.#waits) {
      try {
        if (!wait.isOver()) continue;
        wait.resolve();
      } catch (error) {
        wait.reject(error);
      }
      this.#waits.delete(wait);
    }
  }

  rejectAll(error: unknown): void {
    for (const { reject } of this.#waits) reject(error);
    this.#waits.clear();
  }
}
