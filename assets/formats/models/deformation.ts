import type { MeshData } from '../../geometry/mesh.js';

/** In each set of `Influences`. */
export const JOINTS_PER_VERTEX = 4;

export interface Skin {
  /** Indices of the model's nodes. */
  readonly joints: readonly number[];
  /** For each joint, the matrix from the mesh's space to the joint's own. */
  readonly inverseBinds: Float32Array;
}

/** The joints of a skin that each vertex follows, and how far. */
export interface Influences {
  readonly joints: Float32Array;
  readonly weights: Float32Array;
}

/** The x, y and z that a weight of 1 adds to each vertex. */
export interface MorphTarget {
  readonly positions?: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
}

/** How a part's vertices follow joints and morph targets. Influences and targets count vertices as the file does. */
export interface Deformation {
  /** Before either. */
  readonly base: MeshData;
  /** If flat shading gave each corner a vertex of its own: the file's vertex for each. */
  readonly fileVertices?: Uint32Array;
  readonly skin?: Skin;
  readonly influences: readonly Influences[];
  readonly targets: readonly MorphTarget[];
  /** The index of the node that has the targets' weights. */
  readonly node: number;
}
