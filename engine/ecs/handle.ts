/** An index into component columns. It is reused after a despawn, so keep an `EntityHandle` across frames. */
export type Entity = number;

/** A reference to an entity that knows when the entity is gone, even after its index has been reused. */
export interface EntityHandle {
  readonly entity: Entity;
  readonly alive: boolean;
}

/** An entity, by its id or by a handle. */
export type EntityRef = Entity | EntityHandle;
