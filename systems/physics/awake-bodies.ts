import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { Bodies } from './bodies.js';
import type { Body } from './body.js';
import { DynamicBody } from './dynamic-body.js';
import type { AwakeListener } from './space.js';

/** Rapier puts a slow body to sleep after half a second. */
const CHECK_SECONDS = 0.25;
/** The marks of a body that was awake after the last step, and of one that is after the running step. */
const LISTED = 1;
const FOUND = 2;

/** The dynamic bodies that Rapier is moving. */
export class AwakeBodies {
  readonly #bodies: Bodies;
  readonly #stepSeconds: number;
  readonly #entities: Entity[] = [];
  /** Those of them that are fast, or may leave their bounds in the next step. */
  readonly #leaving: Entity[] = [];
  /** By entity. */
  #marks = new Uint8Array(0);
  #uncheckedSeconds = 0;

  constructor(bodies: Bodies, stepSeconds: number) {
    this.#bodies = bodies;
    this.#stepSeconds = stepSeconds;
  }

  /** Writes the outcome of a step for a body that is awake after it. */
  readonly pull: AwakeListener = (entity, space, handle) => {
    if (entity >= this.#marks.length) this.#marks = withRoom(this.#marks, entity + 1);
    if (this.#marks[entity] === 0) this.#entities.push(entity);
    this.#marks[entity] = FOUND;
    if (!this.#bodies.motions.pull(entity, space, handle, this.#stepSeconds)) this.#leaving.push(entity);
  };

  /** Deals with those that have fallen asleep. It makes active those that are leaving, or all if there is ground to look after. */
  endStep(onGround: boolean): void {
    const { all, active } = this.#bodies;
    const entities = this.#entities;
    let kept = 0;
    for (const entity of entities) {
      const found = this.#marks[entity] === FOUND;
      this.#marks[entity] = found ? LISTED : 0;
      if (found) entities[kept++] = entity;
      else this.#pullLast(entity);
    }
    entities.length = kept;
    for (const entity of onGround ? entities : this.#leaving) active.add(all.get(entity) as Body);
    this.#leaving.length = 0;
    this.#uncheckedSeconds += this.#stepSeconds;
    if (this.#uncheckedSeconds + this.#stepSeconds <= CHECK_SECONDS) return;
    const bodies = entities.map((entity) => all.get(entity) as DynamicBody);
    for (const body of bodies) body.checkRest(this.#uncheckedSeconds);
    this.#uncheckedSeconds = 0;
    this.#putRestingToSleep(bodies);
  }

  #pullLast(entity: Entity): void {
    const body = this.#bodies.all.get(entity);
    if (!(body instanceof DynamicBody)) return;
    body.pullLast();
    this.#bodies.active.add(body);
  }

  /** Puts to sleep each group of touching bodies that have all come to rest, and that nothing else is moving against. */
  #putRestingToSleep(bodies: readonly DynamicBody[]): void {
    const seen = new Set<Body>();
    for (const body of bodies) {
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
          if (other instanceof DynamicBody ? other.awake : this.#bodies.active.has(other)) group.add(other);
        });
      }
    }
    return [...group];
  }
}

function isResting(body: Body): body is DynamicBody {
  return body instanceof DynamicBody && body.rest.reached;
}
