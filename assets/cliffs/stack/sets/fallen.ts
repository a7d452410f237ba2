import type { Random } from '../../../../engine/math/hash.js';
import type { Vec3 } from '../../../../engine/math/types.js';
import { along, bearing, dot, frameOf, fromFrame, scaled } from '../vector.js';
import { type Carving, type Chip, chipped, type Piece, skewedBox, within } from './carve.js';
import type { Plane } from './convex.js';

const RUBBLE_STONES = 6;
/** Turning by this between stones spreads them evenly without a pattern. */
const GOLDEN_DEGREES = 137.5;

function fragment(random: Random, length: number, flatness: number): Plane[] {
  const half: Vec3 = [length / 2, (length * flatness) / 2, length * within(random, 0.3, 0.42)];
  return skewedBox(random, scaled(half, -1), half, [0.35, 0.15, 0.25]);
}

function boulder(random: Random, flatness: number): Carving {
  const chips = [
    [-1, 1],
    [1, 1],
    [1, -1],
  ].map(([x, z]): Chip => ({ toward: [x, within(random, 0.3, 1.5), z], depth: within(random, 0.1, 0.2) }));
  return { roles: ['boulder'], pieces: [chipped(fragment(random, 1, flatness), chips, 1)] };
}

/** Several stones as one shape, which makes scree dense at a fraction of the instances. */
function rubble(random: Random, flatness: number): Carving {
  const pieces = Array.from({ length: RUBBLE_STONES }, (_, stone): Piece => {
    const centre = along([0, 0, 0], bearing(stone * GOLDEN_DEGREES), 0.21 * Math.sqrt(stone));
    const frame = frameOf([within(random, -0.5, 0.5), 1, within(random, -0.5, 0.5)], bearing(360 * random()));
    const planes = fragment(random, stone === 0 ? 0.34 : within(random, 0.13, 0.27), flatness).map((plane) => {
      const normal = fromFrame(frame, plane.normal);
      return { normal, offset: plane.offset + dot(normal, centre) };
    });
    return { planes, chips: [], shade: within(random, 0.85, 1) };
  });
  return { roles: ['rubble'], pieces, loose: true };
}

/** What breaks off a face. `flatness` is a fragment's height over its length. */
export function fallen(random: Random, flatness: number): Carving[] {
  return [boulder(random, flatness), boulder(random, flatness), rubble(random, flatness)];
}
