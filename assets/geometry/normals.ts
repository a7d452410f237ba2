/** Unit normals that average the triangles at each vertex by area. A vertex on no real triangle points up. */
export function vertexNormals(positions: Float32Array, indices: Uint32Array): Float32Array {
  // Float64, since the squared areas of small triangles vanish in Float32.
  const sums = new Float64Array(positions.length);
  for (let first = 0; first < indices.length; first += 3) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const area =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      sums[a + axis] += area;
      sums[b + axis] += area;
      sums[c + axis] += area;
    }
  }
  return unitVectors(sums);
}

/** Each x, y, z scaled to length 1. One of no length becomes +Y. */
export function unitVectors(vectors: ArrayLike<number>): Float32Array {
  const units = new Float32Array(vectors.length);
  for (let at = 0; at < vectors.length; at += 3) {
    const x = vectors[at];
    const y = vectors[at + 1];
    const z = vectors[at + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length > 0) {
      units[at] = x / length;
      units[at + 1] = y / length;
      units[at + 2] = z / length;
    } else units[at + 1] = 1;
  }
  return units;
}
