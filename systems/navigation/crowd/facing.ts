// Only arithmetic and square roots are used, so that lockstep gives the same bits on every JavaScript engine.
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';

/** An upright body's turn about the vertical, as a unit vector on the ground. */
export class Facing {
  x = 0;
  z = 0;
  /** Whether the rotation that it was read from is about the vertical alone. */
  isUpright = true;
  #stepDegrees = Number.NaN;
  #stepCosine = 0;
  #stepSine = 0;

  /** Takes the -Z axis of a quaternion. */
  read(rotation: Float64Array, at: number): void {
    const x = -2 * (rotation[at] * rotation[at + 2] + rotation[at + 3] * rotation[at + 1]);
    const z = 2 * (rotation[at] * rotation[at] + rotation[at + 1] * rotation[at + 1]) - 1;
    this.isUpright = rotation[at] === 0 && rotation[at + 2] === 0;
    this.x = x;
    this.z = z;
    if (this.isUpright) return;
    const length = Math.sqrt(x * x + z * z);
    this.x = length > 0 ? x / length : 0;
    this.z = length > 0 ? z / length : -1;
  }

  /** The direction need not be of unit length, but must not be zero. */
  turnToward(x: number, z: number, mostDegrees: number): void {
    if (mostDegrees !== this.#stepDegrees) {
      this.#stepDegrees = mostDegrees;
      this.#stepCosine = cosDegrees(Math.min(180, mostDegrees));
      this.#stepSine = sinDegrees(Math.min(180, mostDegrees));
    }
    const length = Math.sqrt(x * x + z * z);
    const { x: fromX, z: fromZ } = this;
    if (fromX * x + fromZ * z >= this.#stepCosine * length) {
      this.x = x / length;
      this.z = z / length;
      return;
    }
    const sine = fromX * z - fromZ * x < 0 ? -this.#stepSine : this.#stepSine;
    this.x = fromX * this.#stepCosine - fromZ * sine;
    this.z = fromX * sine + fromZ * this.#stepCosine;
  }

  /** Turns it by the angle that takes +X to a unit vector. */
  rotate(cosine: number, sine: number): void {
    const { x, z } = this;
    this.x = x * cosine - z * sine;
    this.z = x * sine + z * cosine;
  }

  write(rotation: Float64Array, at: number): void {
    // Half the angle's sine and cosine have two ratios, each 0/0 at one facing. Their sum never is, and needs no branch.
    const side = 1 - 2 * Number(this.x > 0);
    const y = side * (1 + this.z) - this.x;
    const w = 1 - this.z - side * this.x;
    const perLength = 1 / Math.sqrt(y * y + w * w);
    rotation[at] = 0;
    rotation[at + 1] = y * perLength;
    rotation[at + 2] = 0;
    rotation[at + 3] = w * perLength;
  }
}
