import type { HeapWatch } from './heap.js';

/** A page is not told of collections, and is given its heap's size only roughly and late. */
export function watchHeap(): HeapWatch | undefined {
  return undefined;
}
