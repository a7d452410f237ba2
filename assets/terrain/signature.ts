import type { Vec2 } from '../../engine/math/types.js';
import type { HeightField } from './height-field.js';

/** Enough of a terrain to know it again, wherever it is loaded from, live or baked, and after part of it has been edited. */
export interface TerrainSignature {
  readonly width: number;
  readonly height: number;
  readonly cellSize: Vec2;
  /** Heights on a coarse, even grid. */
  readonly probes: Float32Array;
}

const PROBES_A_SIDE = 12;
export const PROBE_COUNT = PROBES_A_SIDE ** 2;
/** Baking rounds heights by less than this. */
const TOLERANCE_METRES = 0.01;
/** The share of the probes that must agree. */
const AGREEMENT = 0.75;

export function signatureOf({ width, height, cellSize, heights }: HeightField): TerrainSignature {
  const probes = Float32Array.from({ length: PROBE_COUNT }, (_, at) => {
    const column = Math.floor((((at % PROBES_A_SIDE) + 0.5) * width) / PROBES_A_SIDE);
    const row = Math.floor(((Math.floor(at / PROBES_A_SIDE) + 0.5) * height) / PROBES_A_SIDE);
    return heights[row * width + column];
  });
  return { width, height, cellSize: [cellSize[0], cellSize[1]], probes };
}

export function isSameTerrain(a: TerrainSignature, b: TerrainSignature): boolean {
  const sameCells = a.cellSize.every((metres, axis) => Math.abs(metres / b.cellSize[axis] - 1) < 1e-6);
  if (a.width !== b.width || a.height !== b.height || !sameCells) return false;
  // Two islands share their sea, and two surveys their voids, so each height counts once however often it occurs.
  const agrees = new Map<string, boolean>();
  for (const [at, height] of a.probes.entries()) {
    const other = b.probes[at];
    agrees.set(`${height} ${other}`, Object.is(height, other) || Math.abs(height - other) <= TOLERANCE_METRES);
  }
  return [...agrees.values()].filter(Boolean).length >= AGREEMENT * agrees.size;
}
