import { srgbToLinear } from '../../../../engine/math/color.js';
import type { Vec3 } from '../../../../engine/math/types.js';
import type { MeshData } from '../../../geometry/mesh.js';
import { unitVectors } from '../../../geometry/normals.js';
import { type ModelScene, NO_POSE } from '../model.js';
import type { ModelSource } from '../model-source.js';
import { boundsOfPoints } from '../placements.js';
import { NormalMaker } from './face-normals.js';
import { readMtlMaterials } from './mtl.js';
import { ABSENT, type Face, type ObjFile, parseObj } from './parse-obj.js';
import { triangulate } from './triangulate.js';

/** A survey in map coordinates is moved towards its origin by a multiple of this, so that Float32 keeps millimetres. */
const ORIGIN_STEP_METRES = 4096;
/** How many of the vertices already made at a position are tried for a match. */
const MAX_SHARING_TRIES = 16;

/** Reads a Wavefront OBJ: a node for each object, with a part for each of its materials. */
export async function readObj(bytes: Uint8Array, source: ModelSource): Promise<ModelScene> {
  const file = parseObj(bytes, source.name);
  const names = new Set([...file.objects.values()].flatMap((byMaterial) => [...byMaterial.keys()]));
  const materials = await readMtlMaterials(file.libraries, [...names], source);
  const mesher = new Mesher(file, source.name);
  const nodes = [...file.objects].map(([name, byMaterial]) => ({
    name,
    ...NO_POSE,
    position: mesher.origin,
    parts: [...byMaterial].map(([material, faces]) => ({
      mesh: mesher.mesh(faces),
      material: materials.get(material) ?? {},
    })),
  }));
  return { nodes };
}

interface Vertex {
  readonly index: number;
  readonly position: number;
  readonly uv: number;
  readonly normal: readonly number[];
  /** The vertex made before this one at the same position. */
  readonly previous: Vertex | undefined;
}

/** Turns faces into meshes in which corners share a vertex where their position, UV and normal all agree. */
class Mesher {
  readonly origin: Vec3;
  readonly #file: ObjFile;
  readonly #name: string;
  /** Scanners write colours from 0 to 255, and other tools from 0 to 1. */
  readonly #white: number;
  #normalMaker: NormalMaker | undefined;

  constructor(file: ObjFile, name: string) {
    const { min, max } = boundsOfPoints(file.positions);
    const along = (axis: number): number =>
      ORIGIN_STEP_METRES * Math.trunc((min[axis] + max[axis]) / 2 / ORIGIN_STEP_METRES) + 0;
    this.origin = [along(0), along(1), along(2)];
    this.#file = file;
    this.#name = name;
    this.#white = file.colors?.some((value) => value > 2) ? 255 : 1;
  }

  mesh(faces: readonly Face[]): MeshData {
    const vertices: Vertex[] = [];
    const latestAt = new Map<number, Vertex>();
    const indices: number[] = [];
    for (const face of faces) {
      for (const corner of triangulate(face, this.#file.positions, this.#name)) {
        const position = face.corners[3 * corner];
        const uv = face.corners[3 * corner + 1];
        const normal = this.#normalAt(face, corner);
        const previous = latestAt.get(position);
        let vertex = findVertex(previous, uv, normal);
        if (!vertex) {
          vertex = { index: vertices.length, position, uv, normal, previous };
          vertices.push(vertex);
          latestAt.set(position, vertex);
        }
        indices.push(vertex.index);
      }
    }
    return { ...this.#attributesOf(vertices), indices: new Uint32Array(indices) };
  }

  #normalAt(face: Face, corner: number): readonly number[] {
    const index = face.corners[3 * corner + 2];
    const given = index === ABSENT ? [] : this.#file.normals.slice(3 * index, 3 * index + 3);
    if (given.some(Boolean)) return given;
    this.#normalMaker ??= new NormalMaker(this.#file);
    return this.#normalMaker.normalAt(face, face.corners[3 * corner]);
  }

  #attributesOf(vertices: readonly Vertex[]): Omit<MeshData, 'indices'> {
    const { positions, uvs, colors } = this.#file;
    const gather = (width: number, valueAt: (vertex: Vertex, part: number) => number): Float64Array =>
      new Float64Array(width * vertices.length).map((_, at) => valueAt(vertices[Math.floor(at / width)], at % width));
    const colorOf = ({ position }: Vertex, part: number): number =>
      part === 3 || !colors ? 1 : srgbToLinear(colors[3 * position + part] / this.#white);
    const hasUvs = vertices.some(({ uv }) => uv !== ABSENT);
    return {
      positions: new Float32Array(
        gather(3, ({ position }, axis) => positions[3 * position + axis] - this.origin[axis]),
      ),
      normals: unitVectors(gather(3, ({ normal }, axis) => normal[axis])),
      ...(hasUvs && { uvs: new Float32Array(gather(2, ({ uv }, part) => (uv === ABSENT ? 0 : uvs[2 * uv + part]))) }),
      ...(colors && { colors: new Float32Array(gather(4, colorOf)) }),
    };
  }
}

function findVertex(latest: Vertex | undefined, uv: number, [x, y, z]: readonly number[]): Vertex | undefined {
  for (let vertex = latest, tries = 0; vertex && tries < MAX_SHARING_TRIES; vertex = vertex.previous, tries++) {
    if (vertex.uv === uv && vertex.normal[0] === x && vertex.normal[1] === y && vertex.normal[2] === z) return vertex;
  }
  return undefined;
}
