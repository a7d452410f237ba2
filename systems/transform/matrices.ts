import { Interpolated, Parent, Transform, WorldMatrices, type WorldMatrixState } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import { without } from '../../engine/ecs/query.js';
import type { World } from '../../engine/ecs/world.js';
import { composeChanged, invalidate, type Poses } from './compose.js';
import { Hierarchy } from './hierarchy.js';
import { blendPoses } from './interpolation.js';

/** Keeps `WorldMatrices` current. Changes are found by comparison, so nothing has to be marked as changed. */
export class MatrixUpdater {
  readonly #world: World;
  readonly #state: WorldMatrixState;
  readonly #hierarchy: Hierarchy;
  /** The local matrices of entities that have a parent. */
  #locals: Float64Array = new Float64Array(0);
  readonly #blended: { -readonly [Column in keyof Poses]: Float64Array } = {
    position: new Float64Array(0),
    rotation: new Float64Array(0),
    scale: new Float64Array(0),
  };
  /** How many frames were complete at the latest update. */
  #completedFrames = 0;

  constructor(world: World) {
    this.#world = world;
    this.#state = world.resource(WorldMatrices);
    this.#hierarchy = new Hierarchy(world);
    world.onAdd(Transform, (entity) => invalidate(this.#state.matrices, entity));
    world.onAdd(Parent, (entity) => invalidate(this.#locals, entity));
  }

  update(alpha: number, completedFrames: number): void {
    if (completedFrames === this.#completedFrames) this.#repeatChanges();
    this.#completedFrames = completedFrames;
    const world = this.#world;
    const state = this.#state;
    const poses = world.store(Transform);
    this.#reserve(poses.position.length / 3);
    const interpolated = world.query(Interpolated);
    if (interpolated.length > 0) this.#blend(interpolated, alpha);

    state.changedCount = 0;
    composeChanged(world.query(Transform, without(Parent), without(Interpolated)), poses, state.matrices, state);
    composeChanged(world.query(Interpolated, without(Parent)), this.#blended, state.matrices, state);
    if (world.query(Parent).length === 0) return;

    const changedRoots = state.changedCount;
    this.#locals = withRoom(this.#locals, state.matrices.length);
    composeChanged(world.query(Parent, without(Interpolated)), poses, this.#locals, state);
    composeChanged(world.query(Parent, Interpolated), this.#blended, this.#locals, state);
    this.#hierarchy.propagate(this.#locals, state, changedRoots);
  }

  /** A frame that a throw cut short may not have reached those who read its list of changes, so they are listed again. */
  #repeatChanges(): void {
    const { matrices, changed, changedCount } = this.#state;
    for (const entity of changed.subarray(0, changedCount)) {
      invalidate(this.#world.has(entity, Parent) ? this.#locals : matrices, entity);
    }
  }

  #blend(entities: Readonly<Uint32Array>, alpha: number): void {
    const poses = this.#world.store(Transform);
    if (this.#blended.position.length < poses.position.length) {
      this.#blended.position = new Float64Array(poses.position.length);
      this.#blended.rotation = new Float64Array(poses.rotation.length);
    }
    this.#blended.scale = poses.scale;
    blendPoses(entities, this.#world.store(Interpolated), poses, alpha, this.#blended);
  }

  #reserve(capacity: number): void {
    const state = this.#state;
    if (capacity <= state.changed.length) return;
    state.matrices = withRoom(state.matrices, 16 * capacity);
    state.changed = new Uint32Array(capacity);
  }
}
