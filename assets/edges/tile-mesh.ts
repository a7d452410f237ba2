import type { Vec3 } from '../../engine/math/types.js';
import type { MeshData } from '../geometry/mesh.js';
import { type GroundPoint, hollowness, measureSlopes, skyOcclusion } from '../terrain/shading.js';
import { EDGE_CELLS } from './layout.js';
import type { TileGround } from './tile-ground.js';

export const TILE_SIDE = EDGE_CELLS + 1;
/** Within the map, it dives this many cells below the map's own ground. */
const DIVE_CELLS = 0.7;
/** A skirt hangs this many cells down, to meet a neighbour of another level. */
const SKIRT_CELLS = 2.5;
const OCCLUSION_CELLS = 3;

/** Cells with a corner that the map lacks, or with some of its rim in them, and one ring more, which dives under the map. */
function drawnCells(ground: TileGround, rimCells: readonly number[]): number[] {
  const hasRim = new Set(rimCells);
  return Array.from({ length: EDGE_CELLS ** 2 }, (_, cell) => cell).filter((cell) => {
    const [across, down] = [cell % EDGE_CELLS, Math.floor(cell / EDGE_CELLS)];
    const isOpen = (corner: number): boolean => {
      const at = [across + (corner & 1), down + (corner >> 1)] as const;
      return Number.isNaN(ground.givenAt(...at)) || ground.isRim(...at);
    };
    return hasRim.has(cell) || [0, 1, 2, 3].some(isOpen);
  });
}

/** The sides of a cell that lie on the tile's border, each as two corners in the order that makes a skirt face outwards. */
function bordersOf(across: number, down: number): [number, number][] {
  const first = down * TILE_SIDE + across;
  const below = first + TILE_SIDE;
  const sides: [boolean, number, number][] = [
    [down === 0, first, first + 1],
    [across === EDGE_CELLS - 1, first + 1, below + 1],
    [down === EDGE_CELLS - 1, below + 1, below],
    [across === 0, below, first],
  ];
  return sides.filter(([isBorder]) => isBorder).map(([, from, to]) => [from, to]);
}

/**
 * Its `uvs` are a terrain chunk's, and its `uvs2` count the tile's samples. `colors` has `canopy` in its alpha, as 1 less
 * the share. Null if the map covers all of it.
 */
export function meshEdgeTile(
  ground: TileGround,
  rimCells: readonly number[],
  canopy: Float32Array,
  origin: Vec3,
): MeshData | null {
  const { field } = ground;
  const [cellX, cellZ] = field.cellSize;
  const cellMetres = Math.max(cellX, cellZ);
  const parts = { positions: [], normals: [], uvs: [], uvs2: [], colors: [] } as Record<string, number[]>;
  const made = new Map<number, number>();
  const point: GroundPoint = { column: 0, row: 0, height: 0, slopeX: 0, slopeZ: 0 };

  function vertexOf(sample: number, isFoot = false): number {
    const key = isFoot ? -1 - sample : sample;
    const known = made.get(key);
    if (known !== undefined) return known;
    const [across, down] = [sample % TILE_SIDE, Math.floor(sample / TILE_SIDE)];
    Object.assign(point, {
      column: ground.column + across,
      row: ground.row + down,
      height: ground.heightAt(across, down),
    });
    measureSlopes(field, point, 1);
    const dives = !(Number.isNaN(ground.givenAt(across, down)) || ground.isRim(across, down));
    const drop = cellMetres * ((dives ? DIVE_CELLS : 0) + (isFoot ? SKIRT_CELLS : 0));
    const length = Math.sqrt(1 + point.slopeX * point.slopeX + point.slopeZ * point.slopeZ);
    parts.positions.push(across * cellX, point.height - drop - origin[1], down * cellZ);
    parts.normals.push(-point.slopeX / length, 1 / length, -point.slopeZ / length);
    parts.uvs.push(skyOcclusion(field, point, OCCLUSION_CELLS), hollowness(field, point, Math.max(1, cellMetres / 5)));
    parts.uvs2.push(across, down);
    parts.colors.push(1, 1, 1, 1 - canopy[sample]);
    made.set(key, made.size);
    return made.size - 1;
  }

  const indices: number[] = [];
  for (const cell of drawnCells(ground, rimCells)) {
    const [across, down] = [cell % EDGE_CELLS, Math.floor(cell / EDGE_CELLS)];
    const first = down * TILE_SIDE + across;
    const [a, b, c, d] = [first, first + 1, first + TILE_SIDE, first + TILE_SIDE + 1].map((sample) => vertexOf(sample));
    indices.push(a, c, b, b, c, d);
    for (const [from, to] of bordersOf(across, down)) {
      indices.push(
        vertexOf(from),
        vertexOf(to),
        vertexOf(to, true),
        vertexOf(from),
        vertexOf(to, true),
        vertexOf(from, true),
      );
    }
  }
  if (indices.length === 0) return null;
  const [positions, normals, uvs, uvs2, colors] = Object.values(parts).map((numbers) => new Float32Array(numbers));
  return { positions, normals, uvs, uvs2, colors, indices: new Uint32Array(indices) };
}
