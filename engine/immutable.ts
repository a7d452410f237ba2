// Typed arrays that never change, and so are copied, hashed and posted only once.

const marked = new WeakSet<ArrayBufferView>();

/**
 * Promises that the typed arrays in some plain data will never be changed in place, and gives it back. A chunk layer's
 * settings then share them, hash them once, and send them to each worker once.
 */
export function immutable<Data>(data: Data): Data {
  if (ArrayBuffer.isView(data)) marked.add(data);
  else if (isTree(data)) for (const part of Object.values(data)) immutable(part);
  return data;
}

export const isImmutable = (value: unknown): value is ArrayBufferView => marked.has(value as ArrayBufferView);

function isTree(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** A copy of a tree of arrays and plain objects, with a value in place of each other object in it. */
export function mapLeaves<Data>(data: Data, valueFor: (leaf: object) => unknown): Data {
  const copies = new Map<object, unknown>();
  const copyOf = (part: unknown): unknown => {
    if (typeof part !== 'object' || part === null) return part;
    if (copies.has(part)) return copies.get(part);
    if (!isTree(part)) copies.set(part, valueFor(part));
    else if (Array.isArray(part)) copies.set(part, part.map(copyOf));
    else copies.set(part, Object.fromEntries(Object.entries(part).map(([key, value]) => [key, copyOf(value)])));
    return copies.get(part);
  };
  return copyOf(data) as Data;
}

/** A copy of plain data that no later change to it reaches. */
export function snapshotOf<Data>(data: Data): Data {
  return mapLeaves(data, (array) => (isImmutable(array) ? array : structuredClone(array)));
}
