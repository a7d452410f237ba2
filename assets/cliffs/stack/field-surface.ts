import type { Region, Vec3 } from '../../../engine/math/types.js';
import { extentOf, type HeightField, heightAt, indexOf } from '../../terrain/height-field.js';
import type { StackSurface } from './surface.js';
import type { Triangle } from './triangles.js';

/**
 * How much of a cliff a place is: 1 on a face, 0.5 at its edge and 0 on other ground, where only scree lands.
 * A negative value keeps scree off too.
 */
export type CliffAt = (x: number, z: number) => number;

export type GroundHeight = (x: number, z: number) => number;

type Corner = [x: number, y: number, z: number];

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

/** A height field as a surface. */
export function fieldSurface(field: HeightField, cliffAt: CliffAt): StackSurface {
  const { width, height, heights } = field;
  const [cellX, cellZ] = field.cellSize;
  const ground: GroundHeight = (x, z) => heightAt(field, x, z);
  const place = (corner: Corner, column: number, row: number): void => {
    corner[0] = column * cellX;
    corner[1] = heights[indexOf(field, column, row)];
    corner[2] = row * cellZ;
  };

  function eachTriangle(region: Region, visit: (triangle: Triangle) => void): void {
    const startColumn = Math.max(0, Math.floor(region.minX / cellX));
    const endColumn = Math.min(width - 1, Math.floor(region.maxX / cellX) + 1);
    const endRow = Math.min(height - 1, Math.floor(region.maxZ / cellZ) + 1);
    // A coarse chunk has millions of triangles, so all are given in the same four corners.
    const [northWest, northEast, southWest, southEast] = Array.from(
      { length: 4 },
      (): Corner => [Number.NaN, Number.NaN, Number.NaN],
    );
    const first: Triangle = [northWest, southWest, northEast];
    const second: Triangle = [northEast, southWest, southEast];
    for (let row = Math.max(0, Math.floor(region.minZ / cellZ)); row < endRow; row++) {
      for (let column = startColumn; column < endColumn; column++) {
        place(northWest, column, row);
        place(northEast, column + 1, row);
        place(southWest, column, row + 1);
        place(southEast, column + 1, row + 1);
        const diagonal = northEast[1] + southWest[1];
        if (!Number.isNaN(diagonal + northWest[1])) visit(first);
        if (!Number.isNaN(diagonal + southEast[1])) visit(second);
      }
    }
  }

  return {
    extent: extentOf(field),
    eachTriangle,
    burial: (point, outward, reach) => burialUnder(ground, point, outward, reach),
    cliffAt: (point) => cliffAt(point[0], point[2]),
  };
}
