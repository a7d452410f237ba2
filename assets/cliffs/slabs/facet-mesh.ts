import { vec3 } from 'gl-matrix';
import { withRoom } from '../../../engine/arrays.js';
import type { MeshData } from '../../geometry/mesh.js';
import { newPoint, type Point } from './surface-walker.js';

const FIRST_CAPACITY = 1024;

/** Gathers nearly flat polygons into a mesh, each with one normal and its own vertices. */
export class FacetMesh {
  #positions = new Float32Array(3 * FIRST_CAPACITY);
  #normals = new Float32Array(3 * FIRST_CAPACITY);
  #colors = new Float32Array(4 * FIRST_CAPACITY);
  #indices = new Uint32Array(3 * FIRST_CAPACITY);
  #vertexCount = 0;
  #indexCount = 0;
  readonly #normal = newPoint();
  readonly #one = newPoint();
  readonly #other = newPoint();

  /** Adds the polygon that joins some of `points`. `greys` are the points' colours. */
  add(facet: readonly number[], points: readonly Point[], greys: Float64Array): void {
    if (3 * (this.#vertexCount + facet.length) > this.#positions.length) this.#grow();
    const first = this.#vertexCount;
    const count = facet.length;
    const normal = vec3.zero(this.#normal);
    for (let last = 2; last < count; last++) {
      vec3.add(normal, normal, this.#areaOf(points[facet[0]], points[facet[last - 1]], points[facet[last]]));
    }
    if (vec3.dot(normal, normal) === 0) return;
    vec3.normalize(normal, normal);
    // A fan from the outermost corner bulges. Any other may pleat a twisted polygon, and show its back.
    let apex = 0;
    for (let corner = 1; corner < count; corner++) {
      if (vec3.dot(points[facet[corner]], normal) > vec3.dot(points[facet[apex]], normal)) apex = corner;
    }
    for (let turn = 2; turn < count; turn++) {
      const second = (apex + turn - 1) % count;
      const third = (apex + turn) % count;
      const area = this.#areaOf(points[facet[apex]], points[facet[second]], points[facet[third]]);
      if (vec3.dot(area, area) === 0) continue;
      this.#indices[this.#indexCount++] = first + apex;
      this.#indices[this.#indexCount++] = first + second;
      this.#indices[this.#indexCount++] = first + third;
    }
    for (const corner of facet) {
      const vertex = this.#vertexCount++;
      for (let axis = 0; axis < 3; axis++) {
        this.#positions[3 * vertex + axis] = points[corner][axis];
        this.#normals[3 * vertex + axis] = normal[axis];
        this.#colors[4 * vertex + axis] = greys[corner];
      }
      this.#colors[4 * vertex + 3] = 1;
    }
  }

  finish(): MeshData {
    return {
      positions: this.#positions.slice(0, 3 * this.#vertexCount),
      normals: this.#normals.slice(0, 3 * this.#vertexCount),
      colors: this.#colors.slice(0, 4 * this.#vertexCount),
      indices: this.#indices.slice(0, this.#indexCount),
    };
  }

  #areaOf(a: Point, b: Point, c: Point): Point {
    vec3.cross(this.#one, vec3.subtract(this.#one, b, a), vec3.subtract(this.#other, c, a));
    return this.#one;
  }

  /** A polygon has fewer triangles than vertices, so the indices never run out first. */
  #grow(): void {
    const capacity = (2 * this.#positions.length) / 3;
    this.#positions = withRoom(this.#positions, 3 * capacity);
    this.#normals = withRoom(this.#normals, 3 * capacity);
    this.#colors = withRoom(this.#colors, 4 * capacity);
    this.#indices = withRoom(this.#indices, 3 * capacity);
  }
}
