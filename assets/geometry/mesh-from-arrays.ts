import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { ScarpError } from '../../engine/errors.js';
import { gather } from './gather.js';
import type { MeshData } from './mesh.js';
import { unitVectors, vertexNormals } from './normals.js';

/** The parts of a `MeshData`, in arrays of any kind. Only the positions are needed. */
export interface MeshArrays extends Partial<Record<Exclude<keyof MeshData, 'topology'>, ArrayLike<number>>> {
  readonly positions: ArrayLike<number>;
  /** Each index is then a point, or each pair of them a line. */
  readonly topology?: MeshData['topology'];
}

/** How `meshFromArrays` fills in what is missing. */
export interface MeshArrayOptions {
  /** Whether normals that have to be made give each triangle its own. Default: they are smooth over shared vertices. */
  readonly flat?: boolean;
}

const NUMBERS_PER_VERTEX = { positions: 3, normals: 3, uvs: 2, uvs2: 2, colors: 4, tangents: 4 } as const;
type Attribute = keyof typeof NUMBERS_PER_VERTEX;

/** What rounding to Float32 can do to the squared length of a unit vector. */
const UNIT_TOLERANCE = 2 ** -22;

const array = is.where('an array of numbers', (value) => Array.isArray(value) || ArrayBuffer.isView(value));
const ARRAYS = is.object<MeshArrays>(
  {
    positions: array,
    normals: array,
    indices: array,
    uvs: array,
    uvs2: array,
    colors: array,
    tangents: array,
    topology: is.choice(['points', 'lines']),
  },
  { required: ['positions'] },
);
const OPTIONS = is.object<MeshArrayOptions>({ flat: is.boolean });

/** Checks and copies arrays into a mesh. Without indices, every three vertices are a triangle, or every two a line. */
export function meshFromArrays(arrays: MeshArrays, options: MeshArrayOptions = {}): MeshData {
  check('meshFromArrays()', options, OPTIONS);
  check('meshFromArrays()', arrays, ARRAYS);
  const copies = Object.entries(arrays).map(([name, given]) => {
    const isKept = given instanceof (name === 'indices' ? Uint32Array : Float32Array);
    return [name, isKept ? given.slice() : given];
  });
  return checkedMesh(Object.fromEntries(copies), options);
}

/** As `meshFromArrays`, but it keeps the arrays that are already of the right type. */
export function checkedMesh(arrays: MeshArrays, { flat = false }: MeshArrayOptions): MeshData {
  const vertexCount = arrays.positions.length / 3;
  if (!Number.isInteger(vertexCount))
    refuse(`positions hold ${arrays.positions.length} numbers, which is not 3 a vertex`);
  const { topology } = arrays;
  const corners = topology ? asTriangles(arrays.indices ?? countUpTo(vertexCount), topology) : arrays.indices;
  let indices = checkedIndices(corners, vertexCount);
  const unshare = flat && !arrays.normals && !topology;
  const attributes: Partial<Record<Attribute, Float32Array>> = {};
  for (const name of Object.keys(NUMBERS_PER_VERTEX) as Attribute[]) {
    const given = arrays[name];
    if (!given) continue;
    const values = checkedAttribute(name, given, vertexCount);
    attributes[name] = unshare ? gather(values, indices, { width: NUMBERS_PER_VERTEX[name] }) : values;
  }
  if (unshare) indices = countUpTo(indices.length);
  const positions = attributes.positions as Float32Array;
  const normals = attributes.normals ?? vertexNormals(positions, indices);
  return {
    ...attributes,
    ...(topology && { topology }),
    positions,
    normals: allUnit(normals) ? normals : unitVectors(normals),
    indices,
  };
}

function asTriangles(given: ArrayLike<number>, topology: 'points' | 'lines'): number[] {
  const [step, picks] = topology === 'points' ? [1, [0, 0, 0]] : [2, [0, 1, 1, 1, 0, 0]];
  if (given.length % step !== 0) refuse(`lines have ${given.length} ends, which is not 2 a line`);
  const corners: number[] = [];
  for (let at = 0; at < given.length; at += step) for (const pick of picks) corners.push(given[at + pick]);
  return corners;
}

function checkedIndices(given: ArrayLike<number> | undefined, vertexCount: number): Uint32Array {
  const corners = given?.length ?? vertexCount;
  if (corners % 3 !== 0)
    refuse(`${given ? 'indices' : 'positions'} hold ${corners} corners, which is not 3 a triangle`);
  if (!given) return countUpTo(vertexCount);
  if (given instanceof Uint32Array && allBelow(given, vertexCount)) return given;
  for (let at = 0; at < corners; at++) {
    if (!(Number.isInteger(given[at]) && given[at] >= 0 && given[at] < vertexCount)) {
      refuse(`indices name vertex ${given[at]}, but its vertices are 0 to ${vertexCount - 1}`);
    }
  }
  return new Uint32Array(given);
}

function checkedAttribute(name: Attribute, given: ArrayLike<number>, vertexCount: number): Float32Array {
  const width = NUMBERS_PER_VERTEX[name];
  if (given.length !== width * vertexCount) {
    refuse(`${name} hold ${given.length} numbers, but its ${vertexCount} vertices need ${width} each`);
  }
  const values = given instanceof Float32Array ? given : new Float32Array(given);
  if (allFinite(values)) return values;
  const at = values.findIndex((value) => !Number.isFinite(value));
  return refuse(`${name} hold ${given[at]} at vertex ${Math.floor(at / width)}`);
}

function allBelow(indices: Uint32Array, limit: number): boolean {
  for (let at = 0; at < indices.length; at += 3) {
    if (indices[at] >= limit || indices[at + 1] >= limit || indices[at + 2] >= limit) return false;
  }
  return true;
}

/** No sum of finite Float32s overflows a Float64, and any other value spoils it. Four sums run side by side. */
function allFinite(values: Float32Array): boolean {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let at = 0;
  for (; at + 3 < values.length; at += 4) {
    a += values[at];
    b += values[at + 1];
    c += values[at + 2];
    d += values[at + 3];
  }
  for (; at < values.length; at++) a += values[at];
  return Number.isFinite(a + b + c + d);
}

function allUnit(vectors: Float32Array): boolean {
  for (let at = 0; at < vectors.length; at += 3) {
    const squared = vectors[at] * vectors[at] + vectors[at + 1] * vectors[at + 1] + vectors[at + 2] * vectors[at + 2];
    if (Math.abs(squared - 1) > UNIT_TOLERANCE) return false;
  }
  return true;
}

function countUpTo(count: number): Uint32Array {
  return new Uint32Array(count).map((_, index) => index);
}

function refuse(cause: string): never {
  throw new ScarpError('bad-input', `A mesh's ${cause}.`);
}
