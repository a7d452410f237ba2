import { check } from '../check/check.js';
import { is } from '../check/is.js';
import { type ComponentType, isComponent, type Schema } from './component.js';
import type { Entity } from './handle.js';
import type { World } from './world.js';

/** What happened to a component between two reads. Each list is in rising order. */
export interface Changes {
  /** Entities that have gained it. At the first read, that is all that have it. */
  readonly added: readonly Entity[];
  /** Entities that had it at both reads, with a value that now differs. */
  readonly changed: readonly Entity[];
  /** Entities that have lost it, or been despawned. Handle these first: an id may be in `added` too, once reused. */
  readonly removed: readonly Entity[];
}

/** One system's view of what happens to a component. */
export interface ChangeTracker {
  /** What has happened since the last call. */
  read(): Changes;
  close(): void;
}

/** What `trackChanges` compares. */
export interface TrackChangesOptions<S extends Schema = Schema> {
  /** Default: all. With none, `changed` stays empty, and a read takes time only for what was added and removed. */
  readonly fields?: readonly (keyof S & string)[];
}

type Column = Record<number, unknown> & { readonly length: number };

/** One field's values as they were at the last read. */
class ColumnCopy {
  readonly #field: Schema[string];
  readonly #live: () => Column;
  readonly #width: number;
  #copy: Column;

  constructor(field: Schema[string], live: () => Column) {
    this.#field = field;
    this.#live = live;
    this.#copy = field.grow(undefined, 1) as Column;
    this.#width = this.#copy.length;
  }

  /** Brings the copy up to date for these entities, and sets the mark of each one that differed. */
  update(entities: ArrayLike<Entity>, marks: Uint8Array): void {
    const live = this.#live();
    const width = this.#width;
    if (this.#copy.length < live.length) this.#copy = this.#field.grow(this.#copy, live.length / width) as Column;
    const update = live instanceof Float64Array ? updateFloats : updateAny;
    update(live as Float64Array, this.#copy as Float64Array, width, entities, marks);
  }

  /** Lets go of whatever object the entity held. */
  forget(entity: Entity): void {
    if (entity * this.#width < this.#copy.length) this.#field.write(this.#copy, entity, this.#field.initial);
  }
}

/** As `updateAny`, for the commonest column alone, so that the engine compiles it for that one type. */
function updateFloats(
  live: Float64Array,
  copy: Float64Array,
  width: number,
  entities: ArrayLike<Entity>,
  marks: Uint8Array,
): void {
  for (let i = 0; i < entities.length; i++) {
    const entity = entities[i];
    for (let at = entity * width, end = at + width; at < end; at++) {
      if (live[at] === copy[at] || Object.is(live[at], copy[at])) continue;
      copy[at] = live[at];
      marks[entity] = 1;
    }
  }
}

function updateAny(live: Column, copy: Column, width: number, entities: ArrayLike<Entity>, marks: Uint8Array): void {
  for (let i = 0; i < entities.length; i++) {
    const entity = entities[i];
    for (let at = entity * width, end = at + width; at < end; at++) {
      if (Object.is(live[at], copy[at])) continue;
      copy[at] = live[at];
      marks[entity] = 1;
    }
  }
}

const rising = (entities: Iterable<Entity>): Entity[] => [...entities].sort((a, b) => a - b);

/**
 * Follows a component, for a system that asks what was added, changed or removed since it last ran. A change is found by
 * comparing values with those of the last read, so writes through `world.store` count, and writing the same value does
 * not. Objects are compared by identity. Only a tracker pays for this: a world without one does no extra work.
 */
export function trackChanges<S extends Schema>(
  world: World,
  component: ComponentType<S>,
  options: TrackChangesOptions<NoInfer<S>> = {},
): ChangeTracker {
  check('trackChanges(): component', component, isComponent);
  const names = Object.keys(component.schema);
  check('trackChanges()', options, is.object({ fields: is.list(is.choice(names)) }));
  const copies = (options.fields ?? names).map(
    (name) => new ColumnCopy(component.schema[name], () => world.columns<Schema>(component)[name] as Column),
  );
  const added = new Set<Entity>(world.query(component));
  const removed = new Set<Entity>();
  let marks = new Uint8Array(0);

  const stopAdding = world.onAdd(component, (entity) => added.add(entity));
  const stopRemoving = world.onRemove(component, (entity) => {
    if (!added.delete(entity)) removed.add(entity);
    for (const copy of copies) copy.forget(entity);
  });

  function findChanged(): Entity[] {
    const entities = world.query(component);
    const needed = (entities.at(-1) ?? 0) + 1;
    if (marks.length < needed) marks = new Uint8Array(2 * needed);
    for (const copy of copies) copy.update(entities, marks);
    const changed: Entity[] = [];
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      if (marks[entity] === 0) continue;
      marks[entity] = 0;
      if (!added.has(entity) && !removed.has(entity)) changed.push(entity);
    }
    return changed;
  }

  return {
    read() {
      const changes = {
        changed: copies.length > 0 ? findChanged() : [],
        added: rising(added),
        removed: rising(removed),
      };
      added.clear();
      removed.clear();
      return changes;
    },
    close() {
      stopAdding();
      stopRemoving();
      copies.length = 0;
    },
  };
}
