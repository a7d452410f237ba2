import { vec3 } from 'gl-matrix';
import { Ground } from '../../components/ground.js';
import {
  CharacterController,
  type PhysicsHit,
  type PhysicsRayOptions,
  type PhysicsWorld,
  RigidBody,
} from '../../components/physics.js';
import { SavedStates } from '../../components/saved.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { field } from '../../engine/ecs/field.js';
import type { EntityRef } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { type Ray, unitRay } from '../../engine/math/ray.js';
import type { Vec3 } from '../../engine/math/types.js';
import { Bodies } from './bodies.js';
import type { Body } from './body.js';
import { Character } from './character.js';
import { DynamicBody } from './dynamic-body.js';
import { GROUND_LAYER } from './ground/layer.js';
import { SolidGround } from './ground/solid-ground.js';
import { raycastColliders } from './raycast.js';
import { checkVector, type Space, vectorAt } from './space.js';
import { Touches } from './touches.js';

/** How far the action may stray from Rapier's origin. Float32 resolves 0.03 mm there, against 2 mm at 16 km. */
const STRAY_METRES = 256;
/** How many bodies are asked where the action is. */
const SAMPLE_BODIES = 9;

const RAY_OPTIONS = is.object<PhysicsRayOptions>({
  ignore: field.entity(),
  layers: is.integer(),
  triggers: is.boolean,
});

export class Simulation implements PhysicsWorld {
  readonly ground: SolidGround;
  readonly #world: World;
  readonly #space: Space;
  readonly #bodies: Bodies;
  readonly #touches: Touches;

  constructor(world: World, space: Space) {
    this.#world = world;
    this.#space = space;
    this.#bodies = new Bodies(world, space);
    this.#touches = new Touches(world, this.#bodies);
    world.resource(SavedStates).add('touches', this.#touches);
    this.ground = new SolidGround(world, space);
  }

  get gravity(): Vec3 {
    const { x, y, z } = this.#space.world.gravity;
    return [x, y, z];
  }

  set gravity(gravity: Vec3) {
    checkVector('Gravity', gravity);
    this.#space.world.gravity = vectorAt(gravity);
    for (const mover of this.#bodies.movers) if (mover instanceof DynamicBody) mover.wake();
  }

  streamGround(triangles: number): void {
    this.#catchUp();
    this.ground.update(this.#bodies.movers, triangles);
  }

  step(seconds: number): void {
    const { all, movers } = this.#bodies;
    this.#bodies.update();
    this.#followAction();
    for (const mover of movers) mover.waiting = !this.ground.isReadyFor(mover, seconds);
    for (const body of all.values()) body.push(seconds);
    this.#space.step(this.#touches.onContact);
    // Characters come last, because they push the others.
    for (const mover of movers) if (!(mover instanceof Character)) mover.pull(seconds);
    for (const mover of movers) {
      if (!(mover instanceof Character)) continue;
      mover.pull(seconds);
      mover.forEachTouched((part) => this.#touches.addBrief(mover.part, part));
    }
    this.#touches.announce();
  }

  raycast(anyRay: Ray, options: PhysicsRayOptions = {}): PhysicsHit | null {
    check('raycast()', options, RAY_OPTIONS);
    const { ignore, layers = -1, triggers = false } = options;
    const world = this.#world;
    const ray = unitRay(anyRay);
    this.#catchUp();
    const ignoredEntity = ignore != null && world.isAlive(ignore) ? world.handle(ignore) : undefined;
    const ignoredBody = ignoredEntity && this.#bodies.all.get(ignoredEntity.entity)?.rigid;
    const hit = raycastColliders(this.#space, ray, { layers, triggers, ignoredEntity, ignoredBody });
    const ground =
      layers & GROUND_LAYER &&
      world.resource(Ground).raycast({ ...ray, maxDistance: hit?.distance ?? ray.maxDistance });
    if (!ground) return hit;
    const { surface: _, ...place } = ground;
    return { ...place, entity: null };
  }

  applyImpulse(target: EntityRef, impulse: Vec3, point?: Vec3): void {
    const world = this.#world;
    checkVector('An impulse', impulse);
    if (point) checkVector("An impulse's point", point);
    const { entity } = world.handle(target);
    const { type } = world.get(entity, RigidBody);
    if (type !== 'dynamic') {
      throw new ScarpError(
        'bad-usage',
        `An impulse needs a dynamic RigidBody, and that of entity ${entity} is ${type}.`,
      );
    }
    this.#catchUp();
    if (!(this.#bodies.all.get(entity) instanceof DynamicBody)) this.#bodies.update();
    (this.#bodies.all.get(entity) as DynamicBody).applyImpulse(impulse, point);
  }

  /** Lets a call between steps see what has been spawned since the last. */
  #catchUp(): void {
    this.#space.checkAlive();
    if (this.#bodies.updateIfJoined()) this.#followAction();
  }

  #followAction(): void {
    const focus = this.#focus();
    if (!focus || vec3.distance(focus, this.#space.origin) <= STRAY_METRES) return;
    this.#space.origin = focus;
    this.#bodies.place();
    this.ground.place();
    this.#space.originMoved();
  }

  /** Where the first character is. With none, it is the median of some bodies, which a runaway does not drag along. */
  #focus(): Vec3 | undefined {
    const { all, movers } = this.#bodies;
    const [character] = this.#world.query(CharacterController);
    const candidates: Body[] = [...(movers.size > 0 ? movers : all.values())];
    if (candidates.length === 0) return undefined;
    const stride = Math.ceil(candidates.length / SAMPLE_BODIES);
    const sample =
      character === undefined ? candidates.filter((_, at) => at % stride === 0) : [all.get(character) as Body];
    const medianOf = (axis: number): number => {
      const values = Float64Array.from(sample, ({ pose }) => pose.position[axis]).sort();
      return Math.round(values[values.length >> 1]);
    };
    return [medianOf(0), medianOf(1), medianOf(2)];
  }
}
