import type * as Rapier from '@dimforge/rapier3d-compat';
import type { Body } from './body.js';
import { DynamicBody } from './dynamic-body.js';

/** Rapier puts a slow body to sleep after half a second. */
const CHECK_SECONDS = 0.25;

/** The dynamic bodies that Rapier is moving. */
export class AwakeBodies {
  readonly #bodies: DynamicBody[] = [];
  /** As `Bodies.active`. */
  readonly #active: Set<Body>;
  #step = 0;
  #uncheckedSeconds = 0;

  constructor(active: Set<Body>) {
    this.#active = active;
  }

  /** Takes each body that is awake after a step. */
  readonly note = ({ userData: body }: Rapier.RigidBody): void => {
    if (!(body instanceof DynamicBody)) return;
    if (!body.awake) this.#bodies.push(body);
    body.awake = true;
    body.awakeIn = this.#step;
  };

  /**
   * Writes the outcome of a step for those that were awake in it. It makes active those that are about to leave their
   * bounds, or all of them if there is ground to look after.
   */
  pull(seconds: number, onGround: boolean): void {
    const bodies = this.#bodies;
    let kept = 0;
    for (const body of bodies) {
      if (body.removed) continue;
      const fits = body.pullMotion(seconds);
      body.awake = body.awakeIn === this.#step;
      if (body.awake) bodies[kept++] = body;
      if ((onGround && body.awake) || !fits) this.#active.add(body);
    }
    bodies.length = kept;
    this.#step++;
    this.#uncheckedSeconds += seconds;
    if (this.#uncheckedSeconds + seconds <= CHECK_SECONDS) return;
    for (const body of bodies) body.checkRest(this.#uncheckedSeconds);
    this.#uncheckedSeconds = 0;
    this.#putRestingToSleep();
  }

  /** Puts to sleep each group of touching bodies that have all come to rest, and that nothing else is moving against. */
  #putRestingToSleep(): void {
    const seen = new Set<Body>();
    for (const body of this.#bodies) {
      if (!isResting(body) || seen.has(body)) continue;
      const group = this.#groupOf(body);
      for (const member of group) seen.add(member);
      if (group.every(isResting)) for (const { rigid } of group) rigid.sleep();
    }
  }

  /** The moving bodies that are linked to one by contacts, up to the first ones that are not at rest. */
  #groupOf(first: DynamicBody): Body[] {
    const group = new Set<Body>([first]);
    for (const body of group) {
      if (!isResting(body)) continue;
      const { rigid, space } = body;
      for (let index = 0; index < rigid.numColliders(); index++) {
        space.world.contactPairsWith(rigid.collider(index), (collider) => {
          const other = collider.parent()?.userData as Body;
          if (other instanceof DynamicBody ? other.awake : this.#active.has(other)) group.add(other);
        });
      }
    }
    return [...group];
  }
}

function isResting(body: Body): body is DynamicBody {
  return body instanceof DynamicBody && body.rest.reached;
}
