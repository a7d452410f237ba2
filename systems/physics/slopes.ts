import type * as Rapier from '@dimforge/rapier3d-compat';

/** How far a direction may lean into a surface, as a sine, and still count as along it. */
const GRAZING = 0.02;

export function dot(a: Rapier.Vector, b: Rapier.Vector): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function lengthOf(vector: Rapier.Vector): number {
  return Math.sqrt(dot(vector, vector));
}

export function scaled({ x, y, z }: Rapier.Vector, factor: number): Rapier.Vector {
  return { x: x * factor, y: y * factor, z: z * factor };
}

export function sum(a: Rapier.Vector, b: Rapier.Vector): Rapier.Vector {
  return { x: a.x + b.x, y: a.y + b.y, z: a.z + b.z };
}

/** Takes away the part of a level move that goes into a slope. */
export function cancelClimb(move: Rapier.Vector, { x, z }: Rapier.Vector): void {
  const into = Math.min(0, (move.x * x + move.z * z) / (x * x + z * z)) || 0;
  move.x -= into * x;
  move.z -= into * z;
}

/** The steepest way down for something that touches some surfaces: along one, or along the crease of two. */
export function steepestDescent(normals: readonly Rapier.Vector[]): Rapier.Vector | undefined {
  const ways: Rapier.Vector[] = [{ x: 0, y: -1, z: 0 }];
  for (const [index, a] of normals.entries()) {
    ways.push({ x: a.x * a.y, y: a.y * a.y - 1, z: a.z * a.y });
    for (const b of normals.slice(0, index)) {
      ways.push({ x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x });
    }
  }
  return ways
    .filter(({ y }) => y !== 0)
    .map((way) => scaled(way, -Math.sign(way.y) / Math.sqrt(dot(way, way))))
    .filter((way) => normals.every((normal) => dot(way, normal) > -GRAZING))
    .sort((a, b) => a.y - b.y)[0];
}
