import { Interpolated, Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { Watch } from '../../engine/ecs/watch.js';
import type { World } from '../../engine/ecs/world.js';
import type { Poses } from './compose.js';

type Motion = Omit<Poses, 'scale'>;

function copyPose(entity: Entity, from: Motion, to: Motion): void {
  for (let i = 3 * entity; i < 3 * entity + 3; i++) to.position[i] = from.position[i];
  for (let i = 4 * entity; i < 4 * entity + 4; i++) to.rotation[i] = from.rotation[i];
}

/** Keeps each `Interpolated` entity's pose before the latest step. Until a store is taken, one at rest costs nothing. */
export class Interpolation {
  readonly #world: World;
  /** The entities whose two poses may differ, since one has been set after the last step began. */
  readonly #set: Watch[];

  constructor(world: World) {
    this.#world = world;
    this.#set = [world.watch(Transform), world.watch(Interpolated)];
    world.onAdd(Interpolated, (entity) => {
      copyPose(entity, world.columns(Transform), world.storeFor(entity, Interpolated));
    });
  }

  /** Whether a pose can change without notice, so that all must be looked at. */
  get scans(): boolean {
    return this.#world.isHandedOut(Transform) || this.#world.isHandedOut(Interpolated);
  }

  /** Call it before each step. */
  rememberPoses(): void {
    const world = this.#world;
    const current = world.columns(Transform);
    if (this.scans) {
      const entities = world.query(Interpolated);
      const previous = world.store(Interpolated);
      for (let i = 0; i < entities.length; i++) copyPose(entities[i], current, previous);
    } else this.forEachGliding((entity) => copyPose(entity, current, world.storeFor(entity, Interpolated)));
    for (const watch of this.#set) watch.clear();
  }

  /** Unless it `scans`, no others are between two poses. It may visit one twice. */
  forEachGliding(visit: (entity: Entity) => void): void {
    for (const { entities, count } of this.#set) {
      for (let i = 0; i < count; i++) if (this.#world.has(entities[i], Interpolated)) visit(entities[i]);
    }
  }
}

/** An entity at rest gets exactly its own pose at any `alpha`, so it is not seen as changed. */
export function blendPoses(
  entities: Readonly<Uint32Array>,
  from: Motion,
  to: Motion,
  alpha: number,
  out: Motion,
): void {
  for (let i = 0; i < entities.length; i++) {
    const entity = entities[i];
    for (let at = 3 * entity; at < 3 * entity + 3; at++) {
      out.position[at] = from.position[at] + (to.position[at] - from.position[at]) * alpha;
    }

    // A normalised blend along the shorter arc. Over one step it is as good as a slerp.
    const first = 4 * entity;
    let agreement = 0;
    for (let at = first; at < first + 4; at++) agreement += from.rotation[at] * to.rotation[at];
    const sign = agreement < 0 ? -1 : 1;
    let squaredLength = 0;
    for (let at = first; at < first + 4; at++) {
      const part = from.rotation[at] + (sign * to.rotation[at] - from.rotation[at]) * alpha;
      out.rotation[at] = part;
      squaredLength += part * part;
    }
    const inverseLength = 1 / Math.sqrt(squaredLength);
    for (let at = first; at < first + 4; at++) out.rotation[at] *= inverseLength;
  }
}
