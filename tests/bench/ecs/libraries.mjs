// The same few operations in each library, on components of one number, by its quickest documented way.
import * as bitecs from 'bitecs';
import * as koota from 'koota';
import { defineComponent, field, World } from 'scarp';

/** Structural changes are deferred, as they are in a system. */
export function inScarp() {
  const world = new World();
  return {
    component: (name) => defineComponent(name, { value: field.number() }),
    spawn: (components) => world.spawn(...components.map((component, i) => component({ value: i }))),
    count: (...components) => world.query(...components).length,
    sum: (A) => world.query(A).reduce((sum, entity) => sum + world.columns(A).value[entity], 0),
    increment(A) {
      const entities = world.query(A);
      const { value } = world.store(A);
      for (let i = 0; i < entities.length; i++) value[entities[i]] += 1;
    },
    swap(A, B) {
      const entities = world.query(A, B);
      const a = world.store(A).value;
      const b = world.store(B).value;
      for (let i = 0; i < entities.length; i++) {
        const entity = entities[i];
        const value = a[entity];
        a[entity] = b[entity];
        b[entity] = value;
      }
    },
    query: (A) => world.query(A),
    spawnMany: (count, A, B) =>
      world.defer(() => {
        if (B) for (let i = 0; i < count; i++) world.spawn(A({ value: i }), B({ value: i }));
        else for (let i = 0; i < count; i++) world.spawn(A({ value: i }));
      }),
    despawnAll: (A) =>
      world.defer(() => {
        const entities = world.query(A);
        for (let i = 0; i < entities.length; i++) world.despawn(entities[i]);
      }),
    add: (entities, A) =>
      world.defer(() => {
        for (let i = 0; i < entities.length; i++) world.add(entities[i], A({ value: i }));
      }),
    remove: (entities, A) =>
      world.defer(() => {
        for (let i = 0; i < entities.length; i++) world.remove(entities[i], A);
      }),
    dispose() {},
  };
}

/** Queries are made ahead, and loops go over the stores. */
export function inKoota() {
  const world = koota.createWorld();
  const queries = new Map();
  function query(A, B = A) {
    if (!queries.has(A)) queries.set(A, new Map());
    const ofA = queries.get(A);
    if (!ofA.has(B)) ofA.set(B, A === B ? koota.createQuery(A) : koota.createQuery(A, B));
    return world.query(ofA.get(B));
  }
  function increment([{ value }], entities) {
    for (let i = 0; i < entities.length; i++) value[entities[i].id()] += 1;
  }
  function swap([{ value: a }, { value: b }], entities) {
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i].id();
      const value = a[entity];
      a[entity] = b[entity];
      b[entity] = value;
    }
  }
  return {
    component: () => koota.trait({ value: 0 }),
    spawn: (components) => world.spawn(...components.map((component, i) => component({ value: i }))),
    count: (A, B) => query(A, B).length,
    sum: (A) => query(A).reduce((sum, entity) => sum + entity.get(A).value, 0),
    increment: (A) => query(A).useStores(increment),
    swap: (A, B) => query(A, B).useStores(swap),
    query,
    spawnMany(count, A, B) {
      if (B) for (let i = 0; i < count; i++) world.spawn(A({ value: i }), B({ value: i }));
      else for (let i = 0; i < count; i++) world.spawn(A({ value: i }));
    },
    despawnAll(A) {
      const entities = query(A);
      for (let i = 0; i < entities.length; i++) entities[i].destroy();
    },
    add(entities, A) {
      for (let i = 0; i < entities.length; i++) entities[i].add(A({ value: i }));
    },
    remove(entities, A) {
      for (let i = 0; i < entities.length; i++) entities[i].remove(A);
    },
    dispose: () => world.destroy(),
  };
}

/** Its columns are typed arrays of a fixed size, written unchecked, and its query results are live lists. */
export function inBitecs(capacity) {
  const world = bitecs.createWorld();
  function give(entity, A, value) {
    bitecs.addComponent(world, entity, A);
    A.value[entity] = value;
  }
  return {
    component: () => ({ value: new Float64Array(capacity) }),
    spawn(components) {
      const entity = bitecs.addEntity(world);
      for (const [i, component] of components.entries()) give(entity, component, i);
      return entity;
    },
    count: (...components) => bitecs.query(world, components).length,
    sum: (A) => bitecs.query(world, [A]).reduce((sum, entity) => sum + A.value[entity], 0),
    increment(A) {
      const entities = bitecs.query(world, [A]);
      const { value } = A;
      for (let i = 0; i < entities.length; i++) value[entities[i]] += 1;
    },
    swap(A, B) {
      const entities = bitecs.query(world, [A, B]);
      const a = A.value;
      const b = B.value;
      for (let i = 0; i < entities.length; i++) {
        const entity = entities[i];
        const value = a[entity];
        a[entity] = b[entity];
        b[entity] = value;
      }
    },
    query: (A) => bitecs.query(world, [A]),
    spawnMany(count, A, B) {
      for (let i = 0; i < count; i++) {
        const entity = bitecs.addEntity(world);
        give(entity, A, i);
        if (B) give(entity, B, i);
      }
    },
    despawnAll(A) {
      const entities = bitecs.query(world, [A]);
      for (let i = 0; i < entities.length; i++) bitecs.removeEntity(world, entities[i]);
    },
    add(entities, A) {
      for (let i = 0; i < entities.length; i++) give(entities[i], A, i);
    },
    remove(entities, A) {
      for (let i = 0; i < entities.length; i++) bitecs.removeComponent(world, entities[i], A);
    },
    dispose() {},
  };
}
