import { Interpolated, Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { Watch } from '../../engine/ecs/watch.js';
import type { World } from '../../engine/ecs/world.js';
import type { Motion } from './compose.js';

function copyPose(entity: Entity, from: Motion, to: Motion): void {
  for (let i = 3 * entity; i < 3 * entity + 3; i++) to.position[i] = from.position[i];
  for (let i = 4 * entity; i < 4 * entity + 4; i++) to.rotation[i] = from.rotation[i];
}

/** For a shorter run, making the views takes longer than copying by them saves. */
const LONG_RUN = 32;

function copyPoses(first: Entity, end: Entity, from: Motion, to: Motion): void {
  if (end - first < LONG_RUN) for (let entity = first; entity < end; entity++) copyPose(entity, from, to);
  else {
    to.position.set(from.position.subarray(3 * first, 3 * end), 3 * first);
    to.rotation.set(from.rotation.subarray(4 * first, 4 * end), 4 * first);
  }
}

/** Keeps each `Interpolated` entity's pose before the latest step. Until a store is taken, one at rest costs nothing. */
export class Interpolation {
  readonly #world: World;
  /** The entities whose two poses may differ, since one has been set after the last step began. */
  readonly #set: Watch[];

  constructor(world: World) {
    this.#world = world;
    // In this order, since remembering a pose lists its entity in the first.
    this.#set = [world.watch(Interpolated), world.watch(Transform)];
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
      const runs = world.runs(Interpolated);
      const previous = world.store(Interpolated);
      for (let run = 0; run < runs.length; run += 2) copyPoses(runs[run], runs[run + 1], current, previous);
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
