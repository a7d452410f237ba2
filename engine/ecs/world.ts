import { ScarpError } from '../errors.js';
import { announceBatches, attachBatch, type BatchColumn, type ComponentBatch, readBatch } from './batch.js';
import type { Columns, ComponentInit, ComponentType, FieldInputs, Schema, Store, Values } from './component.js';
import { type Change, Deferral } from './deferral.js';
import type { Entity, EntityHandle, EntityRef } from './handle.js';
import { EntityIds } from './ids.js';
import { Queries, type QueryTerm } from './query.js';
import { SharedState } from './shared-state.js';
import { Still } from './still.js';
import { Captured, Storage } from './storage.js';
import { Watch } from './watch.js';

/** Stops a runaway spawner before the renderer's 64 bytes for each entity outgrow a WebGPU binding. */
export const MAX_ENTITIES = 2_000_000;
/** Ids start at 1. */
const NO_ENTITY = 0;

/**
 * Entities, their components, resources and events.
 *
 * Inside a system or an observer, `spawn`, `add`, `remove` and `despawn` take effect when it returns, so query results
 * and columns stay valid throughout. Anywhere else they take effect at once.
 */
export class World extends SharedState {
  /** @internal The components that name a plugin, among those that this world has met. */
  readonly pluginComponents: ComponentType[] = [];
  readonly #ids = new EntityIds();
  readonly #storages = new Map<ComponentType, Storage>();
  /** In the order that the components were defined, so that it is the same in every world. */
  readonly #ordered: Storage[] = [];
  readonly #watchesOfAll: Watch[] = [];
  readonly #still = this.#create(Still);
  /** Loops ask for one component over and over. */
  #latest = this.#still;
  readonly #handles: ({ entity: Entity; alive: boolean } | undefined)[] = [undefined];
  readonly #handleOf = (target: EntityRef): EntityHandle => this.handle(target);
  readonly #queries = new Queries((component) => this.#storage(component).members);
  readonly #runs = new Queries((component) => this.#storage(component).members);
  readonly #deferral = new Deferral<Captured>((change) => this.#apply(change));

  get entityCount(): number {
    return this.#ids.count;
  }

  /** The changes that will be made when the running system or observer returns, in order. @experimental */
  get waitingChanges(): readonly Change[] {
    return this.#deferral.waiting;
  }

  /** Every entity, in rising order, as for a tool that lists them. Each call makes a new array. */
  allEntities(): Uint32Array {
    return this.#ids.all();
  }

  spawn(...components: ComponentInit[]): Entity {
    if (this.#ids.count >= MAX_ENTITIES)
      throw new ScarpError('limit', `A world holds at most ${MAX_ENTITIES} entities.`);
    const inits = components.map((init) => this.#capture(init));
    this.#checkCompany(NO_ENTITY, inits);
    const entity = this.#ids.issue();
    this.#handles[entity] = undefined;
    this.#deferral.submit({ kind: 'spawn', entity, inits });
    return entity;
  }

  /**
   * Spawns an entity for each handle that is alive, and makes that its handle. They are made by the caller, so that the
   * values can refer to them. Nothing is checked. Observers are called once all have their components. @experimental
   */
  spawnBatch(handles: readonly { entity: Entity; alive: boolean }[], components: readonly ComponentBatch[]): void {
    for (const handle of handles) {
      if (!handle.alive) continue;
      handle.entity = this.#ids.issue();
      this.#handles[handle.entity] = handle;
    }
    this.#deferral.submit({ kind: 'batch', handles, components });
  }

  /** As `get`, for many entities. Those that lack the component give values of no meaning. @experimental */
  getBatch(entities: readonly Entity[], component: ComponentType): Map<string, BatchColumn> {
    return readBatch(this.#storage(component), entities);
  }

  /** Despawning an entity that is already gone does nothing. */
  despawn(target: EntityRef): void {
    if (this.isAlive(target)) this.#deferral.submit({ kind: 'despawn', handle: this.handle(target) });
  }

  /** Adds components. For one that the entity already has, it sets the values given. */
  add(target: EntityRef, ...components: ComponentInit[]): void {
    const inits = components.map((init) => this.#capture(init));
    this.#deferral.submit({ kind: 'add', handle: this.handle(target), inits });
  }

  remove(target: EntityRef, ...components: ComponentType[]): void {
    this.#deferral.submit({ kind: 'remove', handle: this.handle(target), components });
  }

  isAlive(target: EntityRef): boolean {
    if (typeof target === 'number') return this.#ids.has(target);
    if (!target) throw new ScarpError('bad-usage', `Expected an entity or a handle, not ${target}.`);
    return this.#handles[target.entity] === target;
  }

  has(target: EntityRef, component: ComponentType): boolean {
    const { members } = this.#storage(component);
    if (typeof target === 'number') return target === (target | 0) && members.has(target);
    return this.isAlive(target) && members.has(target.entity);
  }

  /** The same object each time, for as long as the entity lives. */
  handle(target: EntityRef): EntityHandle {
    const entity = this.#resolve(target);
    this.#handles[entity] ??= { entity, alive: true };
    return this.#handles[entity];
  }

  /** In the order that they were defined. */
  componentsOf(target: EntityRef): ComponentType[] {
    return this.#storagesOf(this.#resolve(target)).map((storage) => storage.component);
  }

  /** A copy of the entity's values. Loops over many entities use `columns` or `store`, which allocate nothing. */
  get<S extends Schema>(target: EntityRef, component: ComponentType<S>): Values<S> {
    const entity = this.#resolve(target);
    const storage = this.#storage(component);
    this.#checkHolds(storage, entity);
    storage.copied[entity] = 1;
    storage.reading.notify(entity);
    return storage.read(entity) as Values<S>;
  }

  /** Checks and writes the values given. If the component is still waiting to be added, they follow it. */
  set<S extends Schema>(target: EntityRef, component: ComponentType<S>, inputs: NoInfer<FieldInputs<S>>): void {
    if (!inputs)
      throw new ScarpError('bad-usage', 'Give the values apart, as in set(entity, Transform, { position }).');
    const captured = this.#capture({ component, values: inputs });
    const entity = this.#resolve(target);
    if (captured.storage.members.has(entity)) {
      captured.write(entity);
      if (this.#deferral.isEmpty) return;
      // Otherwise the older values of an `add` that waits would win.
      for (const init of this.#deferral.addsTo(entity) ?? []) if (init.component === component) init.amend(captured);
    } else this.#deferral.submit({ kind: 'set', handle: this.handle(entity), inits: [captured] });
  }

  /**
   * The component's columns, for writing. Growth replaces them, so take them from the store anew each time that a system
   * runs. From the first call on, the component's trackers compare every entity that is not `Still`.
   */
  store<S extends Schema>(component: ComponentType<S>): Store<S> {
    const storage = this.#storage(component);
    storage.handedOut = true;
    return storage.columns as Store<S>;
  }

  /** The same columns, for writing one entity's values now. Trackers then compare that one alone. @experimental */
  storeFor<S extends Schema>(entity: Entity, component: ComponentType<S>): Store<S> {
    const storage = this.#storage(component);
    storage.touch(entity);
    return storage.columns as Store<S>;
  }

  /** The same columns as `store` gives, for reading. Unlike `store`, it sets no tracker looking for writes. */
  columns<S extends Schema>(component: ComponentType<S>): Columns<S> {
    return this.#storage(component).columns as Columns<S>;
  }

  /** The matching entities in rising order. The array never changes; a new one is made when the matches do. */
  query(...terms: QueryTerm[]): Readonly<Uint32Array> {
    return this.#queries.find(terms).entities();
  }

  /** The same matches as runs of consecutive entities: the first of each run, and then one past its last. @experimental */
  runs(...terms: QueryTerm[]): Readonly<Uint32Array> {
    return this.#runs.find(terms).runs();
  }

  /**
   * Starts a list of the entities that the component is added to, removed from or set on, with all that have it now.
   * With no component, it starts empty and follows every one. @experimental
   */
  watch(component?: ComponentType): Watch {
    const lists = (): Watch[][] =>
      component ? [this.#storage(component).watches] : [this.#watchesOfAll, ...this.#ordered.map((one) => one.watches)];
    const watch: Watch = new Watch(() => {
      for (const list of lists()) if (list.includes(watch)) list.splice(list.indexOf(watch), 1);
    });
    for (const list of lists()) list.push(watch);
    for (const entity of component ? this.query(component) : []) watch.toggle(entity, true);
    return watch;
  }

  /**
   * Whether anything has taken the component's `store`, and so may write to it unannounced, or has called `get` for it on
   * the entity given. @experimental
   */
  isHandedOut(component: ComponentType, entity?: Entity): boolean {
    const { handedOut, copied } = this.#storage(component);
    return handedOut || (entity !== undefined && copied[entity] === 1);
  }

  /** Calls `observer` once all the components added with this one hold their values. Returns the unsubscriber. */
  onAdd(component: ComponentType, observer: (entity: Entity) => void): () => void {
    return this.#storage(component).added.add(observer);
  }

  /** Calls `observer` on removal or despawn, while the values can still be read. Returns the unsubscriber. */
  onRemove(component: ComponentType, observer: (entity: Entity) => void): () => void {
    return this.#storage(component).removed.add(observer);
  }

  /** Calls `observer` before `get` reads the values, for a system that puts off writing them. @experimental */
  onGet(component: ComponentType, observer: (entity: Entity) => void): () => void {
    return this.#storage(component).reading.add(observer);
  }

  /** Runs `work` as a system is run: its structural changes wait until it returns. */
  defer(work: () => void): void {
    this.#deferral.during(work);
  }

  #storage(component: ComponentType): Storage {
    if (this.#latest.component !== component) this.#latest = this.#storages.get(component) ?? this.#create(component);
    return this.#latest;
  }

  #create(component: ComponentType): Storage {
    if (!component?.schema) throw new ScarpError('bad-usage', 'Expected a component itself, such as Transform.');
    const storage = new Storage(component);
    storage.watches.push(...this.#watchesOfAll);
    this.#storages.set(component, storage);
    for (const needed of component.requires) this.#storage(needed).dependents.push(storage);
    this.#ordered.push(storage);
    this.#ordered.sort((a, b) => (a.component.order ?? 0) - (b.component.order ?? 0));
    if (component.plugin) this.pluginComponents.push(component);
    return storage;
  }

  #storagesOf(entity: Entity): Storage[] {
    const storages: Storage[] = [];
    for (const storage of this.#ordered) if (storage.members.has(entity)) storages.push(storage);
    return storages;
  }

  #checkHolds({ members, component }: Storage, entity: Entity): void {
    if (members.has(entity)) return;
    const hint = this.#deferral.isEmpty ? '' : ' Components that a system adds arrive when it returns.';
    throw new ScarpError('bad-usage', `Entity ${entity} has no ${component.name}.${hint}`);
  }

  #resolve(target: EntityRef): Entity {
    const alive = this.isAlive(target);
    const entity = typeof target === 'number' ? target : target.entity;
    if (alive) return entity;
    throw new ScarpError('bad-usage', `Entity ${entity} has been despawned, or belongs to another world.`);
  }

  #capture(init: ComponentInit): Captured {
    if (!init.component) throw new ScarpError('bad-usage', 'Call a component to add it, as in Transform().');
    return new Captured(this.#storage(init.component), init, this.#handleOf);
  }

  /** Throws if a component that is being added would lack one that it requires, or would move a `Still` entity. */
  #checkCompany(entity: Entity, adding: readonly Captured[]): void {
    for (const { component } of adding) {
      for (const needed of component.requires) {
        if (includes(adding, needed) || this.has(entity, needed)) continue;
        const fix = `add ${needed.name}() to the entity`;
        throw new ScarpError('bad-usage', `${component.name} needs ${needed.name}: ${fix}.`);
      }
      if (component.moves && (this.#still.members.has(entity) || includes(adding, Still))) refuseStill(component);
      if (component !== Still || entity === NO_ENTITY) continue;
      for (const held of this.#storagesOf(entity)) if (held.component.moves) refuseStill(held.component);
    }
  }

  /** A change that waits is dropped if its entity is despawned first. */
  #apply(change: Change<Captured>): void {
    if (change.kind === 'spawn') this.#attach(change.entity, change.inits);
    else if (change.kind === 'batch') this.#attachBatches(change.handles, change.components);
    else if (!change.handle.alive) return;
    else if (change.kind === 'despawn') this.#despawnNow(change.handle.entity);
    else if (change.kind === 'remove') this.#removeNow(change.handle.entity, change.components);
    else if (change.kind === 'add') this.#addNow(change.handle.entity, change.inits);
    else {
      this.#checkHolds(change.inits[0].storage, change.handle.entity);
      change.inits[0].write(change.handle.entity);
    }
  }

  #addNow(entity: Entity, inits: readonly Captured[]): void {
    this.#checkCompany(entity, inits);
    // What was written through a store until now must not be missed.
    if (includes(inits, Still)) for (const storage of this.#storagesOf(entity)) storage.touch(entity);
    this.#attach(entity, inits);
  }

  #attach(entity: Entity, inits: readonly Captured[]): void {
    for (const init of inits) {
      init.gained = !init.storage.members.has(entity);
      if (init.gained) init.storage.attach(entity);
      init.write(entity);
    }
    for (const { gained, storage } of inits) if (gained) storage.added.notify(entity);
  }

  #attachBatches(handles: readonly EntityHandle[], components: readonly ComponentBatch[]): void {
    const gains = components.map(({ component, places, values }) => {
      const gain = { storage: this.#storage(component), entities: Array.from(places, (at) => handles[at].entity) };
      attachBatch(gain.storage, gain.entities, values);
      return gain;
    });
    announceBatches(gains);
  }

  #removeNow(entity: Entity, components: readonly ComponentType[]): void {
    for (const component of components) {
      for (const { members, component: kept } of this.#storage(component).dependents) {
        if (!members.has(entity) || components.includes(kept)) continue;
        throw new ScarpError('bad-usage', `${kept.name} needs ${component.name}: remove both, or neither.`);
      }
    }
    for (const component of components) {
      const storage = this.#storage(component);
      if (!storage.members.has(entity)) continue;
      try {
        storage.removed.notify(entity);
      } finally {
        storage.detach(entity);
      }
    }
  }

  #despawnNow(entity: Entity): void {
    const storages = this.#storagesOf(entity);
    try {
      for (const storage of storages) storage.removed.notify(entity);
    } finally {
      for (const storage of storages) storage.detach(entity);
      const handle = this.#handles[entity];
      if (handle) handle.alive = false;
      this.#handles[entity] = undefined;
      this.#ids.recycle(entity);
    }
  }
}

function includes(inits: readonly Captured[], component: ComponentType): boolean {
  for (const init of inits) if (init.component === component) return true;
  return false;
}

function refuseStill({ name }: ComponentType): never {
  throw new ScarpError('bad-usage', `${name} may move its entity, so that cannot be Still as well.`);
}
