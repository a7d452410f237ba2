import { hashUnit } from '../../engine/math/hash.js';
import { noise2 } from '../../engine/math/noise.js';
import { mix } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import type { PlantKind, Seedling } from './placement.js';

/** The most that a plant leans, as the sine of half the angle. */
const LEAN = 0.018;
/** Patches of lighter and of yellower crowns are about this wide, in metres. */
const TINT_METRES = 130;
/** The share of plants whose leaves have browned. */
const AILING = 0.025;
/** A plant is set this share of its height into the ground. */
const SINK = 0.008;

/** How much wider than its kind a plant is. Small ones are stockier. */
export function girthOf({ height: [smallest, tallest] }: PlantKind, { bits, height }: Seedling): number {
  return mix(0.88, 1.14, hashUnit(bits, 5)) * mix(1.22, 1, (height - smallest) / (tallest - smallest || 1));
}

/** The plants of one kind, laid out as `INSTANCE` says. */
export class InstanceList {
  readonly #kind: PlantKind;
  readonly #origin: Vec3;
  readonly #numbers: number[] = [];

  constructor(kind: PlantKind, origin: Vec3) {
    this.#kind = kind;
    this.#origin = origin;
  }

  get instances(): Float32Array {
    return new Float32Array(this.#numbers);
  }

  /** One that stands for others is made `wider` and `taller`. */
  add(plant: Seedling, ground: number, wider = 1, taller = 1): void {
    const { x, z, height, bits } = plant;
    const origin = this.#origin;
    const leanX = LEAN * (hashUnit(bits, 6) - hashUnit(bits, 7));
    const leanZ = LEAN * (hashUnit(bits, 8) - hashUnit(bits, 9));
    // The tangent of a quarter of the turn gives a quaternion with no trigonometry.
    const turn = 2 * hashUnit(bits, 10) - 1;
    const length = Math.sqrt(leanX * leanX + leanZ * leanZ + 1);
    const perTurn = 1 / ((1 + turn * turn) * length);
    const width = height * girthOf(this.#kind, plant) * wider;
    const light = mix(0.68, 1.26, hashUnit(bits, 11)) + 0.3 * noise2(41, x / TINT_METRES, z / TINT_METRES);
    const warmth =
      0.3 * (hashUnit(bits, 12) - 0.45) +
      0.26 * noise2(42, x / TINT_METRES, z / TINT_METRES) +
      (hashUnit(bits, 14) < AILING ? 0.4 : 0);
    this.#numbers.push(x - origin[0], ground - SINK * height - origin[1], z - origin[2]);
    this.#numbers.push(leanX / length, 2 * turn * perTurn, leanZ / length, (1 - turn * turn) * perTurn);
    this.#numbers.push(width, height * taller, width, light * (1 + warmth), light, light * (1 - warmth));
    // Later variants have barer trunks, as trees do in the shade of others.
    const bareness = hashUnit(bits, 13);
    this.#numbers.push(Math.floor(mix(bareness * bareness, Math.sqrt(bareness), plant.closure) * this.#kind.variants));
  }
}
