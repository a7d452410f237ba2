import type { HeightField } from 'scarp';

/** A square height field with `size` samples along each side, from a function of x and z in metres. */
export function fieldFrom(size: number, cellSize: number, heightOf: (x: number, z: number) => number): HeightField {
  const heights = new Float32Array(size * size).map((_, at) =>
    heightOf((at % size) * cellSize, Math.floor(at / size) * cellSize),
  );
  return { width: size, height: size, cellSize: [cellSize, cellSize], heights };
}

/** Rises smoothly from 0 at `from` to 1 at `to`. */
export function ramp(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}
