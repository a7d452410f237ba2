import type { Region, Vec2, Vec3 } from '../../../engine/math/types.js';
import type { HeightField } from '../../terrain/height-field.js';
import type { StackSurface } from './surface.js';
import type { Triangle } from './triangles.js';

/**
 * How much of a cliff a place is: 1 on a face, 0.5 at its edge and 0 on other ground, where only scree lands.
 * A negative value keeps scree off too.
 */
export type CliffAt = (x: number, z: number) => number;

export type GroundHeight = (x: number, z: number) => number;

const MARCH_STEPS = 6;
const BISECTIONS = 4;

/** `StackSurface.burial` for any ground that has one height at each place. */
export function burialUnder(ground: GroundHeight, [x, y, z]: Vec3, outward: Vec3, reach: number): number {
  const coverAt = (distance: number) =>
    ground(x + outward[0] * distance, z + outward[2] * distance) - y - outward[1] * distance;
  let near = 0;
  let nearCover = coverAt(0);
  if (Number.isNaN(nearCover)) return nearCover;
  const side = nearCover > 0 ? 1 : -1;
  let far = 0;
  let farCover = nearCover;
  for (let step = 1; farCover * side > 0; step++) {
    if (step > MARCH_STEPS) return side * Infinity;
    near = far;
    nearCover = farCover;
    far = (side * reach * step) / MARCH_STEPS;
    farCover = coverAt(far);
  }
  if (far === 0) return 0;
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (near + far) / 2;
    const cover = coverAt(middle);
    if (cover * side > 0) {
      near = middle;
      nearCover = cover;
    } else {
      far = middle;
      farCover = cover;
    }
  }
  return near + ((far - near) * nearCover) / (nearCover - farCover);
}

/** Like `heightAt`, but it divides world positions, so that every window of one map rounds alike. */
function windowHeight({ width, height, cellSize, heights }: HeightField, [firstColumn, firstRow]: Vec2): GroundHeight {
  const [cellX, cellZ] = cellSize;
  return (x, z) => {
    const column = Math.floor(x / cellX) - firstColumn;
    const row = Math.floor(z / cellZ) - firstRow;
    if (!(column >= 0 && row >= 0 && column < width - 1 && row < height - 1)) return Number.NaN;
    const u = x / cellX - (column + firstColumn);
    const v = z / cellZ - (row + firstRow);
    const corner = row * width + column;
    const diagonal = u + v - 1;
    const east = heights[corner + 1];
    const south = heights[corner + width];
    if (diagonal <= 0) return east * u + south * v - heights[corner] * diagonal;
    return east * (1 - v) + south * (1 - u) + heights[corner + width + 1] * diagonal;
  };
}

/** A height field as a surface. `first` is its first sample's column and row in the world, if it is a window. */
export function fieldSurface(field: HeightField, cliffAt: CliffAt, first: Vec2 = [0, 0]): StackSurface {
  const { width, height, heights } = field;
  const [cellX, cellZ] = field.cellSize;
  const ground = windowHeight(field, first);
  const sample = (column: number, row: number): Vec3 => [
    (first[0] + column) * cellX,
    heights[row * width + column],
    (first[1] + row) * cellZ,
  ];

  function eachTriangle(region: Region, visit: (triangle: Triangle) => void): void {
    const startColumn = Math.max(0, Math.floor(region.minX / cellX) - first[0]);
    const endColumn = Math.min(width - 1, Math.floor(region.maxX / cellX) - first[0] + 1);
    const endRow = Math.min(height - 1, Math.floor(region.maxZ / cellZ) - first[1] + 1);
    for (let row = Math.max(0, Math.floor(region.minZ / cellZ) - first[1]); row < endRow; row++) {
      let northWest = sample(startColumn, row);
      let southWest = sample(startColumn, row + 1);
      for (let column = startColumn + 1; column <= endColumn; column++) {
        const northEast = sample(column, row);
        const southEast = sample(column, row + 1);
        const diagonal = northEast[1] + southWest[1];
        if (!Number.isNaN(diagonal + northWest[1])) visit([northWest, southWest, northEast]);
        if (!Number.isNaN(diagonal + southEast[1])) visit([northEast, southWest, southEast]);
        northWest = northEast;
        southWest = southEast;
      }
    }
  }

  const [minX, , minZ] = sample(0, 0);
  const [maxX, , maxZ] = sample(width - 1, height - 1);
  return {
    extent: { minX, minZ, maxX, maxZ },
    eachTriangle,
    burial: (point, outward, reach) => burialUnder(ground, point, outward, reach),
    cliffAt: (point) => cliffAt(point[0], point[2]),
  };
}
