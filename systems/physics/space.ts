import type * as Rapier from '@dimforge/rapier3d-compat';
import { withRoom } from '../../engine/arrays.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec3 } from '../../engine/math/types.js';
import type { Cube } from './cube-index.js';
import { keepMemorySpare } from './memory.js';
import { SpeedLimit } from './speed-limit.js';

/** What one of Rapier's colliders stands for. */
export interface Part {
  /** Null for the ground. */
  readonly entity: EntityHandle | null;
  readonly role: 'solid' | 'trigger' | 'character';
  /** The body that it is on. */
  readonly body?: { contacts: number; disturb(): void };
}

export const ZERO: Readonly<Rapier.Vector> = { x: 0, y: 0, z: 0 };
export const UPRIGHT: Readonly<Rapier.Rotation> = { x: 0, y: 0, z: 0, w: 1 };

/** Ids start at 1. */
export const NO_ENTITY = 0;

const handleBits = new DataView(new ArrayBuffer(8));

/** A handle of Rapier's is a Float64 whose low word is a small index. */
function indexOf(handle: number): number {
  handleBits.setFloat64(0, handle, true);
  return handleBits.getUint32(0, true);
}

let loading: Promise<typeof Rapier> | undefined;

/** All apps share one instance of the WebAssembly module: starting a second would cut the first one's worlds off. */
export function loadRapier(): Promise<typeof Rapier> {
  loading ??= import('@dimforge/rapier3d-compat').then(async (rapier) => {
    await rapier.init();
    return rapier;
  });
  return loading;
}

/** Rapier's form of the layers that something is on, and those that it meets. */
export function groupsOf(layers: number, meets: number): number {
  return ((layers << 16) | meets) >>> 0;
}

export function vectorAt(values: ArrayLike<number>, index = 0): Rapier.Vector {
  return { x: values[3 * index], y: values[3 * index + 1], z: values[3 * index + 2] };
}

export function rotationAt(values: ArrayLike<number>): Rapier.Rotation {
  return { x: values[0], y: values[1], z: values[2], w: values[3] };
}

export function writeVector(column: Float64Array, index: number, { x, y, z }: Rapier.Vector): void {
  column[3 * index] = x;
  column[3 * index + 1] = y;
  column[3 * index + 2] = z;
}

export function checkVector(name: string, vector: Vec3): void {
  if (vector?.length === 3 && vector.every(Number.isFinite)) return;
  throw new ScarpError('bad-usage', `${name} must be 3 finite numbers, not ${vector}.`);
}

export type AwakeListener = (entity: Entity, space: Space, handle: number) => void;
export type ContactListener = (a: Part, b: Part, started: boolean) => void;

/** One of Rapier's worlds. It works in Float32, so it holds only what is near its origin, a point of Scarp's world. */
export class Space {
  readonly rapier: typeof Rapier;
  readonly world: Rapier.World;
  readonly speedLimit: SpeedLimit;
  readonly origin: Vec3;
  /** Its origin, as a cube of no size. */
  readonly bounds: Cube;
  /** Every body whose home it is lies within this many metres of its origin. */
  radius = 0;
  /** Rapier's own queries miss a new collider until the next step. */
  readonly unstepped = new Set<Rapier.Collider>();
  readonly #due: Set<Space>;
  /** By the index of each dynamic body, its entity. */
  #dynamic = new Uint32Array(0);
  readonly #parts = new Map<number, Part>();
  /** The next step still reports the contacts that these lose. */
  readonly #removed: number[] = [];

  /** It puts itself in `due` whenever it needs a step. */
  constructor(rapier: typeof Rapier, origin: Vec3, due: Set<Space>) {
    this.rapier = rapier;
    this.origin = origin;
    this.bounds = { x: origin[0], y: origin[1], z: origin[2], half: 0 };
    this.#due = due;
    this.world = new rapier.World(ZERO);
    // These visit every body and collider, after each step and each removal, for the sake of soft bodies alone.
    this.world.mapNewSoftBodies = () => {};
    this.world.colliders.unmapRemovedColliders = () => {};
    this.speedLimit = new SpeedLimit(this.world.integrationParameters);
    this.wake();
  }

  get empty(): boolean {
    return this.#parts.size === 0 && this.world.bodies.len() === 0;
  }

  /** Has it stepped, since something in it has changed or is moving. */
  wake(): void {
    this.#due.add(this);
  }

  /** A point of Scarp's world, in Rapier's. */
  local(values: ArrayLike<number>, index = 0): Rapier.Vector {
    const { origin } = this;
    return {
      x: values[3 * index] - origin[0],
      y: values[3 * index + 1] - origin[1],
      z: values[3 * index + 2] - origin[2],
    };
  }

  add(description: Rapier.ColliderDesc, part: Part, body?: Rapier.RigidBody): Rapier.Collider {
    keepMemorySpare(this.rapier);
    const collider = this.world.createCollider(description, body);
    this.#parts.set(collider.handle, part);
    this.unstepped.add(collider);
    this.wake();
    return collider;
  }

  remove(collider: Rapier.Collider): void {
    this.disturbRound(collider);
    this.unstepped.delete(collider);
    this.#removed.push(collider.handle);
    this.world.removeCollider(collider, true);
    this.wake();
  }

  /** Call it when a collider is taken away or teleported, since it may have been holding something up. */
  disturbRound(collider: Rapier.Collider): void {
    this.world.contactPairsWith(collider, (other) => this.partOf(other).body?.disturb());
  }

  setDynamic(handle: number, entity: Entity): void {
    this.#dynamic = withRoom(this.#dynamic, indexOf(handle) + 1);
    this.#dynamic[indexOf(handle)] = entity;
  }

  /** Visits the dynamic bodies that are awake. Returns whether any body is, of whatever kind. */
  forEachAwake(visit: AwakeListener): boolean {
    let any = false;
    this.world.islands.forEachActiveRigidBodyHandle((handle) => {
      const entity = this.#dynamic[indexOf(handle)];
      if (entity) visit(entity, this, handle);
      any = true;
    });
    return any;
  }

  partOf({ handle }: Rapier.Collider): Part {
    return this.#parts.get(handle) as Part;
  }

  step(events: Rapier.EventQueue, onContact: ContactListener): void {
    keepMemorySpare(this.rapier);
    this.speedLimit.apply();
    this.world.step(events);
    events.drainCollisionEvents((a, b, started) => {
      onContact(this.#parts.get(a) as Part, this.#parts.get(b) as Part, started);
    });
    if (this.unstepped.size > 0) this.unstepped.clear();
    for (const handle of this.#removed.splice(0)) this.#parts.delete(handle);
  }
}
