import { check } from '../check/check.js';
import { is } from '../check/is.js';
import { ColumnCopy } from './column-copy.js';
import { type ComponentType, isComponent, type Schema } from './component.js';
import type { Entity } from './handle.js';
import { without } from './query.js';
import { Still } from './still.js';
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
  /** Default: all. With none, `changed` stays empty. */
  readonly fields?: readonly (keyof S & string)[];
}

const NONE: readonly Entity[] = Object.freeze([]);
const NO_CHANGES: Changes = Object.freeze({ added: NONE, changed: NONE, removed: NONE });

/**
 * Follows a component, for a system that asks what was added, changed or removed since it last ran. A change is found by
 * comparing values with those of the last read, so writes through `world.store` count, and writing the same value does
 * not. Objects are compared by identity. A read takes time for what was added, removed or set, and once anything has taken
 * the component's store, for each entity that is not `Still`.
 */
export function trackChanges<S extends Schema>(
  world: World,
  component: ComponentType<S>,
  options: TrackChangesOptions<NoInfer<S>> = {},
): ChangeTracker {
  check('trackChanges(): component', component, isComponent);
  const names = Object.keys(component.schema);
  check('trackChanges()', options, is.object({ fields: is.list(is.choice(names)) }));
  const columns = world.columns<Schema>(component);
  const copies = (options.fields ?? names).map((name) => new ColumnCopy(component.schema[name], () => columns[name]));
  const watch = world.watch(component);
  const differed = (entity: Entity): void => watch.markChanged(entity);

  function takeChanges(): Changes {
    const [added, changed, removed]: Entity[][] = [[], [], []];
    const entities = watch.entities.subarray(0, watch.count);
    if (entities.some((entity, at) => at > 0 && entity < entities[at - 1])) entities.sort();
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      if (watch.lost(entity)) removed.push(entity);
      if (watch.gained(entity)) added.push(entity);
      else if (watch.changed(entity) && !watch.lost(entity) && world.has(entity, component)) changed.push(entity);
    }
    watch.clear();
    return { added, changed, removed };
  }

  function compare(runs: Readonly<Uint32Array>): void {
    for (const copy of copies) copy.update(runs, differed);
  }

  return {
    read() {
      if (copies.length > 0 && watch.count > 0) compare(runsOfOne(watch.entities, watch.count));
      if (copies.length > 0 && world.isHandedOut(component)) compare(world.runs(component, without(Still)));
      return watch.count > 0 ? takeChanges() : NO_CHANGES;
    },
    close() {
      watch.close();
      watch.clear();
      copies.length = 0;
    },
  };
}

function runsOfOne(entities: Uint32Array, count: number): Uint32Array {
  const runs = new Uint32Array(2 * count);
  for (let at = 0; at < runs.length; at++) runs[at] = entities[at >> 1] + (at & 1);
  return runs;
}
