interface Triangles {
  readonly positions: Float32Array | Float64Array;
  readonly indices: Uint32Array;
}

/** Each triangle's normal, twice as long as its area. In Float32 the squared areas of small triangles would vanish. */
export function faceNormals({ positions, indices }: Triangles): Float64Array {
  const normals = new Float64Array(indices.length);
  for (let first = 0; first < indices.length; first += 3) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      normals[first + axis] =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
    }
  }
  return normals;
}

/** For each vertex, the sum of its triangles' vectors. */
export function sumAtVertices(indices: Uint32Array, ofFaces: Float64Array, vertexCount: number): Float64Array {
  const sums = new Float64Array(3 * vertexCount);
  for (let first = 0; first < indices.length; first += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * indices[first + corner];
      sums[at] += ofFaces[first];
      sums[at + 1] += ofFaces[first + 1];
      sums[at + 2] += ofFaces[first + 2];
    }
  }
  return sums;
}

/** Unit normals that average the triangles at each vertex by area. A vertex on no real triangle points up. */
export function vertexNormals(positions: Float32Array, indices: Uint32Array): Float32Array {
  return unitVectors(sumAtVertices(indices, faceNormals({ positions, indices }), positions.length / 3));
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
