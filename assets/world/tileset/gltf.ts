// The part of glTF that chunk files use. They are written and read directly, because they point into buffers that they
// share with other files, and so that a game which only streams does not carry a glTF library.
import type { Vec3 } from '../../../engine/math/types.js';
import type { ChunkInfo } from '../chunk.js';

export const MESHOPT = 'EXT_meshopt_compression';
export const INSTANCING = 'EXT_mesh_gpu_instancing';
/** The instancing attribute that holds an instance's own values. */
export const VALUES = '_VALUES';
export const FLOAT = 5126;
export const UNSIGNED_INT = 5125;

/** A mesh's arrays: the glTF attribute that each becomes, and its floats for each vertex. */
export const VERTEX_ATTRIBUTES = [
  { array: 'positions', attribute: 'POSITION', width: 3 },
  { array: 'normals', attribute: 'NORMAL', width: 3 },
  { array: 'uvs', attribute: 'TEXCOORD_0', width: 2 },
  { array: 'uvs2', attribute: 'TEXCOORD_1', width: 2 },
  { array: 'colors', attribute: 'COLOR_0', width: 4 },
  { array: 'tangents', attribute: 'TANGENT', width: 4 },
] as const;

export interface Compression {
  readonly buffer: number;
  readonly byteOffset: number;
  readonly byteLength: number;
  readonly byteStride: number;
  readonly count: number;
  readonly mode: 'ATTRIBUTES' | 'TRIANGLES';
  readonly filter?: 'EXPONENTIAL';
}

export interface BufferView {
  readonly buffer: number;
  readonly byteOffset: number;
  readonly byteLength: number;
  readonly byteStride?: number;
  readonly target?: number;
  readonly extensions?: { readonly [MESHOPT]: Compression };
}

export interface Accessor {
  readonly bufferView: number;
  readonly byteOffset?: number;
  readonly componentType: number;
  readonly count: number;
  readonly type: string;
  readonly min?: readonly number[];
  readonly max?: readonly number[];
}

export interface Primitive {
  readonly attributes: Readonly<Record<string, number>>;
  readonly indices: number;
  readonly material: number;
}

export interface GltfNode {
  /** That of its layer. */
  readonly name: string;
  readonly mesh: number;
  readonly translation: Vec3;
  readonly extensions?: { readonly [INSTANCING]: { readonly attributes: Readonly<Record<string, number>> } };
  /** Without `art`, that has the layer's name. */
  readonly extras?: { readonly art?: string; readonly shape?: number };
}

export interface ChunkJson {
  readonly extras: {
    readonly origin: Vec3;
    readonly info: ChunkInfo;
    /** The buffer view that holds each layer's data. */
    readonly data?: readonly (readonly [layer: string, bufferView: number])[];
  };
  readonly nodes?: readonly GltfNode[];
  readonly meshes?: readonly { readonly primitives: readonly Primitive[] }[];
  readonly accessors?: readonly Accessor[];
  readonly bufferViews?: readonly BufferView[];
}

const GLB_MAGIC = 0x46546c67;
const JSON_TYPE = 0x4e4f534a;
const BINARY_TYPE = 0x004e4942;
const FILE_HEADER_BYTES = 12;
const PART_HEADER_BYTES = 8;
const JSON_START = FILE_HEADER_BYTES + PART_HEADER_BYTES;
const SPACE = 0x20;

export function padded(bytes: number): number {
  return (bytes + 3) & ~3;
}

export function packGlb(json: object, binary: Uint8Array): Uint8Array<ArrayBuffer> {
  const text = new TextEncoder().encode(JSON.stringify(json));
  const jsonEnd = JSON_START + padded(text.length);
  const glb = new Uint8Array(jsonEnd + (binary.length > 0 ? PART_HEADER_BYTES + padded(binary.length) : 0));
  new Uint32Array(glb.buffer).set([GLB_MAGIC, 2, glb.length, jsonEnd - JSON_START, JSON_TYPE]);
  glb.fill(SPACE, JSON_START, jsonEnd).set(text, JSON_START);
  if (binary.length > 0) {
    new Uint32Array(glb.buffer, jsonEnd).set([padded(binary.length), BINARY_TYPE]);
    glb.set(binary, jsonEnd + PART_HEADER_BYTES);
  }
  return glb;
}

/** For a file whose checksum has been checked. */
export function unpackGlb<Json = ChunkJson>(glb: Uint8Array): { json: Json; binary: Uint8Array } {
  const jsonEnd = JSON_START + new DataView(glb.buffer, glb.byteOffset).getUint32(FILE_HEADER_BYTES, true);
  const json = JSON.parse(new TextDecoder().decode(glb.subarray(JSON_START, jsonEnd)));
  return { json, binary: glb.subarray(jsonEnd + PART_HEADER_BYTES) };
}
