import type { InstanceShape } from '../../../assets/geometry/instances.js';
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

/** One level of detail in a `Geometry`. */
export interface GeometryLevel {
  readonly indexCount: number;
  readonly firstIndex: number;
  readonly baseVertex: number;
  readonly error: number;
  /** Whether the engine made it. Its error then leaves out what a vertex function does with the vertices that it lacks. */
  readonly isSimplified?: boolean;
}

export interface GeometryShape {
  readonly levels: readonly GeometryLevel[];
  /** Round its finest level: the centre, then half the size. */
  readonly box: Float64Array;
  /** Round all its levels, from the box's centre. */
  readonly radius: number;
}

/**
 * Shapes and their levels in one buffer. Their arrays are uploaded as they are, one after another, except that a level
 * which differs from the one before only in its indices shares its vertices.
 */
export class Geometry {
  readonly buffer: GPUBuffer;
  readonly shapes: readonly GeometryShape[];
  /** Those that any of the meshes has. */
  readonly attributes: number = 0;
  readonly topology: MeshData['topology'];
  readonly #offsets: number[] = [];

  constructor(gpu: Gpu, shapes: readonly InstanceShape[]) {
    const indexed: [mesh: MeshData, firstIndex: number][] = [];
    const vertices: [mesh: MeshData, baseVertex: number][] = [];
    let indexCount = 0;
    let vertexCount = 0;
    this.shapes = shapes.map((shape) => {
      for (const { mesh } of shape.levels) checkMesh(mesh);
      const box = boundingBox(shape.levels[0].mesh.positions);
      let radius = 0;
      let baseVertex = 0;
      const levels = shape.levels.map(({ mesh, ...more }, level) => {
        if (level === 0 || ATTRIBUTES.some(({ name }) => mesh[name] !== shape.levels[level - 1].mesh[name])) {
          baseVertex = vertexCount;
          vertices.push([mesh, baseVertex]);
          vertexCount += mesh.positions.length / 3;
          radius = Math.max(radius, radiusAround(box, mesh.positions));
        }
        const firstIndex = indexCount;
        indexed.push([mesh, firstIndex]);
        indexCount += mesh.indices.length;
        return { indexCount: mesh.indices.length, firstIndex, baseVertex, ...more };
      });
      return { levels, box, radius };
    });
    this.topology = indexed[0][0].topology;
    let bytes = indexCount * WORD_BYTES;
    for (const [location, { name, width }] of ATTRIBUTES.entries()) {
      if (!vertices.some(([mesh]) => mesh[name])) continue;
      this.attributes |= 1 << location;
      this.#offsets[location] = bytes;
      bytes += vertexCount * width * WORD_BYTES;
    }
    this.buffer = gpu.buffer('mesh', bytes, BUFFER.vertex | BUFFER.index);
    for (const [{ indices }, firstIndex] of indexed) gpu.write(this.buffer, firstIndex * WORD_BYTES, indices);
    for (const [mesh, baseVertex] of vertices) this.#upload(gpu, mesh, baseVertex);
  }

  /** Slot 0 is left for what is given for each instance. */
  bind(pass: GPURenderPassEncoder, attributes: number): void {
    pass.setIndexBuffer(this.buffer, 'uint32');
    for (let location = 0, slot = 1; location < ATTRIBUTES.length; location++) {
      if (hasAttribute(attributes, location)) pass.setVertexBuffer(slot++, this.buffer, this.#offsets[location]);
    }
  }

  #upload(gpu: Gpu, mesh: MeshData, baseVertex: number): void {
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

function radiusAround([x, y, z]: Float64Array, positions: Float32Array): number {
  let squared = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const distance = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
    if (distance > squared) squared = distance;
  }
  return Math.sqrt(squared);
}
