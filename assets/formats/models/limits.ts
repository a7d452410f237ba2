/** The most vertices that `loadMeshes` makes from a file's nodes and instances. */
export const MAX_MODEL_VERTICES = 30_000_000;
/** The most bytes that a glTF file's accessors, or its compressed buffers, may unpack to. */
export const MAX_GLTF_BYTES = 2 ** 30;
/** The most morph targets times vertices, in one glTF primitive. */
export const MAX_MORPHED_VERTICES = 10_000_000;
/** The most corners of an OBJ face that is not convex. */
export const MAX_CONCAVE_CORNERS = 1024;
/** The largest OBJ file. Its text and its faces must fit together in a JavaScript heap of 2 GB. */
export const MAX_OBJ = { bytes: 2 ** 27, lines: 6_000_000, triangles: 1_500_000 } as const;

/** A smaller mesh gets no levels of detail: a further draw call would cost more than the triangles that it saves. */
export const FEWEST_TRIANGLES = 512;
