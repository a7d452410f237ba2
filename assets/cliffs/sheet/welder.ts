import { withRoom } from '../../../engine/arrays.js';

/** Where each part of a finished vertex lies among its numbers. */
export const VERTEX = { position: 0, normal: 3, uv: 6, color: 8, part: 12, stride: 13 } as const;

const FIRST_CAPACITY = 1024;
const SAME_ATTRIBUTE = 1e-4;
const NONE = -1;

/** Gathers triangles into an indexed mesh. Vertices that agree in everything become one, so hard edges stay hard. */
export class Welder {
  vertices = new Float32Array(FIRST_CAPACITY * VERTEX.stride);
  /** 1 for a vertex that must stay where it is, because a neighbouring mesh has it too. */
  locks = new Uint8Array(FIRST_CAPACITY);
  indices = new Uint32Array(3 * FIRST_CAPACITY);
  vertexCount = 0;
  indexCount = 0;
  #bits = new Int32Array(this.vertices.buffer);
  /** A hash table by position: the first vertex of each bucket, and the next after each vertex. */
  #buckets = new Int32Array(FIRST_CAPACITY).fill(NONE);
  #next = new Int32Array(FIRST_CAPACITY);

  /** Where in `vertices` to write the next vertex, before calling `commit`. */
  get draft(): number {
    return this.vertexCount * VERTEX.stride;
  }

  /** The index of the vertex at `draft`, or of an earlier one like it. */
  commit(locked: boolean): number {
    const vertex = this.vertexCount;
    for (let other = this.#buckets[this.#bucketOf(vertex)]; other !== NONE; other = this.#next[other]) {
      if (this.#alike(vertex * VERTEX.stride, other * VERTEX.stride)) return other;
    }
    this.locks[vertex] = Number(locked);
    this.#link(vertex);
    if (++this.vertexCount === this.locks.length) this.#grow();
    return vertex;
  }

  addTriangle(a: number, b: number, c: number): void {
    if (this.#coincide(a, b) || this.#coincide(b, c) || this.#coincide(c, a)) return;
    this.indices = withRoom(this.indices, this.indexCount + 3);
    this.indices[this.indexCount++] = a;
    this.indices[this.indexCount++] = b;
    this.indices[this.indexCount++] = c;
  }

  clear(): void {
    this.vertexCount = 0;
    this.indexCount = 0;
    this.#buckets.fill(NONE);
  }

  #coincide(a: number, b: number): boolean {
    const bits = this.#bits;
    const first = a * VERTEX.stride;
    const second = b * VERTEX.stride;
    return bits[first] === bits[second] && bits[first + 1] === bits[second + 1] && bits[first + 2] === bits[second + 2];
  }

  #alike(first: number, second: number): boolean {
    const { vertices } = this;
    for (let part = 0; part < VERTEX.stride; part++) {
      const tolerance = part < VERTEX.normal ? 0 : SAME_ATTRIBUTE;
      if (Math.abs(vertices[first + part] - vertices[second + part]) > tolerance) return false;
    }
    return true;
  }

  #bucketOf(vertex: number): number {
    let mixed = 0;
    for (let axis = 0; axis < 3; axis++) {
      mixed = Math.imul(mixed ^ this.#bits[vertex * VERTEX.stride + axis], 0x9e3779b1);
      mixed ^= mixed >>> 15;
    }
    return mixed & (this.#buckets.length - 1);
  }

  #link(vertex: number): void {
    const bucket = this.#bucketOf(vertex);
    this.#next[vertex] = this.#buckets[bucket];
    this.#buckets[bucket] = vertex;
  }

  /** Doubles, so that the buckets stay a power of two. */
  #grow(): void {
    const capacity = 2 * this.locks.length;
    this.vertices = withRoom(this.vertices, capacity * VERTEX.stride);
    this.#bits = new Int32Array(this.vertices.buffer);
    this.locks = withRoom(this.locks, capacity);
    this.#next = new Int32Array(capacity);
    this.#buckets = new Int32Array(capacity).fill(NONE);
    for (let vertex = 0; vertex < this.vertexCount; vertex++) this.#link(vertex);
  }
}
