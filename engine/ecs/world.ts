import {
  addComponent,
  addEntity,
  createWorld,
  entityExists,
  getAllEntities,
  getEntityComponents,
  hasComponent,
  removeComponent,
  removeEntity,
} from 'bitecs';
import { ScarpError } from '../errors.js';
import {
  type Columns,
  type ComponentInit,
  type ComponentType,
  checkedField,
  type FieldInputs,
  type Schema,
  type Store,
  type Values,
} from './component.js';
import { type Change, Deferral } from './deferral.js';
import type { Entity, EntityHandle, EntityRef } from './handle.js';
import { Queries, type QueryTerm } from './query.js';
import { SharedState } from './shared-state.js';
import { Still } from './still.js';
import { Table } from './table.js';

/** Stops a runaway spawner before the renderer's 64 bytes for each entity outgrow a WebGPU binding. */
export const MAX_ENTITIES = 2_000_000;

/**
 * Entities, their components, resources and events.
 *
 * Inside a system or an observer, `spawn`, `add`, `remove` and `despawn` take effect when it returns, so query results
 * and columns stay valid throughout. Anywhere else they take effect at once.
 */
export class World extends SharedState {
  /** @internal The components that name a plugin, among those that this world has met. */
  readonly pluginComponents: ComponentType[] = [];
  readonly #membership = createWorld();
  readonly #tables = new Map<ComponentType, Table>();
  readonly #tablesByToken = new Map<object, Table>();
  readonly #handles = new Map<Entity, { entity: Entity; alive: boolean }>();
  readonly #queries = new Queries(this.#membership, (component) => this.#table(component));
  readonly #deferral = new Deferral((change) => this.#apply(change));
  /** What `add` has yet to write. A later `set` amends it, or the older values would win. */
  readonly #waitingAdds = new WeakMap<EntityHandle, Set<ComponentInit>>();
  #entityCount = 0;

  get entityCount(): number {
    return this.#entityCount;
  }

  /** The changes that will be made when the running system or observer returns, in order. @experimental */
  get waitingChanges(): readonly Change[] {
    return this.#deferral.waiting;
  }

  /** Every entity, in rising order, as for a tool that lists them. Each call makes a new array. */
  allEntities(): Uint32Array {
    return Uint32Array.from(getAllEntities(this.#membership)).sort();
  }

  spawn(...components: ComponentInit[]): Entity {
    if (this.#entityCount >= MAX_ENTITIES)
      throw new ScarpError('limit', `A world holds at most ${MAX_ENTITIES} entities.`);
    const captured = components.map((init) => this.#capture(init));
    checkPrerequisites(captured, () => false);
    checkStillness(captured.map((init) => init.component));
    const entity = addEntity(this.#membership);
    this.#entityCount++;
    this.#deferral.submit({ kind: 'spawn', entity, inits: captured });
    return entity;
  }

  /** Despawning an entity that is already gone does nothing. */
  despawn(target: EntityRef): void {
    if (this.isAlive(target)) this.#deferral.submit({ kind: 'despawn', handle: this.handle(target) });
  }

  /** Adds components. For one that the entity already has, it sets the values given. */
  add(target: EntityRef, ...components: ComponentInit[]): void {
    const captured = components.map((init) => this.#capture(init));
    const handle = this.handle(target);
    const waiting = this.#waitingAdds.get(handle) ?? new Set();
    this.#waitingAdds.set(handle, waiting);
    for (const init of captured) waiting.add(init);
    this.#deferral.submit({ kind: 'add', handle, inits: captured });
  }

  remove(target: EntityRef, ...components: ComponentType[]): void {
    this.#deferral.submit({ kind: 'remove', handle: this.handle(target), components });
  }

  isAlive(target: EntityRef): boolean {
    if (typeof target === 'number') return entityExists(this.#membership, target);
    if (!target) throw new ScarpError('bad-usage', `Expected an entity or a handle, not ${target}.`);
    return this.#handles.get(target.entity) === target;
  }

  has(target: EntityRef, component: ComponentType): boolean {
    const { token } = this.#table(component);
    if (typeof target === 'number') return hasComponent(this.#membership, target, token);
    return this.isAlive(target) && hasComponent(this.#membership, target.entity, token);
  }

  /** The same object each time, for as long as the entity lives. */
  handle(target: EntityRef): EntityHandle {
    const entity = this.#resolve(target);
    const handle = this.#handles.get(entity) ?? { entity, alive: true };
    this.#handles.set(entity, handle);
    return handle;
  }

  componentsOf(target: EntityRef): ComponentType[] {
    return this.#tablesOf(this.#resolve(target)).map((table) => table.component);
  }

  /** A copy of the entity's values. Loops over many entities use `store`, which allocates nothing. */
  get<S extends Schema>(target: EntityRef, component: ComponentType<S>): Values<S> {
    const entity = this.#resolve(target);
    return this.#tableHolding(entity, component).read(entity) as Values<S>;
  }

  /** Checks and writes the values given. If the component is still waiting to be added, they follow it. */
  set<S extends Schema>(target: EntityRef, component: ComponentType<S>, inputs: NoInfer<FieldInputs<S>>): void {
    if (!inputs)
      throw new ScarpError('bad-usage', 'Give the values apart, as in set(entity, Transform, { position }).');
    const captured = this.#capture({ component, values: inputs });
    const { values } = captured;
    if (this.has(target, component)) {
      const entity = this.#resolve(target);
      this.#table(component).write(entity, values);
      const handle = this.#handles.get(entity);
      for (const init of (handle && this.#waitingAdds.get(handle)) ?? []) {
        if (init.component === component) Object.assign(init.values, values);
      }
    } else this.#deferral.submit({ kind: 'set', handle: this.handle(target), inits: [captured] });
  }

  /** The component's columns. Growth replaces them, so take them from the store anew each time that a system runs. */
  store<S extends Schema>(component: ComponentType<S>): Store<S> {
    return this.#table(component).columns as Store<S>;
  }

  /** The same columns as `store` gives, for reading. Unlike `store`, it sets no tracker looking for writes. */
  columns<S extends Schema>(component: ComponentType<S>): Columns<S> {
    return this.#table(component).columns as Columns<S>;
  }

  /** The matching entities in rising order. The array never changes; a new one is made when the matches do. */
  query(...terms: QueryTerm[]): Readonly<Uint32Array> {
    return this.#queries.run(terms);
  }

  /** Calls `observer` once all the components added with this one hold their values. Returns the unsubscriber. */
  onAdd(component: ComponentType, observer: (entity: Entity) => void): () => void {
    return this.#table(component).added.add(observer);
  }

  /** Calls `observer` on removal or despawn, while the values can still be read. Returns the unsubscriber. */
  onRemove(component: ComponentType, observer: (entity: Entity) => void): () => void {
    return this.#table(component).removed.add(observer);
  }

  /** Runs `work` as a system is run: its structural changes wait until it returns. */
  defer(work: () => void): void {
    this.#deferral.during(work);
  }

  #table(component: ComponentType): Table {
    let table = this.#tables.get(component);
    if (!table) {
      if (!component?.schema) throw new ScarpError('bad-usage', 'Expected a component itself, such as Transform.');
      table = new Table(component);
      this.#tables.set(component, table);
      this.#tablesByToken.set(table.token, table);
      if (component.plugin) this.pluginComponents.push(component);
    }
    return table;
  }

  #tableHolding(entity: Entity, component: ComponentType): Table {
    if (this.has(entity, component)) return this.#table(component);
    const hint = this.#deferral.isEmpty ? '' : ' Components that a system adds arrive when it returns.';
    throw new ScarpError('bad-usage', `Entity ${entity} has no ${component.name}.${hint}`);
  }

  #tablesOf(entity: Entity): Table[] {
    return getEntityComponents(this.#membership, entity).map((token) => this.#tablesByToken.get(token) as Table);
  }

  #resolve(target: EntityRef): Entity {
    const alive = this.isAlive(target);
    const entity = typeof target === 'number' ? target : target.entity;
    if (alive) return entity;
    throw new ScarpError('bad-usage', `Entity ${entity} has been despawned, or belongs to another world.`);
  }

  #capture({ component, values, unchecked }: ComponentInit): ComponentInit {
    if (!component) throw new ScarpError('bad-usage', 'Call a component to add it, as in Transform().');
    const captured: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(values)) {
      if (unchecked?.includes(name)) captured[name] = value;
      else if (value !== undefined) {
        captured[name] = checkedField(component, name, value).capture(value, (other) => this.handle(other));
      }
    }
    return { component, values: captured };
  }

  /** A change that waits is dropped if its entity is despawned first. */
  #apply(change: Change): void {
    if (change.kind === 'spawn') this.#attach(change.entity, change.inits);
    else if (!change.handle.alive) return;
    else if (change.kind === 'despawn') this.#despawnNow(change.handle.entity);
    else if (change.kind === 'remove') this.#removeNow(change.handle.entity, change.components);
    else if (change.kind === 'add') this.#addNow(change.handle, change.inits);
    else {
      const { entity } = change.handle;
      for (const { component, values } of change.inits) this.#tableHolding(entity, component).write(entity, values);
    }
  }

  #addNow(handle: EntityHandle, inits: readonly ComponentInit[]): void {
    const waiting = this.#waitingAdds.get(handle);
    for (const init of inits) waiting?.delete(init);
    if (waiting?.size === 0) this.#waitingAdds.delete(handle);
    checkPrerequisites(inits, (component) => this.has(handle.entity, component));
    checkStillness([...this.componentsOf(handle), ...inits.map((init) => init.component)]);
    this.#attach(handle.entity, inits);
  }

  #removeNow(entity: Entity, components: readonly ComponentType[]): void {
    for (const { component: kept } of this.#tablesOf(entity)) {
      const needed = components.includes(kept) ? undefined : kept.requires.find((one) => components.includes(one));
      if (needed) throw new ScarpError('bad-usage', `${kept.name} needs ${needed.name}: remove both, or neither.`);
    }
    for (const component of components) this.#detach(entity, this.#table(component));
  }

  #despawnNow(entity: Entity): void {
    const tables = this.#tablesOf(entity);
    try {
      for (const table of tables) table.removed.notify(entity);
    } finally {
      this.#destroy(entity, tables);
    }
  }

  #attach(entity: Entity, components: readonly ComponentInit[]): void {
    const gained: Table[] = [];
    for (const { component, values } of components) {
      const table = this.#table(component);
      if (addComponent(this.#membership, entity, table.token)) {
        table.reset(entity);
        table.version++;
        gained.push(table);
      }
      table.write(entity, values);
    }
    for (const table of gained) table.added.notify(entity);
  }

  #detach(entity: Entity, table: Table): void {
    if (!hasComponent(this.#membership, entity, table.token)) return;
    try {
      table.removed.notify(entity);
    } finally {
      removeComponent(this.#membership, entity, table.token);
      table.reset(entity);
      table.version++;
    }
  }

  #destroy(entity: Entity, tables: readonly Table[]): void {
    for (const table of tables) {
      table.reset(entity);
      table.version++;
    }
    const handle = this.#handles.get(entity);
    if (handle) handle.alive = false;
    this.#handles.delete(entity);
    removeEntity(this.#membership, entity);
    this.#entityCount--;
  }
}

function checkStillness(components: readonly ComponentType[]): void {
  const mover = components.includes(Still) && components.find(({ moves }) => moves);
  if (mover) throw new ScarpError('bad-usage', `${mover.name} may move its entity, so that cannot be Still as well.`);
}

function checkPrerequisites(adding: readonly ComponentInit[], has: (component: ComponentType) => boolean): void {
  for (const { component } of adding) {
    const missing = component.requires.find((one) => !has(one) && !adding.some((init) => init.component === one));
    if (missing) {
      throw new ScarpError(
        'bad-usage',
        `${component.name} needs ${missing.name}: add ${missing.name}() to the entity.`,
      );
    }
  }
}
