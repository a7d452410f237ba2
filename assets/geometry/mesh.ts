/** Indexed triangles, counter-clockwise from outside. Systems cache by identity, so never change one in place. */
export interface MeshData {
  /** x, y, z for each vertex, near the mesh's own origin so that Float32 is enough. */
  readonly positions: Float32Array;
  /** Unit x, y, z for each vertex. A hard edge has separate vertices on its two sides. */
  readonly normals: Float32Array;
  readonly indices: Uint32Array;
  readonly uvs?: Float32Array;
  /** The second UV set, as for a lightmap. */
  readonly uvs2?: Float32Array;
  /** Linear r, g, b, a for each vertex. It multiplies the material's base colour. */
  readonly colors?: Float32Array;
  /** x, y, z and handedness for each vertex. */
  readonly tangents?: Float32Array;
  /**
   * Draws the indices singly as points, or in pairs as lines, one pixel wide. `meshFromArrays` lists a point as `a, a, a` and
   * a line as `a, b, b, b, a, a`, so that whatever else reads the mesh finds triangles of no area.
   */
  readonly topology?: 'points' | 'lines';
}

export function triangleCount(mesh: MeshData): number {
  return mesh.indices.length / 3;
}
