import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import type { Entity } from '../engine/ecs/handle.js';
import { defineResource } from '../engine/ecs/keys.js';

/** Where an entity is, in metres, relative to its `Parent` if it has one. Y is up, and -Z is forward. */
export const Transform = defineComponent('Transform', {
  position: field.vec3([0, 0, 0], { unit: 'm' }),
  /** A unit quaternion. */
  rotation: field.rotation(),
  scale: field.vec3([1, 1, 1]),
});

/** Makes an entity move with another. When the parent is despawned, its children follow before the frame is drawn. */
export const Parent = defineComponent('Parent', { entity: field.entity() }, { requires: [Transform] });

/**
 * For an entity that moves in the `fixed` stage: it is drawn between its last two steps, so it looks smooth at any frame
 * rate. The fields are its pose before the latest step, which the engine keeps. Set them too to teleport it.
 */
export const Interpolated = defineComponent(
  'Interpolated',
  { position: field.vec3([0, 0, 0], { unit: 'm' }), rotation: field.rotation() },
  { requires: [Transform], moves: true },
);

/** What `WorldMatrices` holds. */
export interface WorldMatrixState {
  /** Column-major local-to-world matrices, at `16 * entity`. */
  matrices: Float64Array;
  /** The first `changedCount` are the entities whose matrix changed, or was first made, since the last complete frame. */
  changed: Uint32Array;
  changedCount: number;
}

/** What the `transform` stage works out. Earlier stages see the previous frame's. Read it; never write it. */
export const WorldMatrices = defineResource<WorldMatrixState>('WorldMatrices', {
  create: () => ({ matrices: new Float64Array(0), changed: new Uint32Array(0), changedCount: 0 }),
});

/** What the `transforms` system knows besides the matrices, for the systems that run after it in a frame. */
export interface SceneGraphView {
  /** The first `posedCount` are those of the changed entities whose own `Transform` or `Parent` changed. */
  readonly posed: Uint32Array;
  readonly posedCount: number;
  childrenOf(entity: Entity): Entity[];
  /**
   * Makes matrices now of what has been written to these entities' transforms since. None may be `Interpolated`. Anywhere but
   * between `transforms` and `render`, give `isOutOfTurn`: they are then listed as changed by the next run of `transforms`.
   */
  refresh(entities: readonly Entity[], isOutOfTurn?: boolean): void;
}

/** The hierarchy as the `transform` stage last saw it. */
export const SceneGraph = defineResource<SceneGraphView>('SceneGraph');
