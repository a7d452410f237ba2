import { type MeshData, meshFromArrays, type Vec3 } from 'scarp';

const CLOTH: Vec3 = [1, 1, 1];
const SASH: Vec3 = [0.25, 0.22, 0.2];
const SHADOW: Vec3 = [0.12, 0.1, 0.09];

/** A ring round the figure: its height, its half width and half depth, and how far back it lies, in metres. */
type Ring = readonly [y: number, width: number, depth: number, back: number, color: Vec3];

const ROBE: readonly Ring[] = [
  [0, 0.1, 0.12, 0, SHADOW],
  [0.17, 0.13, 0.13, 0, SHADOW],
  [0.18, 0.29, 0.33, 0.1, SASH],
  [0.28, 0.28, 0.3, 0.08, CLOTH],
  [0.93, 0.2, 0.17, 0.01, CLOTH],
  [0.98, 0.19, 0.16, 0, SASH],
  [1.0, 0.31, 0.27, 0.06, CLOTH],
  [1.42, 0.24, 0.2, 0.02, CLOTH],
  [1.52, 0.08, 0.08, -0.03, SHADOW],
  [1.66, 0.1, 0.11, -0.05, SHADOW],
  [1.67, 0.3, 0.3, -0.05, CLOTH],
  [1.82, 0.005, 0.005, -0.04, CLOTH],
];
const SIDES = 9;

/** A figure in a cloak and a wide hat, 1.8 m tall, that stands on the origin and faces -Z. The material dyes it. */
export function travellerMesh(): MeshData {
  const turns = Array.from({ length: SIDES }, (_, side) => (2 * Math.PI * side) / SIDES);
  const quad = (ring: number, side: number): number[] => {
    const here = ring * SIDES + side;
    const next = ring * SIDES + ((side + 1) % SIDES);
    return [here, next, here + SIDES, next, next + SIDES, here + SIDES];
  };
  return meshFromArrays({
    positions: ROBE.flatMap(([y, width, depth, back]) =>
      turns.flatMap((turn) => [width * Math.sin(turn), y, back + depth * Math.cos(turn)]),
    ),
    colors: ROBE.flatMap((ring) => turns.flatMap(() => [...ring[4], 1])),
    indices: ROBE.slice(1).flatMap((_, ring) => turns.flatMap((_, side) => quad(ring, side))),
  });
}
