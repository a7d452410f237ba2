import { Interpolated, Transform, WorldMatrices, type WorldMatrixState } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { without } from '../../engine/ecs/query.js';
import { Still } from '../../engine/ecs/still.js';
import type { Watch } from '../../engine/ecs/watch.js';
import type { World } from '../../engine/ecs/world.js';
import { compose, findChanged, invalidate, POSE_FLOATS, type Poses } from './compose.js';
import type { Hierarchy } from './hierarchy.js';
import { blendPoses } from './interpolation.js';

/**
 * Keeps `WorldMatrices` current. Changes are found by comparison, so nothing has to be marked as changed: in every frame
 * for most entities, and for a `Still` one only when it has been set.
 */
export class MatrixUpdater {
  readonly #world: World;
  readonly #state: WorldMatrixState;
  readonly #hierarchy: Hierarchy;
  readonly #watch: Watch;
  /** The local pose that each matrix was made from. */
  #drawn = new Float64Array(0);
  /** A run of one for each `Still` entity that is to be compared. */
  #stillRuns = new Uint32Array(0);
  readonly #blended: { -readonly [Column in keyof Poses]: Float64Array } = {
    position: new Float64Array(0),
    rotation: new Float64Array(0),
    scale: new Float64Array(0),
  };
  /** How many frames were complete at the latest update. */
  #completedFrames = 0;

  constructor(world: World, hierarchy: Hierarchy) {
    this.#world = world;
    this.#state = world.resource(WorldMatrices);
    this.#hierarchy = hierarchy;
    this.#watch = world.watch(Transform);
  }

  update(alpha: number, completedFrames: number): void {
    const state = this.#state;
    const { forest, reparented } = this.#hierarchy;
    // A frame that a throw cut short may not have reached those who read its list of changes, so they are listed again.
    if (completedFrames === this.#completedFrames) this.#remake(state.changed.subarray(0, state.changedCount));
    this.#completedFrames = completedFrames;
    state.changedCount = 0;
    const poses = this.#world.columns(Transform);
    this.#reserve(poses.position.length / 3);
    this.#hierarchy.update();
    this.#remake(reparented);
    reparented.length = 0;

    if (this.#watch.count > 0) findChanged(this.#takeStillRuns(), poses, this.#drawn, state);
    findChanged(this.#world.runs(Transform, without(Still), without(Interpolated)), poses, this.#drawn, state);
    const interpolated = this.#world.runs(Interpolated);
    if (interpolated.length > 0) findChanged(interpolated, this.#blend(poses, alpha), this.#drawn, state);
    forest.spread(state);
    compose(state, this.#drawn, forest.parents, state.matrices);
  }

  #remake(entities: ArrayLike<Entity>): void {
    for (let i = 0; i < entities.length; i++) {
      invalidate(this.#drawn, entities[i]);
      this.#watch.touch(entities[i]);
    }
  }

  #takeStillRuns(): Uint32Array {
    const watch = this.#watch;
    const runs = withRoom(this.#stillRuns, 2 * watch.count);
    let length = 0;
    for (let i = 0; i < watch.count; i++) {
      const entity = watch.entities[i];
      if (watch.gained(entity)) invalidate(this.#drawn, entity);
      if (!(this.#world.has(entity, Still) && this.#world.has(entity, Transform))) continue;
      runs[length++] = entity;
      runs[length++] = entity + 1;
    }
    watch.clear();
    this.#stillRuns = runs;
    return runs.subarray(0, length);
  }

  #blend(poses: Poses, alpha: number): Poses {
    if (this.#blended.position.length < poses.position.length) {
      this.#blended.position = new Float64Array(poses.position.length);
      this.#blended.rotation = new Float64Array(poses.rotation.length);
    }
    this.#blended.scale = poses.scale;
    blendPoses(this.#world.query(Interpolated), this.#world.columns(Interpolated), poses, alpha, this.#blended);
    return this.#blended;
  }

  #reserve(capacity: number): void {
    const state = this.#state;
    if (capacity <= state.changed.length) return;
    this.#drawn = withRoom(this.#drawn, POSE_FLOATS * capacity);
    state.matrices = withRoom(state.matrices, 16 * capacity);
    state.changed = new Uint32Array(capacity);
  }
}
