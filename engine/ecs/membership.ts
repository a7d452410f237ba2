import { withRoom } from '../arrays.js';
import type { Entity } from './handle.js';

/** How many of the latest changes are remembered. A query that has missed more looks at every word. */
export const LOG_LENGTH = 1024;

/** The entities that have a component, at one bit each. */
export class Membership {
  words = new Int32Array(0);
  /** Counts the changes. */
  version = 0;
  /** The word that each change was made to, at its version modulo the length. */
  readonly log = new Int32Array(LOG_LENGTH);

  has(entity: Entity): boolean {
    const word = entity >>> 5;
    return word < this.words.length && (this.words[word] & (1 << entity)) !== 0;
  }

  /** Adds an entity that is absent, or removes one that is present. */
  toggle(entity: Entity): void {
    const word = entity >>> 5;
    if (word >= this.words.length) this.words = withRoom(this.words, word + 1);
    this.words[word] ^= 1 << entity;
    this.log[this.version++ & (LOG_LENGTH - 1)] = word;
  }
}
