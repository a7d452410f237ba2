import type * as Rapier from '@dimforge/rapier3d-compat';

/** Rapier holds bodies to this many of its length units a second, and has no setting for that but the unit. */
export const UNITS_PER_SECOND = 400;
/** A body that is struck can leave at twice the speed of what struck it. */
export const HEADROOM = 2;
/** From this speed, in metres a second, a body is swept against the slower dynamic ones. */
export const PROJECTILE_SPEED = 20;
/** Under this speed, in metres or radians a second, a body may fall asleep at a unit of one metre too. */
const RESTING_SPEED = 0.05;

/** Raises Rapier's limit on speed for the steps that need it, and keeps what else scales with its unit as it was. */
export class SpeedLimit {
  readonly #parameters: Rapier.IntegrationParameters;
  readonly #allowedErrorMetres: number;
  readonly #predictionMetres: number;
  #unit = 1;
  #fastest = 0;

  constructor(parameters: Rapier.IntegrationParameters) {
    this.#parameters = parameters;
    this.#allowedErrorMetres = parameters.normalizedAllowedLinearError;
    this.#predictionMetres = parameters.normalizedPredictionDistance;
  }

  /** Tells of a body's speed in the next step. */
  allow(speed: number): void {
    if (speed > this.#fastest) this.#fastest = speed;
  }

  /** Call it before each step. */
  apply(): void {
    const unit = Math.max(1, Math.ceil((HEADROOM * this.#fastest) / UNITS_PER_SECOND));
    this.#fastest = 0;
    if (unit === this.#unit) return;
    this.#unit = unit;
    this.#parameters.lengthUnit = unit;
    this.#parameters.normalizedAllowedLinearError = this.#allowedErrorMetres / unit;
    this.#parameters.normalizedPredictionDistance = this.#predictionMetres / unit;
  }

  /** The speed under which bodies fall asleep grows with the unit too, so such a body has to be kept awake. */
  isTooFastToSleep(speed: number): boolean {
    return this.#unit > 1 && speed > RESTING_SPEED;
  }
}
