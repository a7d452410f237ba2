import type { Vec2 } from '../../../engine/math/types.js';
import type { HeightField } from '../../terrain/height-field.js';

export interface Warp {
  readonly width: number;
  readonly height: number;
  /** The place among the old samples of a new one. */
  sourceOf(column: number, row: number): Vec2;
  /** `sourceOf` is asked once in so many samples each way, and interpolated between. */
  readonly meshStep: number;
}

/** Heights on a new grid. What lies off the old one is void. */
export function warp(field: HeightField, { width, height, sourceOf, meshStep }: Warp): Float32Array {
  const heights = new Float32Array(width * height);
  const meshRow = (row: number): Vec2[] =>
    Array.from({ length: Math.ceil(width / meshStep) + 1 }, (_, node) => sourceOf(node * meshStep, row));
  let below = meshRow(0);
  let above = below;
  for (let row = 0; row < height; row++) {
    if (row % meshStep === 0) [above, below] = [below, meshRow(row + meshStep)];
    const down = (row % meshStep) / meshStep;
    const between = (node: number, axis: number): number => (1 - down) * above[node][axis] + down * below[node][axis];
    for (let left = 0, node = 0; left < width; left += meshStep, node++) {
      const [x, z] = [between(node, 0), between(node, 1)];
      const [perX, perZ] = [(between(node + 1, 0) - x) / meshStep, (between(node + 1, 1) - z) / meshStep];
      for (let step = 0; step < meshStep && left + step < width; step++) {
        heights[row * width + left + step] = bilinear(field, x + step * perX, z + step * perZ);
      }
    }
  }
  return heights;
}

/** A sample stands for the half cell round it, and a point that is mostly void is a void. */
function bilinear({ width, height, heights }: HeightField, x: number, z: number): number {
  if (!(x >= -0.5 && z >= -0.5 && x <= width - 0.5 && z <= height - 0.5)) return Number.NaN;
  const column = Math.max(0, Math.min(width - 2, Math.floor(x)));
  const row = Math.max(0, Math.min(height - 2, Math.floor(z)));
  const u = Math.max(0, Math.min(1, x - column));
  const v = Math.max(0, Math.min(1, z - row));
  let sum = 0;
  let share = 0;
  for (let corner = 0; corner < 4; corner++) {
    const value = heights[(row + (corner >> 1)) * width + column + (corner & 1)];
    if (Number.isNaN(value)) continue;
    const weight = (corner & 1 ? u : 1 - u) * (corner & 2 ? v : 1 - v);
    sum += weight * value;
    share += weight;
  }
  return share >= 0.5 ? sum / share : Number.NaN;
}
