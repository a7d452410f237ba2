import { vec3 } from 'gl-matrix';
import { type InstanceShape, meshFromArrays, seededRandom, sphereMesh } from 'scarp';

const SIDES = 22;
const LAYERS = 7;
/** Higher keeps the edges between faces sharper. */
const HARDNESS = 44;
/** How far a soft layer is worn back, as a share of the radius. */
const WEAR = 0.13;
const LEVELS = [
  { segments: 56, error: 0 },
  { segments: 20, error: 0.025 },
  { segments: 8, error: 0.07 },
];

/** A boulder about 1 m across, broken along planes, with its soft layers worn back by the river. */
export function boulderShape(seed: number): InstanceShape {
  const random = seededRandom(seed);
  const sides = Array.from({ length: SIDES }, (_, side) => {
    // Two sides are the beds that it lay between, and the rest go round it.
    const isBed = side < 2;
    const toward = isBed
      ? [0.4 * random(), 2 * side - 1, 0]
      : [Math.cos(2.4 * side), 2 * random() - 0.7, Math.sin(2.4 * side)];
    return { normal: vec3.normalize([0, 0, 0], toward), distance: isBed ? 0.32 : 0.38 + 0.2 * random() };
  });
  const softness = Array.from({ length: LAYERS }, random);
  const bedding = sides[1].normal;

  function vertexAlong(direction: vec3): { position: number[]; shade: number } {
    const nearness = sides.map(
      ({ normal, distance }) => (Math.max(vec3.dot(direction, normal), 0) / distance) ** HARDNESS,
    );
    const radius = nearness.reduce((sum, value) => sum + value) ** (-1 / HARDNESS);
    const soft = softness[Math.floor(Math.abs(radius * vec3.dot(direction, bedding) + 0.33) * 14) % LAYERS];
    const worn = radius * (1 - WEAR * soft);
    const height = radius * direction[1];
    // It is darker near the ground, where it stays damp.
    const shade = (1 - 0.35 * soft) * Math.min(0.55 + 2.2 * Math.max(height, 0), 1);
    return { position: [worn * direction[0], height, worn * direction[2]], shade };
  }

  const levels = LEVELS.map(({ segments, error }) => {
    const { normals, indices } = sphereMesh({ radius: 1, segments });
    const vertices = Array.from({ length: normals.length / 3 }, (_, at) =>
      vertexAlong(normals.subarray(3 * at, 3 * at + 3)),
    );
    const positions = vertices.flatMap(({ position }) => position);
    const colors = vertices.flatMap(({ shade }) => [shade, shade, shade, 1]);
    return { mesh: meshFromArrays({ positions, colors, indices }), error };
  });
  return { levels };
}
