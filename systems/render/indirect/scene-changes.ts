import type { Entity } from '../../../engine/ecs/handle.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { Scene } from '../scene/scene.js';
import { REST_FRAMES } from './layout.js';

const { CASTS, WorldMatrices, withRoom } = lent;

/** It is given the boxes of entities, each a centre and then half a size, and the one that came or went. */
export type ChangeListener = (boxes: Float64Array, entity: Entity) => void;

/**
 * Tells of the changes that the voxels must follow. A mesh that moves is taken out of them as it starts, and put back
 * when it has come to rest, so it costs them nothing meanwhile and leaves no trail.
 */
export class SceneChanges {
  readonly listeners = new Set<ChangeListener>();
  /** It rises with any change to what is drawn. */
  edits = 0;
  readonly #scene: Scene;
  /** By entity: the update in which it last moved, or 0 while it rests. */
  #movedAt = new Uint32Array(0);
  readonly #moving: Entity[] = [];

  constructor(scene: Scene) {
    this.#scene = scene;
    scene.shadowChanges.watcher = (boxes, entity, flags, sway) => {
      this.edits++;
      if (flags & CASTS.still) this.#tell(boxes, entity);
      else if (flags & CASTS.moving && sway === undefined) this.#noteMove(boxes, entity);
    };
    scene.shadowChanges.listeners.add(() => {
      this.#followMovers();
      this.findRested(REST_FRAMES);
    });
    // Nobody watched until now, so whatever has ever moved may still be moving.
    const entities = Math.max(scene.meshes.index.leaves.length, scene.instanced.index.leaves.length);
    for (let entity = 0; entity < entities && scene.shadowChanges.largestMover > 0; entity++) {
      const boxes = this.#boxesOfCaster(entity);
      if (boxes) this.#noteMove(boxes, entity);
    }
  }

  /** Takes what last moved this many updates ago, or more, to have come to rest. */
  findRested(frames: number): void {
    const { updates } = this.#scene;
    const moving = this.#moving;
    const movedAt = this.#movedAt;
    let kept = 0;
    for (let index = 0; index < moving.length; index++) {
      const entity = moving[index];
      if (updates - movedAt[entity] < frames) moving[kept++] = entity;
      else {
        movedAt[entity] = 0;
        const boxes = this.#boxesOfCaster(entity);
        if (boxes) this.#tell(boxes, entity);
      }
    }
    moving.length = kept;
  }

  /** Past their limit, the shadows' changes do not name the movers. */
  #followMovers(): void {
    const { shadowChanges, world, updates } = this.#scene;
    const { changed, changedCount } = world.resource(WorldMatrices);
    const count = shadowChanges.isFull ? changedCount : 0;
    for (let index = 0; index < count; index++) {
      const entity = changed[index];
      if (entity < this.#movedAt.length && this.#movedAt[entity] > 0) this.#movedAt[entity] = updates;
      else {
        const boxes = this.#boxesOfCaster(entity);
        if (boxes) this.#noteMove(boxes, entity);
      }
    }
  }

  /** Those that hold the box of an entity which has moved and casts shadows. */
  #boxesOfCaster(entity: Entity): Float64Array | undefined {
    const { meshes, instanced } = this.#scene;
    const { index } = meshes.index.leaves[entity] ? meshes : instanced;
    return (index.leaves[entity]?.owner.flags ?? 0) & CASTS.moving ? index.boxes : undefined;
  }

  #noteMove(boxes: Float64Array, entity: Entity): void {
    const { meshes, updates } = this.#scene;
    this.#movedAt = withRoom(this.#movedAt, entity + 1);
    if (this.#movedAt[entity] === 0) {
      // What is skinned or morphed is never in the voxels.
      if (meshes.index.leaves[entity]?.owner.batch.mesh.vertexProgram) return;
      this.#moving.push(entity);
      this.#tell(boxes, entity);
    }
    this.#movedAt[entity] = updates;
  }

  #tell(boxes: Float64Array, entity: Entity): void {
    const { meshes, instanced } = this.#scene;
    const table = boxes === meshes.objects.boxes ? meshes : instanced;
    if (table.items[entity]?.batch.material.porous) return;
    for (const listener of this.listeners) listener(boxes, entity);
  }
}

export function sceneChangesOf({ gpu, scene }: Frame): SceneChanges {
  return gpu.cached(SceneChanges, () => new SceneChanges(scene));
}
