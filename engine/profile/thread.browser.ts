import type { ThreadWatch } from './thread.js';

/** A page is not told of collections, and is given its heap's size only roughly and late. */
export function watchThread(): ThreadWatch | undefined {
  return undefined;
}
