/** The `width` numbers at `offset` in each of the rows that are named, in that order. */
export function gather(
  values: Float32Array,
  rows: ArrayLike<number>,
  { width, stride = width, offset = 0 }: { readonly width: number; readonly stride?: number; readonly offset?: number },
): Float32Array {
  const gathered = new Float32Array(rows.length * width);
  for (let row = 0; row < rows.length; row++) {
    const from = rows[row] * stride + offset;
    for (let part = 0; part < width; part++) gathered[row * width + part] = values[from + part];
  }
  return gathered;
}
