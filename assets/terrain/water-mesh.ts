import type { Region, Vec2 } from '../../engine/math/types.js';
import type { MeshData } from '../geometry/mesh.js';

/** The ground under water. */
export interface WaterBed {
  readonly grid: { readonly cellSize: Vec2 };
  heightAt(x: number, z: number): number;
}

/** The grid is refined while it would stay under this many wet cells, and this many lines a side. */
const MAX_WET_CELLS = 32_768;
const MAX_LINES = 1025;
const FIRST_LINES = 128;
/** The mesh runs on under land up to this high, so that it still meets a shore that is drawn coarsely. */
const BANK_METRES = 1.5;

interface DepthGrid {
  readonly xs: readonly number[];
  readonly zs: readonly number[];
  readonly depths: Float32Array;
  /** The first corner of each cell that has water. */
  readonly wet: readonly number[];
}

/** Both ends of a range, and the multiples of `spacing` between them. */
function linesAcross(from: number, to: number, spacing: number): number[] {
  const lines = [from];
  for (let line = Math.floor(from / spacing) + 1; line * spacing < to; line++) lines.push(line * spacing);
  return [...lines, to];
}

function sampleDepths(bed: WaterBed, region: Region, level: number, stride: number): DepthGrid {
  const xs = linesAcross(region.minX, region.maxX, stride * bed.grid.cellSize[0]);
  const zs = linesAcross(region.minZ, region.maxZ, stride * bed.grid.cellSize[1]);
  const depths = new Float32Array(xs.length * zs.length);
  const wet: number[] = [];
  for (let down = 0, at = 0; down < zs.length; down++) {
    for (let across = 0; across < xs.length; across++, at++) {
      depths[at] = level - bed.heightAt(xs[across], zs[down]);
      if (down === 0 || across === 0) continue;
      const corner = at - xs.length - 1;
      if (Math.max(depths[corner], depths[corner + 1], depths[at - 1], depths[at]) > -BANK_METRES) wet.push(corner);
    }
  }
  return { xs, zs, depths, wet };
}

/**
 * Level water over the ground in a region of the map, relative to (minX, level, minZ). The first of each vertex's
 * `uvs` is the depth in metres, which is negative on land.
 */
export function meshWater(bed: WaterBed, region: Region, level: number): MeshData {
  const cells = Math.max(
    (region.maxX - region.minX) / bed.grid.cellSize[0],
    (region.maxZ - region.minZ) / bed.grid.cellSize[1],
  );
  let stride = 1;
  while (cells / stride > FIRST_LINES) stride *= 2;
  let found = sampleDepths(bed, region, level, stride);
  while (stride > 1 && 4 * found.wet.length <= MAX_WET_CELLS && (2 * cells) / stride < MAX_LINES) {
    stride /= 2;
    found = sampleDepths(bed, region, level, stride);
  }

  const { xs, zs, depths, wet } = found;
  const vertexOf = new Int32Array(depths.length).fill(-1);
  const positions: number[] = [];
  const uvs: number[] = [];
  const indices = new Uint32Array(6 * wet.length);
  const steps = [0, xs.length, 1, 1, xs.length, xs.length + 1];
  for (let index = 0; index < indices.length; index++) {
    const at = wet[Math.floor(index / 6)] + steps[index % 6];
    if (vertexOf[at] < 0) {
      vertexOf[at] = uvs.length / 2;
      positions.push(xs[at % xs.length] - region.minX, 0, zs[Math.floor(at / xs.length)] - region.minZ);
      uvs.push(depths[at], 0);
    }
    indices[index] = vertexOf[at];
  }
  const normals = new Float32Array(positions.length).map((_, at) => Number(at % 3 === 1));
  return { positions: new Float32Array(positions), normals, uvs: new Float32Array(uvs), indices };
}
