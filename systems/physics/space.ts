import type * as Rapier from '@dimforge/rapier3d-compat';
import type { EntityHandle } from '../../engine/ecs/handle.js';
import { ScarpError } from '../../engine/errors.js';
import type { Vec3 } from '../../engine/math/types.js';
import { SpeedLimit } from './speed-limit.js';

/** What one of Rapier's colliders stands for. */
export interface Part {
  /** Null for the ground. */
  readonly entity: EntityHandle | null;
  readonly role: 'solid' | 'trigger' | 'character';
}

export const ZERO: Readonly<Rapier.Vector> = { x: 0, y: 0, z: 0 };
export const UPRIGHT: Readonly<Rapier.Rotation> = { x: 0, y: 0, z: 0, w: 1 };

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

/** Rapier's world. It works in Float32, so its origin is a point of Scarp's world that moves with the action. */
export class Space {
  readonly rapier: typeof Rapier;
  readonly world: Rapier.World;
  readonly speedLimit: SpeedLimit;
  origin: Vec3 = [0, 0, 0];
  /** Rapier's own queries miss a new collider, or one whose origin has moved, until the next step. */
  readonly unstepped = new Set<Rapier.Collider>();
  readonly #events: Rapier.EventQueue;
  readonly #parts = new Map<number, Part>();
  /** The next step still reports the contacts that these lose. */
  readonly #removed: number[] = [];
  #freed = false;

  constructor(rapier: typeof Rapier, stepSeconds: number) {
    this.rapier = rapier;
    this.world = new rapier.World(ZERO);
    this.world.timestep = stepSeconds;
    this.speedLimit = new SpeedLimit(this.world.integrationParameters);
    this.#events = new rapier.EventQueue(true);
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
    const collider = this.world.createCollider(description, body);
    this.#parts.set(collider.handle, part);
    this.unstepped.add(collider);
    return collider;
  }

  remove(collider: Rapier.Collider): void {
    this.unstepped.delete(collider);
    this.#removed.push(collider.handle);
    this.world.removeCollider(collider, true);
  }

  /** Call it once every body has been put in its place about a new origin. */
  originMoved(): void {
    this.world.propagateModifiedBodyPositionsToColliders();
    this.world.forEachCollider((collider) => this.unstepped.add(collider));
  }

  partOf({ handle }: Rapier.Collider): Part {
    return this.#parts.get(handle) as Part;
  }

  step(onContact: (a: Part, b: Part, started: boolean) => void): void {
    this.speedLimit.apply();
    this.world.step(this.#events);
    this.#events.drainCollisionEvents((a, b, started) => {
      onContact(this.#parts.get(a) as Part, this.#parts.get(b) as Part, started);
    });
    this.unstepped.clear();
    for (const handle of this.#removed.splice(0)) this.#parts.delete(handle);
  }

  checkAlive(): void {
    if (this.#freed) throw new ScarpError('bad-usage', 'This app has been disposed.');
  }

  free(): void {
    this.#freed = true;
    this.#events.free();
    this.world.free();
  }
}
