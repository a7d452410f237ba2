// Gives Rapier a joint for each `Joint`, in whichever space its bodies are.
import type * as Rapier from '@dimforge/rapier3d-compat';
import { quat, vec3 } from 'gl-matrix';
import { Joint } from '../../components/joint.js';
import { type ChangeTracker, trackChanges } from '../../engine/ecs/changes.js';
import type { Values } from '../../engine/ecs/component.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';
import { RADIANS_PER_DEGREE } from '../../engine/math/scalar.js';
import type { Vec3, Vec4 } from '../../engine/math/types.js';
import type { Bodies } from './bodies.js';
import type { Body } from './body.js';
import { DynamicBody } from './dynamic-body.js';
import { Pose } from './pose.js';
import { rotationAt, type Space, vectorAt, ZERO } from './space.js';

type Settings = Values<typeof Joint.schema>;

/** Makes a motor stiff, so that its force alone limits it. */
const MOTOR_GAIN = 1e4;
const [own, others] = [new Pose(), new Pose()];

interface Pair {
  readonly body: DynamicBody;
  /** Undefined for the world. */
  readonly other: Body | undefined;
}

interface Made extends Pair {
  readonly space: Space;
  readonly joint: Rapier.ImpulseJoint;
  /** Of the other, and then of the body. For the world, the first is the joint's own. */
  readonly rigids: readonly [Rapier.RigidBody, Rapier.RigidBody];
}

function dataOf({ JointData }: typeof Rapier, { type, length, stiffness, damping }: Settings): Rapier.JointData {
  const [along, unturned] = [vectorAt([1, 0, 0]), rotationAt([0, 0, 0, 1])];
  if (type === 'hinge') return JointData.revolute(ZERO, ZERO, along);
  if (type === 'slider') return JointData.prismatic(ZERO, ZERO, along);
  if (type === 'ball') return JointData.spherical(ZERO, ZERO);
  if (type === 'rope') return JointData.rope(length as number, ZERO, ZERO);
  if (type === 'spring') return JointData.spring(length as number, stiffness, damping, ZERO, ZERO);
  return JointData.fixed(ZERO, unturned, ZERO, unturned);
}

function drive(rapier: typeof Rapier, joint: Rapier.UnitImpulseJoint, settings: Settings): void {
  const { type, limits, motorSpeed, motorForce } = settings;
  const unit = type === 'hinge' ? RADIANS_PER_DEGREE : 1;
  if (limits) joint.setLimits(unit * Math.min(...limits), unit * Math.max(...limits));
  if (motorForce === 0) return;
  joint.configureMotorModel(rapier.MotorModel.AccelerationBased);
  joint.configureMotorVelocity(unit * motorSpeed, MOTOR_GAIN);
  joint.setMotorMaxForce(motorForce);
}

export class Joints {
  readonly #world: World;
  readonly #bodies: Bodies;
  readonly #changes: ChangeTracker;
  readonly #made = new Map<Entity, Made>();
  #pairs = new Map<Entity, Pair>();

  constructor(world: World, bodies: Bodies) {
    this.#world = world;
    this.#bodies = bodies;
    this.#changes = trackChanges(world, Joint);
  }

  /** Before the bodies are put into spaces: has each reach as far as what holds it, so that the two are in one. */
  tether(): void {
    const world = this.#world;
    const entities = world.query(Joint);
    if (entities.length + this.#pairs.size === 0) return;
    for (const { body } of this.#pairs.values()) body.tether = 0;
    this.#pairs = new Map();
    for (const entity of entities) {
      const pair = this.#pairOf(entity);
      if (!pair) continue;
      this.#pairs.set(entity, pair);
      const { body, other } = pair;
      if (!other) continue;
      const apart = vec3.distance(
        own.ofEntity(world, body.entity).position,
        others.ofEntity(world, other.entity).position,
      );
      body.tether = Math.max(body.tether, apart);
      if (body.leewayIn(0) < 0) this.#bodies.active.add(body);
    }
  }

  /** Once the bodies are in their spaces. */
  connect(): void {
    if (this.#pairs.size + this.#made.size === 0) return;
    for (const [entity, pair] of this.#pairs) this.#complete(entity, pair);
    const { added, changed } = this.#changes.read();
    const edited = new Set([...added, ...changed]);
    for (const [entity, made] of this.#made) {
      const pair = this.#pairs.get(entity);
      const isSame = pair?.body === made.body && pair.other === made.other && !edited.has(entity);
      if (!(isSame && isIntact(made))) this.#break(entity, made);
    }
    for (const [entity, pair] of this.#pairs) if (!this.#made.has(entity)) this.#make(entity, pair);
  }

  #pairOf(entity: Entity): Pair | undefined {
    const { body: bodies, other: partners } = this.#world.columns(Joint);
    const [held, holder] = [bodies[entity], partners[entity]];
    if (held?.alive === false || holder?.alive === false) return undefined;
    const ends = [held?.entity ?? entity, ...(holder ? [holder.entity] : [])];
    this.#bodies.make(ends);
    const [body, other] = ends.map((end) => this.#bodies.all.get(end));
    if (body instanceof DynamicBody && body !== other && (other || !holder)) return { body, other };
    const fix = 'Its body must be a dynamic RigidBody, and its other a different body or collider, or null.';
    throw new ScarpError('bad-usage', `The Joint of entity ${entity} cannot join ${ends.join(' to ')}. ${fix}`);
  }

  /** What is left null is written into the component, so that a save has it. */
  #complete(entity: Entity, { body, other }: Pair): void {
    const world = this.#world;
    const columns = world.columns(Joint);
    if (columns.otherAnchor[entity] && columns.restRotation[entity] && columns.length[entity] !== null) return;
    const given = world.get(entity, Joint);
    own.ofEntity(world, body.entity);
    const { position, rotation } = other
      ? others.ofEntity(world, other.entity)
      : { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
    const back = quat.invert([0, 0, 0, 1], rotation);
    const inWorld = vec3.add([0, 0, 0], own.position, vec3.transformQuat([0, 0, 0], given.anchor, own.rotation));
    const found = vec3.transformQuat([0, 0, 0], vec3.subtract([0, 0, 0], inWorld, position), back) as Vec3;
    const otherAnchor = given.otherAnchor ?? found;
    const restRotation = given.restRotation ?? (quat.multiply([0, 0, 0, 1], back, own.rotation) as Vec4);
    world.set(entity, Joint, { otherAnchor, restRotation, length: given.length ?? vec3.distance(found, otherAnchor) });
  }

  #make(entity: Entity, { body, other }: Pair): void {
    const settings = this.#world.get(entity, Joint);
    const { space, rigid } = body;
    const { rapier, world } = space;
    if (vec3.length(settings.axis) === 0)
      throw new ScarpError('bad-usage', `The Joint of entity ${entity} has an axis of no length.`);
    const holder = other ? other.rigids.get(space) : world.createRigidBody(rapier.RigidBodyDesc.fixed());
    if (!holder) return;
    const otherAnchor = settings.otherAnchor as Vec3;
    const frame = quat.rotationTo([0, 0, 0, 1], [1, 0, 0], vec3.normalize([0, 0, 0], settings.axis));
    const otherFrame = quat.multiply([0, 0, 0, 1], settings.restRotation as Vec4, frame);
    const joint = world.createImpulseJoint(dataOf(rapier, settings), holder, rigid, true);
    joint.setLocalFrame1(other ? vectorAt(otherAnchor) : space.local(otherAnchor), rotationAt(otherFrame));
    joint.setLocalFrame2(vectorAt(settings.anchor), rotationAt(frame));
    joint.setContactsEnabled(settings.collides);
    if (settings.type === 'hinge' || settings.type === 'slider')
      drive(rapier, joint as Rapier.UnitImpulseJoint, settings);
    this.#made.set(entity, { body, other, space, joint, rigids: [holder, rigid] });
    body.joints++;
    body.wake();
  }

  /** Rapier has removed it already if either body has left its space. */
  #break(entity: Entity, made: Made): void {
    const { space, joint, body, other, rigids } = made;
    this.#made.delete(entity);
    body.joints--;
    if (isIntact(made)) space.world.removeImpulseJoint(joint, true);
    if (!other) space.world.removeRigidBody(rigids[0]);
    if (isIntact(made) || !other) space.wake();
    if (body.rigids.size > 0) body.wake();
  }
}

function isIntact({ space, body, other, rigids }: Made): boolean {
  return body.rigids.get(space) === rigids[1] && (!other || other.rigids.get(space) === rigids[0]);
}
