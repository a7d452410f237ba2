// Cuts the triangles of one tile out of the terrain and the other chunk layers.
import { mat4, vec3 } from 'gl-matrix';
import { radiusOf } from '../../../assets/geometry/bounds.js';
import { INSTANCE, type InstanceShape } from '../../../assets/geometry/instances.js';
import type { MeshData } from '../../../assets/geometry/mesh.js';
import { latticeOf, triangulate } from '../../../assets/terrain/lattice.js';
import { grownBy, overlaps } from '../../../assets/terrain/regions.js';
import { wholeWindow } from '../../../assets/terrain/window.js';
import { type LoadedChunk, solidPartsOf } from '../../../assets/world/chunk.js';
import { TERRAIN } from '../../../assets/world/layers/terrain-layer.js';
import type { GroundPatch, GroundQueries } from '../../../components/ground.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';

/** A few loose triangles, as nine numbers each in the world's space, and how many were looked at to find them. */
export interface Batch {
  readonly corners: number[];
  readonly searched: number;
}

/** How many triangles are looked at, and so at most found, for one batch. */
const BATCH_TRIANGLES = 512;
/** One cell, and a half so that rounding loses no sample. */
const APRON_CELLS = 1.5;
/** An instance is solid at its coarsest level of detail that strays no further than this. */
const SHAPE_ERROR_METRES = 0.05;

/**
 * The triangles of `heightAt` in a region of whole cells, and one cell round it: Rapier smooths contacts over the edges
 * within a mesh, but can lose them on its rim. Voids are left open.
 */
export function terrainTriangles(ground: GroundQueries, region: Region): Generator<Batch> {
  const [cellX, cellZ] = ground.fineGrid?.cellSize ?? [0, 0];
  const patch = ground.readFine({
    minX: region.minX - APRON_CELLS * cellX,
    minZ: region.minZ - APRON_CELLS * cellZ,
    maxX: region.maxX + APRON_CELLS * cellX,
    maxZ: region.maxZ + APRON_CELLS * cellZ,
  });
  return trianglesOf(patch);
}

/** The patch is read before the build starts, since its pages may have been evicted by the time that it runs. */
function* trianglesOf(patch: Omit<GroundPatch, 'obstructed'> | null): Generator<Batch> {
  if (!patch) return;
  const [cellX, cellZ] = patch.cellSize;
  const lattice = latticeOf(patch, wholeWindow(patch), 1);
  const indices = triangulate(lattice);
  const corners: number[] = [];
  for (const vertex of indices) {
    const [column, row] = [vertex % patch.width, Math.floor(vertex / patch.width)];
    corners.push((patch.column + column) * cellX, lattice.heights[vertex], (patch.row + row) * cellZ);
  }
  yield { corners, searched: indices.length / 3 };
}

/** The same from chunks, for a world that keeps no heights. */
export function* chunkTerrainTriangles(chunks: readonly LoadedChunk[], region: Region): Generator<Batch> {
  for (const { corners, searched } of layerTriangles(chunks, region, true)) {
    yield { corners: corners.filter((_, at) => !isUpright(corners, at - (at % 9))), searched };
  }
}

/** Of a chunk's terrain, only the skirts are. Their top edges would trip whatever slides over them. */
function isUpright(corners: readonly number[], at: number): boolean {
  const [ax, , az, bx, , bz, cx, , cz] = corners.slice(at, at + 9);
  return (bx - ax) * (cz - az) === (bz - az) * (cx - ax);
}

/** The triangles that reach over a region: those of the terrain's layer, or of all the others. */
export function* layerTriangles(chunks: readonly LoadedChunk[], region: Region, terrain = false): Generator<Batch> {
  for (const chunk of chunks) {
    for (const part of solidPartsOf(chunk)) {
      if ((part.surface === TERRAIN) !== terrain) continue;
      if ('mesh' in part) yield* meshTriangles(part.mesh, chunk.origin, region);
      else yield* instanceTriangles(part, chunk.origin, region);
    }
  }
}

function* instanceTriangles(
  { instances, shapes }: { instances: Float32Array; shapes: readonly InstanceShape[] },
  origin: Vec3,
  region: Region,
): Generator<Batch> {
  for (let at = 0; at < instances.length; at += INSTANCE.stride) {
    const placed = placedShape(instances.subarray(at), shapes[instances[at + INSTANCE.shape]], origin, region);
    if (placed) yield* meshTriangles(placed, origin, region);
  }
}

type Triangles = Pick<MeshData, 'positions' | 'indices'>;

/** An instance's triangles about its chunk's origin, unless it is clear of the region. */
function placedShape(instance: Float32Array, shape: InstanceShape, origin: Vec3, region: Region): Triangles | null {
  const x = origin[0] + instance[INSTANCE.position];
  const z = origin[2] + instance[INSTANCE.position + 2];
  const largest = Math.max(instance[INSTANCE.scale], instance[INSTANCE.scale + 1], instance[INSTANCE.scale + 2]);
  if (!overlaps(grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, largest * radiusOf(shape)), region)) return null;
  const { mesh } = shape.levels.findLast(({ error }) => error * largest <= SHAPE_ERROR_METRES) ?? shape.levels[0];
  const matrix = mat4.fromRotationTranslationScale(
    new Float64Array(16),
    instance.subarray(INSTANCE.rotation),
    instance.subarray(INSTANCE.position),
    instance.subarray(INSTANCE.scale),
  );
  const positions = mesh.positions.slice();
  vec3.forEach(positions, 3, 0, 0, vec3.transformMat4, matrix);
  return { positions, indices: mesh.indices };
}

function* meshTriangles(mesh: Triangles, origin: Vec3, region: Region): Generator<Batch> {
  for (let first = 0; first < mesh.indices.length; first += 3 * BATCH_TRIANGLES) {
    const indices = mesh.indices.subarray(first, first + 3 * BATCH_TRIANGLES);
    yield {
      corners: cornersOver({ positions: mesh.positions, indices }, origin, region),
      searched: indices.length / 3,
    };
  }
}

function cornersOver({ positions, indices }: Triangles, origin: Vec3, region: Region): number[] {
  const [east, up, south] = origin;
  const corners: number[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    if (east + Math.max(positions[a], positions[b], positions[c]) <= region.minX) continue;
    if (east + Math.min(positions[a], positions[b], positions[c]) > region.maxX) continue;
    if (south + Math.max(positions[a + 2], positions[b + 2], positions[c + 2]) <= region.minZ) continue;
    if (south + Math.min(positions[a + 2], positions[b + 2], positions[c + 2]) > region.maxZ) continue;
    for (const corner of [a, b, c]) {
      corners.push(east + positions[corner], up + positions[corner + 1], south + positions[corner + 2]);
    }
  }
  return corners;
}
