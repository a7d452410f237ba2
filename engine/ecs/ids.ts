import { addEntity, createEntityIndex, createWorld, entityExists, removeEntity } from 'bitecs';
import type { Entity } from './handle.js';

const IDS_PER_ISSUER = 256;

/**
 * Issues and recycles entity ids from a bitecs index. A bitecs world keeps a set of 200 bytes for each id that it issues,
 * for components that it is never given here. So the world is replaced now and then, and those sets die young.
 */
export class EntityIds {
  readonly #index = createEntityIndex();
  #issuer = createWorld(this.#index);
  #issued = 0;

  get count(): number {
    return this.#index.aliveCount;
  }

  issue(): Entity {
    if (++this.#issued % IDS_PER_ISSUER === 0) this.#issuer = createWorld(this.#index);
    return addEntity(this.#issuer);
  }

  recycle(entity: Entity): void {
    removeEntity(this.#issuer, entity);
  }

  has(entity: Entity): boolean {
    return entityExists(this.#issuer, entity);
  }

  /** In rising order. */
  all(): Uint32Array {
    return new Uint32Array(this.#index.dense.slice(0, this.count)).sort();
  }
}
