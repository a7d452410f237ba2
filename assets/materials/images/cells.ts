import { cellValues, type Layer, type Pattern } from './layers.js';

/** A repeating Voronoi pattern (Worley 1996). Distances are in cells. */
export interface Cells {
  /** One number from -1 to 1 over each whole cell. */
  readonly tone: Layer;
  /** The slope across and down of a plane that tilts at random in each cell, like the faces of broken stone. */
  readonly tilt: readonly [Layer, Layer];
  readonly fromMiddle: Layer;
  /** Zero on the borders between cells. */
  readonly fromBorder: Layer;
}

const JITTER = 0.46;

/** `warp` bends the cells' borders: it moves each texel by that many cells. */
export function cellLayers(pattern: Pattern, warp: Layer, warpCells: number): Cells {
  const { size } = pattern;
  const [columns, rows] = pattern.cells;
  const [shiftX, shiftY, tones, tiltX, tiltY] = [1, 2, 3, 4, 5].map((purpose) => cellValues(pattern, purpose));
  const [tone, across, down, fromMiddle, fromBorder] = Array.from({ length: 5 }, () => new Float32Array(size * size));
  for (let texel = 0; texel < size * size; texel++) {
    // One period is added, so that the cells round the texel have no negative index.
    const x = columns * (1 + (texel % size) / size) + warpCells * warp[texel];
    const y = rows * (1 + Math.floor(texel / size) / size) + warpCells * warp[(texel + warp.length / 2) % warp.length];
    let nearest = Infinity;
    let second = Infinity;
    let owner = 0;
    for (let row = (y | 0) - 1; row <= (y | 0) + 1; row++) {
      const rowStart = (row % rows) * columns;
      for (let column = (x | 0) - 1; column <= (x | 0) + 1; column++) {
        const cell = rowStart + (column % columns);
        const awayX = x - column - 0.5 - JITTER * shiftX[cell];
        const awayY = y - row - 0.5 - JITTER * shiftY[cell];
        const squared = awayX * awayX + awayY * awayY;
        second = Math.min(second, Math.max(squared, nearest));
        if (squared >= nearest) continue;
        nearest = squared;
        owner = cell;
      }
    }
    tone[texel] = tones[owner];
    across[texel] = tiltX[owner];
    down[texel] = tiltY[owner];
    fromMiddle[texel] = Math.sqrt(nearest);
    fromBorder[texel] = Math.sqrt(second) - fromMiddle[texel];
  }
  return { tone, tilt: [across, down], fromMiddle, fromBorder };
}
