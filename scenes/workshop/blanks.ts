// The two bare shapes that each method dresses.
import { type HeightField, type MeshData, meshFromArrays } from 'scarp';
import { fieldFrom, ramp } from '../props/field.js';
import { torusMesh } from '../props/lathe.js';

/** From the hill's corner to its middle. */
export const HILL_HALF_METRES = 64;

/** A sea stack with a shoulder. Its foot is under water that lies at height 0. */
export function hillField(): HeightField {
  return fieldFrom(HILL_HALF_METRES + 1, 2, (x, z) => {
    const [east, south] = [x - HILL_HALF_METRES, z - HILL_HALF_METRES];
    const turn = Math.atan2(south, east);
    const out = Math.hypot(east, south) + 2.5 * Math.sin(3 * turn) + 1.5 * Math.sin(5 * turn + 1);
    const summit = Math.hypot(east + 6, south + 4) + 2 * Math.sin(4 * turn);
    return -4 + 12 * ramp(62, 30, out) + 27 * ramp(43, 31, out) + 27 * ramp(28, 16, summit);
  });
}

/** The triangles of a field, split as `heightAt` splits them, but for the cells that lie wholly under water. */
export function fieldMesh({ width, height, cellSize, heights }: HeightField): MeshData {
  const positions = [...heights].flatMap((y, at) => [
    (at % width) * cellSize[0],
    y,
    Math.floor(at / width) * cellSize[1],
  ]);
  const corners = [...heights.keys()].filter((at) => at % width < width - 1 && at < width * (height - 1));
  const indices = corners
    .map((at) => [at, at + width, at + 1, at + 1, at + width, at + width + 1])
    .filter((cell) => cell.some((at) => heights[at] > 0))
    .flat();
  return meshFromArrays({ positions, indices });
}

/** A closed mesh that no heightmap could hold: a ring on its edge. */
export function ringMesh(): MeshData {
  const { positions, indices } = torusMesh(29, 8.5);
  const upright = (at: number): number => [positions[at], -positions[at + 1], positions[at - 1]][at % 3];
  return meshFromArrays({ positions: positions.map((_, at) => upright(at)), indices });
}
