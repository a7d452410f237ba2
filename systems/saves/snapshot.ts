import { Saved, type SaveScope } from '../../components/saved.js';
import { Parent } from '../../components/transform.js';
import type { BatchColumn, ComponentBatch } from '../../engine/ecs/batch.js';
import type { ComponentType } from '../../engine/ecs/component.js';
import type { Change } from '../../engine/ecs/deferral.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { rowOf } from './tables.js';

const NO_CHILDREN: readonly Entity[] = [];

export type ComponentValues = Map<ComponentType, Record<string, unknown>>;

/**
 * A world's saved entities as they will be once the running system's changes have been applied. Applying those early
 * would pull columns and entities from under that system.
 */
export class Snapshot implements SaveScope {
  /** The entities that are marked `Saved`, and their descendants. */
  readonly members: Set<Entity>;
  /** Those that have a despawned ancestor, and so go at the end of the frame. They are no members. */
  readonly orphans: Set<Entity>;
  readonly #world: World;
  /** The entities that changes are waiting for. Null is despawned. */
  readonly #changed = new Map<Entity, ComponentValues | null>();

  constructor(world: World) {
    this.#world = world;
    for (const change of world.waitingChanges) this.#preview(change);
    const children = new Map<Entity, Entity[]>();
    const stranded: Entity[] = [];
    const parents = world.columns(Parent).entity;
    for (const child of this.#having(Parent)) {
      const changed = this.#changed.get(child)?.get(Parent);
      const parent = changed ? (changed.entity as EntityHandle | null) : parents[child];
      if (!parent) continue;
      if (!parent.alive || this.#changed.get(parent.entity) === null) stranded.push(child);
      else if (!children.get(parent.entity)?.push(child)) children.set(parent.entity, [child]);
    }
    const withDescendants = (roots: readonly Entity[]): Set<Entity> => {
      const all = new Set(roots);
      for (const entity of all) for (const child of children.get(entity) ?? NO_CHILDREN) all.add(child);
      return all;
    };
    this.orphans = withDescendants(stranded);
    this.members = withDescendants(this.#having(Saved).filter((entity) => !this.orphans.has(entity)));
  }

  holds(handle: EntityHandle): boolean {
    return this.#world.isAlive(handle) && this.members.has(handle.entity);
  }

  survives(handle: EntityHandle): boolean {
    return handle.alive && this.#changed.get(handle.entity) !== null && !this.orphans.has(handle.entity);
  }

  /** The members' components that `isWanted` takes, by name. An entity's place is that among the members. */
  batches(isWanted: (component: ComponentType) => boolean): (ComponentBatch & { places: number[] })[] {
    const members = [...this.members];
    const placesOf = new Map<ComponentType, number[]>();
    for (let place = 0; place < members.length; place++) {
      for (const component of this.#changed.get(members[place])?.keys() ?? this.#world.componentsOf(members[place])) {
        if (!placesOf.get(component)?.push(place)) placesOf.set(component, [place]);
      }
    }
    return [...placesOf]
      .filter(([component]) => isWanted(component))
      .sort(([one], [other]) => (one.name < other.name ? -1 : 1))
      .map(([component, places]) => {
        const entities = places.map((place) => members[place]);
        return { component, places, values: this.#valuesOf(entities, component) };
      });
  }

  #valuesOf(entities: readonly Entity[], component: ComponentType): ComponentBatch['values'] {
    const columns = this.#world.getBatch(entities, component);
    for (let row = 0; row < entities.length && this.#changed.size > 0; row++) {
      for (const [name, value] of Object.entries(this.#changed.get(entities[row])?.get(component) ?? {})) {
        const column = columns.get(name) as BatchColumn;
        if (column instanceof Float64Array) column.set(value as number[], (row * column.length) / entities.length);
        else column[row] = value;
      }
    }
    return columns;
  }

  #componentsOf(entity: Entity): ComponentValues {
    const world = this.#world;
    const current = (): ComponentValues =>
      new Map(world.componentsOf(entity).map((one) => [one, world.get(entity, one)]));
    return this.#changed.get(entity) ?? current();
  }

  #having(component: ComponentType): Entity[] {
    const unchanged = Array.from(this.#world.query(component)).filter((entity) => !this.#changed.has(entity));
    const changed = [...this.#changed].flatMap(([entity, values]) => (values?.has(component) ? entity : []));
    return changed.length === 0 ? unchanged : unchanged.concat(changed).sort((a, b) => a - b);
  }

  #previewBatch(handles: readonly EntityHandle[], batch: ComponentBatch): void {
    const { component, places } = batch;
    for (let row = 0; row < places.length; row++) {
      const inits = [{ component, values: rowOf(batch, row) }];
      this.#preview({ kind: 'spawn', entity: handles[places[row]].entity, inits });
    }
  }

  #preview(change: Change): void {
    if (change.kind === 'batch') {
      for (const batch of change.components) this.#previewBatch(change.handles, batch);
      return;
    }
    if (change.kind !== 'spawn' && !change.handle.alive) return;
    const { entity } = change.kind === 'spawn' ? change : change.handle;
    if (change.kind === 'despawn' || this.#changed.get(entity) === null) {
      this.#changed.set(entity, null);
      return;
    }
    const components = this.#componentsOf(entity);
    this.#changed.set(entity, components);
    if (change.kind === 'remove') {
      for (const component of change.components) components.delete(component);
      return;
    }
    for (const { component, values } of change.inits) {
      const before = components.get(component) ?? (change.kind === 'set' ? undefined : defaultsOf(component));
      if (before) components.set(component, { ...before, ...values });
    }
  }
}

export function defaultsOf({ schema }: ComponentType): Record<string, unknown> {
  return Object.fromEntries(Object.entries(schema).map(([name, { initial }]) => [name, initial]));
}
