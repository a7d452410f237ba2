import { srgbToLinear } from '../../../../engine/math/color.js';
import type { Vec3 } from '../../../../engine/math/types.js';
import type { MeshData } from '../../../geometry/mesh.js';
import { unitVectors } from '../../../geometry/normals.js';
import { boundsOfPoints } from '../placements.js';
import { NormalMaker } from './face-normals.js';
import type { Face, ObjFile } from './parse-obj.js';
import { ABSENT } from './plain-lines.js';
import { triangulate } from './triangulate.js';

/** A survey in map coordinates is moved towards its origin by a multiple of this, so that Float32 keeps millimetres. */
const ORIGIN_STEP_METRES = 4096;
/** How many of the vertices already made at a position are tried for a match. */
const MAX_SHARING_TRIES = 16;
const NONE = -1;

/** The vertices of one mesh. */
interface Vertices {
  /** Each one's number among the file's positions, and among its UVs. */
  readonly positions: number[];
  readonly uvs: number[];
  /** x, y, z. */
  readonly normals: number[];
  /** The vertex made before each at the same position. */
  readonly previous: number[];
}

/** Turns faces into meshes in which corners share a vertex where their position, UV and normal all agree. */
export class Mesher {
  readonly origin: Vec3;
  readonly #file: ObjFile;
  readonly #name: string;
  /** Scanners write colours from 0 to 255, and other tools from 0 to 1. */
  readonly #white: number;
  /** For each position, the last vertex that the current mesh has made there. */
  readonly #latest: Int32Array;
  /** That of the current corner. */
  readonly #normal = new Float64Array(3);
  #normalMaker: NormalMaker | undefined;

  constructor(file: ObjFile, name: string) {
    const { min, max } = boundsOfPoints(file.positions);
    const along = (axis: number): number =>
      ORIGIN_STEP_METRES * Math.trunc((min[axis] + max[axis]) / 2 / ORIGIN_STEP_METRES) + 0;
    this.origin = [along(0), along(1), along(2)];
    this.#file = file;
    this.#name = name;
    this.#white = file.colors?.some((value) => value > 2) ? 255 : 1;
    this.#latest = new Int32Array(file.positions.length / 3).fill(NONE);
  }

  mesh(faces: readonly Face[]): MeshData {
    const { corners, starts } = this.#file;
    const vertices: Vertices = { positions: [], uvs: [], normals: [], previous: [] };
    const indices: number[] = [];
    for (const face of faces) {
      for (const corner of triangulate(this.#file, face, this.#name)) {
        const at = starts[face] + 3 * corner;
        this.#findNormal(face, corners[at], corners[at + 2]);
        indices.push(this.#vertexAt(vertices, corners[at], corners[at + 1]));
      }
    }
    for (const position of vertices.positions) this.#latest[position] = NONE;
    const uvs = this.#uvsOf(vertices);
    const colors = this.#colorsOf(vertices);
    return {
      positions: this.#positionsOf(vertices),
      normals: unitVectors(vertices.normals),
      ...(uvs && { uvs }),
      ...(colors && { colors }),
      indices: new Uint32Array(indices),
    };
  }

  #findNormal(face: Face, position: number, index: number): void {
    const normal = this.#normal;
    if (index !== ABSENT) {
      for (let axis = 0; axis < 3; axis++) normal[axis] = this.#file.normals[3 * index + axis];
      if (normal[0] !== 0 || normal[1] !== 0 || normal[2] !== 0) return;
    }
    this.#normalMaker ??= new NormalMaker(this.#file);
    this.#normalMaker.normalAt(face, position, normal);
  }

  #vertexAt({ positions, uvs, normals, previous }: Vertices, position: number, uv: number): number {
    const normal = this.#normal;
    let vertex = this.#latest[position];
    for (let tries = 0; vertex !== NONE && tries < MAX_SHARING_TRIES; tries++) {
      const at = 3 * vertex;
      const facesAlike = normals[at] === normal[0] && normals[at + 1] === normal[1] && normals[at + 2] === normal[2];
      if (facesAlike && uvs[vertex] === uv) return vertex;
      vertex = previous[vertex];
    }
    previous.push(this.#latest[position]);
    this.#latest[position] = positions.length;
    uvs.push(uv);
    normals.push(normal[0], normal[1], normal[2]);
    return positions.push(position) - 1;
  }

  #positionsOf({ positions }: Vertices): Float32Array {
    const values = new Float32Array(3 * positions.length);
    for (let vertex = 0; vertex < positions.length; vertex++) {
      for (let axis = 0; axis < 3; axis++) {
        values[3 * vertex + axis] = this.#file.positions[3 * positions[vertex] + axis] - this.origin[axis];
      }
    }
    return values;
  }

  #uvsOf({ uvs }: Vertices): Float32Array | undefined {
    if (uvs.every((uv) => uv === ABSENT)) return undefined;
    const values = new Float32Array(2 * uvs.length);
    for (let vertex = 0; vertex < uvs.length; vertex++) {
      if (uvs[vertex] === ABSENT) continue;
      values[2 * vertex] = this.#file.uvs[2 * uvs[vertex]];
      values[2 * vertex + 1] = this.#file.uvs[2 * uvs[vertex] + 1];
    }
    return values;
  }

  #colorsOf({ positions }: Vertices): Float32Array | undefined {
    const { colors } = this.#file;
    if (!colors) return undefined;
    const values = new Float32Array(4 * positions.length).fill(1);
    for (let vertex = 0; vertex < positions.length; vertex++) {
      for (let part = 0; part < 3; part++) {
        values[4 * vertex + part] = srgbToLinear(colors[3 * positions[vertex] + part] / this.#white);
      }
    }
    return values;
  }
}
