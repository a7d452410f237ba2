import type { Entity } from '../../../engine/ecs/handle.js';
import { lent } from '../lent.js';
import type { Scene } from '../scene/scene.js';

/** A mesh that has moved is at rest again after this many frames. */
const REST_FRAMES = 12;

/**
 * It is given the boxes of entities, each a centre and then half a size, and the entity that changed.
 * @experimental
 */
export type CasterListener = (boxes: Float64Array, entity: Entity) => void;

/** Tells of changes to the rigid, solid casters of shadows. One that moves is told of as it starts, and as it comes to rest. */
export class CasterChanges {
  readonly listeners = new Set<CasterListener>();
  readonly movers: Entity[] = [];
  /** It rises with any change to what is drawn. */
  edits = 0;
  readonly #scene: Scene;
  /** By entity: the update in which it last moved, or 0 while it rests. */
  #movedAt = new Uint32Array(0);

  constructor(scene: Scene) {
    const { CASTS } = lent;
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
      const boxes = this.boxesOf(entity, CASTS.moving);
      if (boxes) this.#noteMove(boxes, entity);
    }
  }

  isMoving(entity: Entity): boolean {
    return entity < this.#movedAt.length && this.#movedAt[entity] > 0;
  }

  /** Takes what last moved this many updates ago, or more, to have come to rest. */
  findRested(frames: number): void {
    const { updates } = this.#scene;
    const { movers } = this;
    const movedAt = this.#movedAt;
    let kept = 0;
    for (let index = 0; index < movers.length; index++) {
      const entity = movers[index];
      if (updates - movedAt[entity] < frames) movers[kept++] = entity;
      else {
        movedAt[entity] = 0;
        const boxes = this.boxesOf(entity, lent.CASTS.moving);
        if (boxes) this.#tell(boxes, entity);
      }
    }
    movers.length = kept;
  }

  /** Those that hold the box of an entity, if it has one of these `CASTS`. */
  boxesOf(entity: Entity, casts: number): Float64Array | undefined {
    const { meshes, instanced } = this.#scene;
    const { index } = meshes.index.leaves[entity] ? meshes : instanced;
    return (index.leaves[entity]?.owner.flags ?? 0) & casts ? index.boxes : undefined;
  }

  /** Past their limit, the shadows' changes do not name the movers. */
  #followMovers(): void {
    const { shadowChanges, world, updates } = this.#scene;
    const { changed, changedCount } = world.resource(lent.WorldMatrices);
    const count = shadowChanges.isFull ? changedCount : 0;
    const { moving } = lent.CASTS;
    for (let index = 0; index < count; index++) {
      const entity = changed[index];
      if (this.isMoving(entity)) this.#movedAt[entity] = updates;
      else {
        const boxes = this.boxesOf(entity, moving);
        if (boxes) this.#noteMove(boxes, entity);
      }
    }
  }

  #noteMove(boxes: Float64Array, entity: Entity): void {
    const { meshes, updates } = this.#scene;
    this.#movedAt = lent.withRoom(this.#movedAt, entity + 1);
    const hasStarted = this.#movedAt[entity] === 0;
    if (hasStarted && meshes.index.leaves[entity]?.owner.batch.mesh.vertexProgram) return;
    this.#movedAt[entity] = updates;
    if (!hasStarted) return;
    this.movers.push(entity);
    this.#tell(boxes, entity);
  }

  #tell(boxes: Float64Array, entity: Entity): void {
    const { meshes, instanced } = this.#scene;
    const table = boxes === meshes.objects.boxes ? meshes : instanced;
    if (table.items[entity]?.batch.material.porous) return;
    for (const listener of this.listeners) listener(boxes, entity);
  }
}
