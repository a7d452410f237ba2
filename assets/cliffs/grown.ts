/** A copy with twice the room. */
export function grown<Numbers extends Float64Array | Float32Array | Int32Array | Uint32Array | Uint8Array>(
  from: Numbers,
): Numbers {
  const to = new (from.constructor as new (length: number) => Numbers)(2 * from.length);
  to.set(from);
  return to;
}
