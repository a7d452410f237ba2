import { Ground } from '../../components/ground.js';
import {
  type PhysicsHit,
  type PhysicsRayOptions,
  type PhysicsWorld,
  type QueryShape,
  RigidBody,
} from '../../components/physics.js';
import { SavedStates } from '../../components/saved.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { field } from '../../engine/ecs/field.js';
import type { Entity, EntityHandle, EntityRef } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { type Ray, unitRay } from '../../engine/math/ray.js';
import type { Vec3 } from '../../engine/math/types.js';
import { AwakeBodies } from './awake-bodies.js';
import { Bodies } from './bodies.js';
import { Character } from './character.js';
import { DynamicBody } from './dynamic-body.js';
import { GROUND_LAYER } from './ground/layer.js';
import { SolidGround } from './ground/solid-ground.js';
import { Joints } from './joints.js';
import { exposeTargets } from './projectiles.js';
import { isQueryShape, Probe } from './query-shape.js';
import { type RayFilter, raycastColliders } from './raycast.js';
import { castAtColliders, overlapColliders } from './shape-queries.js';
import { checkVector, type Part, vectorAt } from './space.js';
import type { Spaces } from './spaces.js';
import { Touches } from './touches.js';

const RAY_OPTIONS = is.object<PhysicsRayOptions>({
  ignore: field.entity(),
  layers: is.integer(),
  triggers: is.boolean,
  dynamic: is.boolean,
});

export class Simulation implements PhysicsWorld {
  readonly ground: SolidGround;
  readonly #world: World;
  readonly #spaces: Spaces;
  readonly #bodies: Bodies;
  readonly #touches: Touches;
  readonly #awake: AwakeBodies;
  readonly #joints: Joints;

  constructor(world: World, spaces: Spaces) {
    this.#world = world;
    this.#spaces = spaces;
    this.#bodies = new Bodies(world, spaces, {
      isUnbuilt: (bounds) => this.ground.isUnbuilt(bounds),
      release: (mover) => this.ground.release(mover),
    });
    this.#awake = new AwakeBodies(this.#bodies, spaces.stepSeconds);
    this.#joints = new Joints(world, this.#bodies);
    this.#touches = new Touches(world, this.#bodies);
    world.resource(SavedStates).add('touches', this.#touches);
    this.ground = new SolidGround(world, spaces.rapier, this.#bodies);
  }

  get gravity(): Vec3 {
    const { x, y, z } = this.#spaces.gravity;
    return [x, y, z];
  }

  set gravity(gravity: Vec3) {
    checkVector('Gravity', gravity);
    this.#spaces.gravity = vectorAt(gravity);
    for (const mover of this.#bodies.movers) {
      if (mover instanceof DynamicBody) mover.wake();
      this.#bodies.active.add(mover);
    }
  }

  streamGround(triangles: number, playing: boolean): void {
    this.#catchUp();
    if (this.ground.exists) this.#bodies.findMoved();
    this.ground.update(triangles, playing);
  }

  step(seconds: number): void {
    this.#bodies.update();
    this.#joints.tether();
    this.#push(seconds);
    this.#joints.connect();
    const restoreTargets = exposeTargets(this.#bodies);
    this.#spaces.step(this.#noteContact, this.#awake.pull);
    restoreTargets();
    this.#pull(seconds);
    this.#bodies.endStep();
    this.#touches.announce();
  }

  free(): void {
    this.#bodies.free();
    this.ground.free();
    this.#spaces.free();
  }

  raycast(anyRay: Ray, options: PhysicsRayOptions = {}): PhysicsHit | null {
    const world = this.#world;
    const ray = unitRay(anyRay);
    const filter = this.#filterOf('raycast()', options, () => this.#bodies.backlog.along(ray));
    const hit = raycastColliders(this.#spaces.all, ray, filter);
    const ground =
      filter.layers & GROUND_LAYER &&
      world.resource(Ground).raycast({ ...ray, maxDistance: hit?.distance ?? ray.maxDistance });
    if (!ground) return hit;
    const { surface: _, ...place } = ground;
    return { ...place, entity: null };
  }

  castShape(shape: QueryShape, anyRay: Ray, options: PhysicsRayOptions = {}): PhysicsHit | null {
    check('castShape(): shape', shape, isQueryShape);
    const [probe, ray] = [new Probe(shape), unitRay(anyRay)];
    const filter = this.#filterOf('castShape()', options, () => this.#bodies.backlog.along(ray, probe.reach));
    const hit = castAtColliders(this.#spaces.all, probe, ray, filter);
    if (!(filter.layers & GROUND_LAYER)) return hit;
    return (
      probe.castAtGround(this.#world.resource(Ground), { ...ray, maxDistance: hit?.distance ?? ray.maxDistance }) ?? hit
    );
  }

  overlap(shape: QueryShape, position: Vec3, options: PhysicsRayOptions = {}): EntityHandle[] {
    check('overlap(): shape', shape, isQueryShape);
    checkVector("An overlap's position", position);
    const probe = new Probe(shape);
    const [x, y, z] = position;
    const filter = this.#filterOf('overlap()', options, () =>
      this.#bodies.backlog.over({ x, y, z, half: probe.reach }),
    );
    return overlapColliders(this.#spaces.all, probe, position, filter);
  }

  /** It first makes those of the backlog that a query may meet. */
  #filterOf(caller: string, options: PhysicsRayOptions, unmade: () => Entity[]): RayFilter {
    check(caller, options, RAY_OPTIONS);
    const { ignore, layers = -1, triggers = false, dynamic = true } = options;
    this.#catchUp();
    if (dynamic) this.#bodies.make(unmade());
    const ignoredEntity = ignore != null && this.#world.isAlive(ignore) ? this.#world.handle(ignore) : undefined;
    return {
      layers,
      triggers,
      dynamic,
      ignoredEntity,
      ignoredBody: ignoredEntity && this.#bodies.all.get(ignoredEntity.entity),
    };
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
    this.#bodies.make([entity]);
    const body = this.#bodies.all.get(entity) as DynamicBody;
    body.applyImpulse(impulse, point);
    this.#bodies.active.add(body);
  }

  /** Lets a call between steps see what has been spawned since the last. */
  #catchUp(): void {
    this.#spaces.checkAlive();
    this.#bodies.updateIfJoined();
  }

  #push(seconds: number): void {
    const { active, partition } = this.#bodies;
    this.ground.prepareStep(seconds);
    for (const body of active) {
      body.push(seconds);
      body.edited = false;
    }
    // Only now is it known where each body is, and how fast.
    for (const mover of new Set([...partition.update(active), ...this.#bodies.makeSensed()])) {
      active.add(mover);
      this.ground.prepare(mover, seconds);
      mover.push(seconds);
    }
    for (const body of active) if (body instanceof DynamicBody) body.noteLeeway();
  }

  readonly #noteContact = (a: Part, b: Part, started: boolean): void => {
    const change = a.role === 'trigger' || b.role === 'trigger' ? 0 : started ? 1 : -1;
    if (a.body) a.body.contacts += change;
    if (b.body) b.body.contacts += change;
    // Not for the ground, on whose pieces a rocking body keeps losing contacts.
    if (change < 0 && a.body && b.body) for (const body of [a.body, b.body]) body.disturb();
    this.#touches.onContact(a, b, started);
  };

  #pull(seconds: number): void {
    const { active } = this.#bodies;
    // Characters come last, because they push the others.
    const characters: Character[] = [];
    for (const body of active) {
      if (body instanceof Character) characters.push(body);
      else if (!body.pull(seconds)) active.delete(body);
    }
    this.#awake.endStep(this.ground.exists);
    for (const character of characters) {
      character.pull(seconds);
      character.forEachTouched((part) => this.#touches.addBrief(character.part, part));
    }
  }
}
