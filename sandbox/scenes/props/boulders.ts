import { vec3 } from 'gl-matrix';
import { type InstanceShape, meshFromArrays, seededRandom, sphereMesh } from 'scarp';

const FACES = 16;
/** Higher keeps the edges between faces sharper. */
const HARDNESS = 30;
const LEVELS = [
  { segments: 40, error: 0 },
  { segments: 16, error: 0.015 },
  { segments: 7, error: 0.06 },
];

/** A boulder about 1 m across, broken along planes and then worn by the river. */
export function boulderShape(seed: number): InstanceShape {
  const random = seededRandom(seed);
  const sides = Array.from({ length: FACES }, (_, face) => {
    // Two faces are the beds that it lay between, and the rest go round it.
    const turn = 2.4 * face;
    const toward = face < 2 ? [0.5 * random(), 2 * face - 1, 0] : [Math.cos(turn), 2 * random() - 0.6, Math.sin(turn)];
    return { normal: vec3.normalize([0, 0, 0], toward), distance: face < 2 ? 0.3 : 0.36 + 0.2 * random() };
  });
  const radiusAlong = (direction: vec3): number =>
    sides.reduce((sum, side) => sum + (Math.max(vec3.dot(direction, side.normal), 0) / side.distance) ** HARDNESS, 0) **
    (-1 / HARDNESS);
  const levels = LEVELS.map(({ segments, error }) => {
    const { normals, indices } = sphereMesh({ radius: 1, segments });
    const positions = normals.map(
      (value, at) => value * radiusAlong(normals.subarray(at - (at % 3), at - (at % 3) + 3)),
    );
    return { mesh: meshFromArrays({ positions, indices }), error };
  });
  return { levels };
}
