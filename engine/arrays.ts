/** A typed array that `withRoom` takes. */
export type Growable = Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Uint8Array;

/** The array itself if it is long enough, or else a copy with room to spare. */
export function withRoom<Items extends Growable>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const Type = items.constructor as new (length: number) => Items;
  const larger = new Type(Math.max(length, Math.ceil(1.5 * items.length)));
  larger.set(items);
  return larger;
}

/** Orders lists of numbers as a dictionary does words. */
export function compareNumbers(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((value, index) => value !== b[index]);
  return at >= 0 && at < b.length ? a[at] - b[at] : a.length - b.length;
}
