import {
  Interpolated,
  type SceneGraphView,
  Transform,
  WorldMatrices,
  type WorldMatrixState,
} from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { without } from '../../engine/ecs/query.js';
import { Still } from '../../engine/ecs/still.js';
import type { Watch } from '../../engine/ecs/watch.js';
import type { World } from '../../engine/ecs/world.js';
import {
  invalidate,
  type Placement,
  POSE_FLOATS,
  type Poses,
  placeChildren,
  type Sources,
  takePoses,
} from './compose.js';
import type { Hierarchy } from './hierarchy.js';
import type { Interpolation } from './interpolation.js';

/**
 * Keeps `WorldMatrices` current. Changes are found by comparison, so nothing has to be marked as changed: in every frame
 * for most entities, and for a `Still` one only when it has been set.
 */
export class MatrixUpdater implements SceneGraphView, Sources {
  drawn = new Float64Array(0);
  posed = new Uint32Array(0);
  posedCount = 0;
  readonly #world: World;
  readonly #state: WorldMatrixState;
  readonly #hierarchy: Hierarchy;
  readonly #watch: Watch;
  readonly #interpolation: Interpolation;
  /** The `Interpolated` entities that are to be blended. */
  readonly #gliding: Watch;
  #refreshed = new Uint32Array(0);
  #listed = new Uint8Array(0);
  /** A run of one for each entity that was set, and that no scan will reach. */
  #setRuns = new Uint32Array(0);
  /** How many frames were complete at the latest update. */
  #completedFrames = 0;

  constructor(world: World, hierarchy: Hierarchy, interpolation: Interpolation) {
    this.#world = world;
    this.#state = world.resource(WorldMatrices);
    this.#hierarchy = hierarchy;
    this.#watch = world.watch(Transform);
    // It was last drawn between two steps.
    world.onRemove(Interpolated, (entity) => this.#watch.touch(entity));
    this.#interpolation = interpolation;
    this.#gliding = world.watch(Interpolated);
  }

  get parents(): Int32Array {
    return this.#hierarchy.forest.parents;
  }

  update(alpha: number, completedFrames: number): void {
    const world = this.#world;
    const state = this.#state;
    // A frame that a throw cut short may not have reached those who read its list of changes, so they are listed again.
    if (completedFrames === this.#completedFrames) this.#remake(state.changed.subarray(0, state.changedCount));
    this.#completedFrames = completedFrames;
    state.changedCount = 0;
    this.posedCount = 0;
    const poses = world.columns(Transform);
    this.#reserve(poses.position.length / 3);
    this.#hierarchy.update();
    this.#remake(this.#hierarchy.reparented);
    this.#hierarchy.reparented.length = 0;

    // Until something has taken the store, no pose can change without notice.
    const scans = world.isHandedOut(Transform);
    if (this.#watch.count > 0) takePoses(this.#takeSetRuns(scans), poses, this, state);
    if (scans) takePoses(world.runs(Transform, without(Still), without(Interpolated)), poses, this, state);
    this.#takeInterpolated(poses, alpha);
    this.posed.set(state.changed.subarray(0, state.changedCount));
    this.posedCount = state.changedCount;
    this.#propagate(state);
  }

  childrenOf(entity: Entity): Entity[] {
    return this.#hierarchy.forest.childrenOf(entity);
  }

  refresh(entities: readonly Entity[], isOutOfTurn = false): void {
    const state = this.#state;
    this.#refreshed = withRoom(this.#refreshed, state.changed.length);
    const more = { matrices: state.matrices, changed: this.#refreshed, changedCount: 0 };
    const runs = new Uint32Array(2 * entities.length).map((_, at) => entities[at >> 1] + (at & 1));
    takePoses(runs, this.#world.columns(Transform), this, more);
    if (!isOutOfTurn) this.posedCount = this.#merge(this.posed, this.posedCount, more);
    this.#propagate(more);
    if (isOutOfTurn) this.#remake(entities);
    else state.changedCount = this.#merge(state.changed, state.changedCount, more);
  }

  /** Appends what the list lacks, and returns its new length. */
  #merge(list: Uint32Array, length: number, { changed, changedCount }: Placement): number {
    this.#listed = withRoom(this.#listed, list.length);
    const listed = this.#listed;
    let count = length;
    for (let i = 0; i < length; i++) listed[list[i]] = 1;
    for (let i = 0; i < changedCount; i++) if (listed[changed[i]] === 0) list[count++] = changed[i];
    for (let i = 0; i < length; i++) listed[list[i]] = 0;
    return count;
  }

  #propagate(list: Placement): void {
    if (!this.#hierarchy.isInUse) return;
    this.#hierarchy.forest.spread(list);
    placeChildren(this, list);
  }

  #remake(entities: ArrayLike<Entity>): void {
    for (let i = 0; i < entities.length; i++) {
      invalidate(this.drawn, entities[i]);
      this.#watch.touch(entities[i]);
    }
  }

  #takeSetRuns(scans: boolean): Uint32Array {
    const world = this.#world;
    const watch = this.#watch;
    const runs = withRoom(this.#setRuns, 2 * watch.count);
    let length = 0;
    for (let i = 0; i < watch.count; i++) {
      const entity = watch.entities[i];
      if (watch.gained(entity)) invalidate(this.drawn, entity);
      if (world.has(entity, Interpolated)) {
        this.#gliding.touch(entity);
        continue;
      }
      if (!world.has(entity, Transform) || (scans && !world.has(entity, Still))) continue;
      runs[length++] = entity;
      runs[length++] = entity + 1;
    }
    watch.clear();
    this.#setRuns = runs;
    return runs.subarray(0, length);
  }

  #takeInterpolated(poses: Poses, alpha: number): void {
    const world = this.#world;
    const gliding = this.#gliding;
    const blend = { from: world.columns(Interpolated), alpha };
    if (this.#interpolation.scans) takePoses(world.runs(Interpolated), poses, this, this.#state, blend);
    else {
      this.#interpolation.forEachGliding((entity) => gliding.touch(entity));
      const runs = withRoom(this.#setRuns, 2 * gliding.count);
      let length = 0;
      for (let i = 0; i < gliding.count; i++) {
        const entity = gliding.entities[i];
        if (!world.has(entity, Interpolated)) continue;
        runs[length++] = entity;
        runs[length++] = entity + 1;
      }
      this.#setRuns = runs;
      takePoses(runs.subarray(0, length), poses, this, this.#state, blend);
    }
    gliding.clear();
  }

  #reserve(capacity: number): void {
    const state = this.#state;
    if (capacity <= state.changed.length) return;
    this.drawn = withRoom(this.drawn, POSE_FLOATS * capacity);
    state.matrices = withRoom(state.matrices, 16 * capacity);
    state.changed = new Uint32Array(capacity);
    this.posed = new Uint32Array(capacity);
  }
}
