import { Interpolated, Parent, Transform, WorldMatrices, type WorldMatrixState } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { without } from '../../engine/ecs/query.js';
import type { World } from '../../engine/ecs/world.js';
import { composeChanged, type Poses, SHAPE_STRIDE } from './compose.js';
import { Hierarchy } from './hierarchy.js';
import { blendPoses } from './interpolation.js';

/** Keeps `WorldMatrices` current. Changes are found by comparison, so nothing has to be marked as changed. */
export class MatrixUpdater {
  readonly #world: World;
  readonly #state: WorldMatrixState;
  readonly #hierarchy: Hierarchy;
  /** The rotation and scale that each matrix was last made from. Its position is in the matrix itself. */
  #shapes: Float64Array = new Float64Array(0);
  /** The local matrices of entities that have a parent. */
  #locals: Float64Array = new Float64Array(0);
  readonly #blended: { -readonly [Column in keyof Poses]: Float64Array } = {
    position: new Float64Array(0),
    rotation: new Float64Array(0),
    scale: new Float64Array(0),
  };

  constructor(world: World) {
    this.#world = world;
    this.#state = world.resource(WorldMatrices);
    this.#hierarchy = new Hierarchy(world);
    const invalidate = (entity: Entity): void => {
      this.#shapes[SHAPE_STRIDE * entity] = Number.NaN;
    };
    world.onAdd(Transform, invalidate);
    world.onAdd(Parent, invalidate);
    world.onRemove(Parent, invalidate);
  }

  update(alpha: number): void {
    const world = this.#world;
    const state = this.#state;
    const poses = world.store(Transform);
    this.#reserve(poses.position.length / 3);
    const interpolated = world.query(Interpolated);
    if (interpolated.length > 0) this.#blend(interpolated, alpha);

    state.changedCount = 0;
    composeChanged(
      world.query(Transform, without(Parent), without(Interpolated)),
      poses,
      this.#shapes,
      state.matrices,
      state,
    );
    composeChanged(world.query(Interpolated, without(Parent)), this.#blended, this.#shapes, state.matrices, state);
    if (world.query(Parent).length === 0) return;

    const changedRoots = state.changedCount;
    this.#locals = withRoom(this.#locals, state.matrices.length);
    composeChanged(world.query(Parent, without(Interpolated)), poses, this.#shapes, this.#locals, state);
    composeChanged(world.query(Parent, Interpolated), this.#blended, this.#shapes, this.#locals, state);
    this.#hierarchy.propagate(this.#locals, state, changedRoots);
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
    const known = this.#shapes.length;
    if (capacity <= state.changed.length) return;
    state.matrices = withRoom(state.matrices, 16 * capacity);
    state.changed = new Uint32Array(capacity);
    this.#shapes = withRoom(this.#shapes, SHAPE_STRIDE * capacity).fill(Number.NaN, known);
  }
}
