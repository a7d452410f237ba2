import type { MeshData } from '../../../assets/geometry/mesh.js';
import { ScarpError } from '../../../engine/errors.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';

/** A vertex's attributes, in the order of their shader locations. `absent` is the WGSL value for a mesh without one. */
export const ATTRIBUTES = [
  { name: 'positions', width: 3, absent: '' },
  { name: 'normals', width: 3, absent: '' },
  { name: 'uvs', width: 2, absent: 'vec2f(0.0)' },
  { name: 'uvs2', width: 2, absent: 'vec2f(0.0)' },
  { name: 'colors', width: 4, absent: 'vec4f(1.0)' },
  { name: 'tangents', width: 4, absent: 'vec4f(0.0)' },
] as const;

/** Sets of attributes have one bit for each. */
export const POSITIONS_ONLY = 1;
const WORD_BYTES = 4;

export function hasAttribute(attributes: number, location: number): boolean {
  return ((attributes >> location) & 1) === 1;
}

interface GeometryPart {
  readonly indexCount: number;
  readonly firstIndex: number;
  readonly baseVertex: number;
  /** The centre, then half the size. */
  readonly box: Float64Array;
}

/** One or more meshes in one buffer. Their arrays are uploaded as they are, one after another. */
export class Geometry {
  readonly buffer: GPUBuffer;
  readonly parts: GeometryPart[] = [];
  /** Those that any of the meshes has. */
  readonly attributes: number = 0;
  readonly #offsets: number[] = [];

  constructor(gpu: Gpu, meshes: readonly MeshData[]) {
    let indexCount = 0;
    let vertexCount = 0;
    for (const mesh of meshes) {
      checkMesh(mesh);
      const box = boundingBox(mesh.positions);
      this.parts.push({ indexCount: mesh.indices.length, firstIndex: indexCount, baseVertex: vertexCount, box });
      indexCount += mesh.indices.length;
      vertexCount += mesh.positions.length / 3;
    }
    let bytes = indexCount * WORD_BYTES;
    for (const [location, { name, width }] of ATTRIBUTES.entries()) {
      if (!meshes.some((mesh) => mesh[name])) continue;
      this.attributes |= 1 << location;
      this.#offsets[location] = bytes;
      bytes += vertexCount * width * WORD_BYTES;
    }
    this.buffer = gpu.buffer('mesh', bytes, BUFFER.vertex | BUFFER.index);
    for (const [index, mesh] of meshes.entries()) this.#upload(gpu, mesh, this.parts[index]);
  }

  /** Slot 0 is left for what is given for each instance. */
  bind(pass: GPURenderPassEncoder, attributes: number): void {
    pass.setIndexBuffer(this.buffer, 'uint32');
    for (let location = 0, slot = 1; location < ATTRIBUTES.length; location++) {
      if (hasAttribute(attributes, location)) pass.setVertexBuffer(slot++, this.buffer, this.#offsets[location]);
    }
  }

  #upload(gpu: Gpu, mesh: MeshData, { firstIndex, baseVertex }: GeometryPart): void {
    gpu.write(this.buffer, firstIndex * WORD_BYTES, mesh.indices);
    for (const [location, { name, width }] of ATTRIBUTES.entries()) {
      if (!hasAttribute(this.attributes, location)) continue;
      const values =
        mesh[name] ?? new Float32Array((mesh.positions.length / 3) * width).fill(name === 'colors' ? 1 : 0);
      gpu.write(this.buffer, this.#offsets[location] + baseVertex * width * WORD_BYTES, values);
    }
  }
}

function checkMesh(mesh: MeshData): void {
  if (!(mesh.indices instanceof Uint32Array))
    throw new ScarpError('bad-input', "A mesh's indices must be a Uint32Array.");
  for (const { name, width, absent } of ATTRIBUTES) {
    const values = mesh[name];
    if (absent && !values) continue;
    if (!(values instanceof Float32Array && values.length === Math.floor(mesh.positions.length / 3) * width)) {
      throw new ScarpError('bad-input', `A mesh's ${name} must be a Float32Array of ${width} numbers for each vertex.`);
    }
  }
}

function boundingBox(positions: Float32Array): Float64Array {
  const box = new Float64Array(6);
  for (let axis = 0; axis < 3 && positions.length > 0; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = axis; at < positions.length; at += 3) {
      if (positions[at] < low) low = positions[at];
      if (positions[at] > high) high = positions[at];
    }
    box[axis] = (low + high) / 2;
    box[axis + 3] = (high - low) / 2;
  }
  return box;
}
