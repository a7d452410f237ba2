import type { Region, Vec3 } from '../../../engine/math/types.js';
import { type HeightField, heightAt } from '../../terrain/height-field.js';

/** The ground that rocks are set into. Make one with `fieldSurface` or `meshSurface`. */
export interface StackSurface {
  /** Visits at least every triangle that overlaps the region, with a way to ask how much of a cliff it is. */
  eachTriangle(region: Region, visit: (a: Vec3, b: Vec3, c: Vec3, cliff: () => number) => void): void;
}

/**
 * How much of a cliff a place is: 1 on a face, 0.5 at its edge and 0 on other ground, where only scree lands.
 * A negative value keeps scree off too.
 */
export type CliffAt = (x: number, z: number) => number;

/** A height field as a surface. `first` is its first sample's column and row in the world, if it is a window. */
export function fieldSurface(
  field: HeightField,
  cliffAt: CliffAt,
  first: readonly [number, number] = [0, 0],
): StackSurface {
  const [cellX, cellZ] = field.cellSize;
  const point = (column: number, row: number): Vec3 => [
    (first[0] + column) * cellX,
    heightAt(field, column * cellX, row * cellZ),
    (first[1] + row) * cellZ,
  ];
  return {
    eachTriangle(region, visit) {
      for (
        let row = Math.max(0, Math.floor(region.minZ / cellZ) - first[1]);
        row < Math.min(field.height - 1, region.maxZ / cellZ - first[1]);
        row++
      ) {
        for (
          let column = Math.max(0, Math.floor(region.minX / cellX) - first[0]);
          column < Math.min(field.width - 1, region.maxX / cellX - first[0]);
          column++
        ) {
          const a = point(column, row);
          visit(a, point(column, row + 1), point(column + 1, row), () => cliffAt(a[0], a[2]));
        }
      }
    },
  };
}

/** Any triangle mesh in world space, open or closed, with a `CliffAt` value for each triangle. */
export function meshSurface(
  mesh: { positions: ArrayLike<number>; indices: ArrayLike<number> },
  cliff: ArrayLike<number>,
): StackSurface {
  const point = (corner: number): Vec3 => {
    const at = mesh.indices[corner] * 3;
    return [mesh.positions[at], mesh.positions[at + 1], mesh.positions[at + 2]];
  };
  return {
    eachTriangle(_region, visit) {
      for (let t = 0; t < cliff.length; t++) visit(point(3 * t), point(3 * t + 1), point(3 * t + 2), () => cliff[t]);
    },
  };
}
