import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import * as scarp from 'scarp';
import { createClip } from 'scarp/animation';
import { createModel, spawnModel } from 'scarp/models';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';

const { boxMesh, defineComponent, defineResource, field, Mesh, Parent, Saved, Transform, World } = scarp;
const Hero = defineComponent('Hero', { health: field.number(100), rival: field.entity(), bag: field.object(null) });
const Score = defineResource('Score', { create: () => ({ points: 0 }) });
const makeAssets = () => ({ crate: { parts: [{ mesh: boxMesh() }] } });
const OPTIONS = { components: [Hero], resources: [Score], assets: makeAssets() };

function adventure() {
  const world = new World();
  const rival = world.spawn(Saved(), Hero({ health: 3 }));
  const hero = world.spawn(
    Saved(),
    Transform({ position: [1e7 + 0.1, 2, 3] }),
    Hero({ rival, bag: new Map([['rope', Infinity]]) }),
  );
  world.spawn(Transform(), Parent({ entity: hero }), Mesh({ geometry: OPTIONS.assets.crate.parts[0].mesh }));
  world.resource(Score).points = 7;
  return world;
}

function expectAdventure(world, assets) {
  const [hero] = world.query(Hero, Transform);
  const [crate] = world.query(Mesh);
  expect(world.get(hero, Transform).position).toEqual([1e7 + 0.1, 2, 3]);
  expect(world.get(hero, Hero).bag).toEqual(new Map([['rope', Infinity]]));
  expect(world.get(world.get(hero, Hero).rival, Hero).health).toBe(3);
  expect(world.get(crate, Parent).entity).toBe(world.handle(hero));
  expect(world.get(crate, Mesh).geometry).toBe(assets.crate.parts[0].mesh);
  expect(world.resource(Score).points).toBe(7);
}

test('a save restores values, references and assets, and replaces only what is marked', () => {
  const world = new World();
  const scenery = world.handle(world.spawn(Transform()));
  const old = world.handle(world.spawn(Saved(), Hero()));
  const assets = makeAssets();
  loadWorld(world, saveWorld(adventure(), OPTIONS), { ...OPTIONS, assets });
  expectAdventure(world, assets);
  expect([scenery.alive, old.alive, world.entityCount]).toEqual([true, false, 4]);
});

test.each([1, 2])(
  'a save of format version %i opens, even re-indented with a byte-order mark and CRLF, or reordered',
  (version) => {
    const text = readFileSync(new URL(`../../fixtures/saves/version-${version}.json`, import.meta.url), 'utf8');
    const reversed = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    for (const form of [
      text,
      JSON.stringify(JSON.parse(text), reversed),
      `\uFEFF${JSON.stringify(JSON.parse(text), null, '\t').replaceAll('\n', '\r\n')}`,
    ]) {
      const world = new World();
      loadWorld(world, form, OPTIONS);
      expectAdventure(world, OPTIONS.assets);
    }
  },
);

test('any plain data comes back equal, and what was shared is shared again', () => {
  const data = fc.anything({
    withMap: true,
    withSet: true,
    withTypedArray: true,
    key: fc.constantFrom('$', 'a', 'entity'),
    values: [fc.string(), fc.integer(), fc.constantFrom(Number.NaN, -Infinity, 0.1, null, undefined, true)],
  });
  const property = fc.property(data, (value) => {
    const world = new World();
    const bag = { value };
    for (let i = 0; i < 2; i++) world.spawn(Saved(), Hero({ bag }));
    loadWorld(world, saveWorld(world, OPTIONS), OPTIONS);
    const [first, second] = [...world.query(Hero)].map((hero) => world.get(hero, Hero).bag);
    expect(first).toEqual(bag);
    expect(second).toBe(first);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('any entities come back with the components and the values that each had', () => {
  const schema = {
    at: field.vec2(),
    kind: field.choice(['a', 'b']),
    aim: field.nullable(field.vec2()),
    friend: field.entity(),
  };
  const Mark = defineComponent('Mark', schema);
  const Id = defineComponent('Id', { id: field.integer() });
  const pair = fc.tuple(fc.integer(), fc.double({ min: 1e-9, max: 1e9, noNaN: true }));
  const mark = fc.record({ at: pair, kind: fc.constantFrom('a', 'b'), aim: fc.option(pair, { freq: 2 }) });
  const property = fc.property(fc.array(fc.option(mark), { maxLength: 60, size: 'max' }), fc.nat(1), (marks, newer) => {
    const [first, second] = [new World(), new World()];
    const entities = marks.map((_, id) => first.spawn(Saved(), Id({ id })));
    for (const [id, values] of marks.entries())
      if (values) first.add(entities[id], Mark({ ...values, friend: entities[id >> 1] }));
    const components = [Id, Mark];
    loadWorld(second, saveWorld(first, { components }), { components, version: 1 + newer, migrate() {} });
    const loaded = [];
    for (const entity of second.query(Id)) {
      const { id } = second.get(entity, Id);
      const { friend, ...values } = second.has(entity, Mark) ? second.get(entity, Mark) : {};
      loaded[id] = friend ? values : null;
      if (friend) expect(second.get(friend, Id).id).toBe(id >> 1);
    }
    expect(loaded).toEqual(marks);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

test('observers hear of each loaded entity once it, and all that it refers to, have their components', () => {
  const world = new World();
  const heard = [];
  world.onAdd(Parent, (child) => heard.push(world.get(world.get(child, Parent).entity, Hero).health));
  loadWorld(world, saveWorld(adventure(), OPTIONS), OPTIONS);
  expect(heard).toEqual([100]);
});

test('added and removed fields need nothing, and a renamed one is migrated', () => {
  const NewHero = defineComponent('Hero', { life: field.number(), mana: field.number(50) });
  const NewScore = defineResource('Score', { create: () => ({ points: 0, streak: 1 }) });
  function migrate({ entities }) {
    for (const { Hero: values } of entities) if (values) values.life = values.health;
  }
  const world = new World();
  loadWorld(world, saveWorld(adventure(), OPTIONS), {
    ...OPTIONS,
    components: [NewHero],
    resources: [NewScore],
    version: 2,
    migrate,
  });
  expect([...world.query(NewHero)].map((hero) => world.get(hero, NewHero))).toEqual([
    { life: 3, mana: 50 },
    { life: 100, mana: 50 },
  ]);
  expect(world.resource(NewScore)).toEqual({ points: 7, streak: 1 });
});

const good = saveWorld(adventure(), OPTIONS);

test.each([
  [good.slice(0, -20), {}, /cut off/],
  [null, {}, /empty/],
  ['[]', {}, /not a Scarp save/],
  [good.replace('[3,100]', '[8,100]'), {}, /damaged/],
  [good.replace('"version":2', '"version":3'), {}, /format version 3/],
  [saveWorld(adventure(), { ...OPTIONS, version: 5 }), {}, /version 5 of the game/],
  [good, { components: [] }, /the component Hero/],
  [good, { components: [defineComponent('Hero', {}, { requires: [Transform] })] }, /Hero needs Transform/],
  [good, { version: 2, migrate: ({ entities }) => Object.assign(entities[1], { Still: {}, RigidBody: {} }) }, /Still/],
  [good, { version: 2, migrate: ({ entities }) => Object.assign(entities[1].Hero, { rival: 9 }) }, /not in it/],
  [good, { assets: {} }, /crate\.parts\.0\.mesh/],
  [good, { components: [defineComponent('Hero', { health: field.number(1, { max: 10 }) })] }, /Hero\.health must be/],
])('a save that cannot be loaded says why, and leaves the world alone (%#)', (text, changes, message) => {
  const world = adventure();
  expect(() => loadWorld(world, text, { ...OPTIONS, ...changes })).toThrow(message);
  expect(saveWorld(world, OPTIONS)).toBe(good);
  expect(world.entityCount).toBe(3);
});

test('what cannot be saved is named instead of lost', () => {
  const saving =
    (values, options = OPTIONS) =>
    () => {
      const world = new World();
      world.spawn(Saved(), Hero(values(world)));
      return saveWorld(world, options);
    };
  expect(saving(() => ({}), {})).toThrow('Hero is on a saved entity');
  expect(saving(() => ({}), { skip: [Hero] })()).not.toContain('Hero');
  expect(saving(() => ({ bag: [() => 1] }))).toThrow('Hero.bag cannot be saved: it holds a Function');
  expect(saving((world) => ({ rival: world.spawn() }))).toThrow('needs Saved() too');
});

test("every one of Scarp's components is saved and loaded without being listed", () => {
  const modules = Object.values(import.meta.glob('../../../components/*.ts', { eager: true }));
  const names = new Set(modules.flatMap(Object.values).flatMap((value) => (value?.schema ? value.name : [])));
  const world = new World();
  world.spawn(...[...names].filter((name) => name !== 'Still').map((name) => Reflect.get(scarp, name)()));
  world.spawn(scarp.Still(), Saved());
  const loaded = new World();
  loadWorld(loaded, saveWorld(world));
  const held = [...loaded.allEntities()].flatMap((entity) => loaded.componentsOf(entity));
  expect(new Set(held.map(({ name }) => name))).toEqual(names);
});

test.each([
  ['emptied', (entities) => entities.splice(1, 1, {})],
  ['deleted', (entities) => delete entities[1]],
  ['cut off', (entities) => entities.pop()],
])('an entity that a migration has %s is gone, and handles to it are stale', (_, drop) => {
  const world = new World();
  const hero = world.spawn(Saved(), Hero());
  world.set(hero, Hero, { rival: world.spawn(Saved()) });
  loadWorld(world, saveWorld(world, OPTIONS), { ...OPTIONS, version: 2, migrate: ({ entities }) => drop(entities) });
  expect(world.entityCount).toBe(1);
  expect(world.get(world.query(Hero)[0], Hero).rival.alive).toBe(false);
});

test('a dictionary without a prototype is saved as data', () => {
  const world = new World();
  world.spawn(Saved(), Hero({ bag: Object.assign(Object.create(null), { rope: 2 }) }));
  loadWorld(world, saveWorld(world, OPTIONS), OPTIONS);
  expect(world.get(world.query(Hero)[0], Hero).bag).toEqual({ rope: 2 });
});

test.each([
  [['hinge', 'knob'], 'open', /a model of 1 nodes, which now has 2/],
  [['hinge'], 'swing', /plays the clip "open"/],
])('a save whose model has since been edited is refused (%#)', (names, clip, cause) => {
  const doorOf = (nodes, name) =>
    createModel(
      nodes.map((node) => ({ name: node })),
      [createClip(name, [])],
    );
  const door = doorOf(['hinge'], 'open');
  const world = new World();
  const root = world.handle(spawnModel(world, door));
  world.add(root, Saved(), scarp.Animator({ clip: 'open' }));
  const save = saveWorld(world, { assets: { door } });
  expect(() => loadWorld(world, save, { assets: { door: doorOf(names, clip) } })).toThrow(cause);
  expect(root.alive).toBe(true);
});

test('whatever was written through a store is loaded as it was', () => {
  const Stats = defineComponent('Stats', {
    health: field.number(100, { min: 0, max: 100 }),
    level: field.integer(1, { min: 1 }),
    aim: field.vec2(),
    mood: field.choice(['calm', 'angry']),
    pet: field.entity(),
    note: field.object('none'),
  });
  const world = new World();
  const [hero, pet] = [world.spawn(Saved(), Stats()), world.spawn(Saved(), Transform())];
  const written = { health: -1, level: 0, mood: 'sleepy', note: undefined };
  for (const [name, value] of Object.entries({ ...written, pet })) world.store(Stats)[name][hero] = value;
  world.store(Stats).aim.set([Number.NaN, Infinity], 2 * hero);
  loadWorld(world, saveWorld(world, { components: [Stats] }), { components: [Stats] });
  const loaded = { ...written, aim: [Number.NaN, Infinity], pet: world.handle(world.query(Transform)[0]) };
  expect(world.get(world.query(Stats)[0], Stats)).toEqual(loaded);
});

test('what a load would refuse is refused by the save', () => {
  const world = adventure();
  expect(() => saveWorld(world, { ...OPTIONS, skip: [Transform] })).toThrow('it needs Transform');
  expect(() => saveWorld(world, { ...OPTIONS, version: Number.NaN })).toThrow('version must be a number');
  expect(() => saveWorld(world, { ...OPTIONS, resources: [Score, defineResource('Score')] })).toThrow('Two resources');
  world.add(spawnModel(world, createModel([{ name: 'hinge' }])), Saved(), scarp.Animator({ clip: 'typo' }));
  expect(() => saveWorld(world, OPTIONS)).toThrow('plays the clip "typo"');
});

test.each([[[1, 2]], [[]], [{ points: 1 }], [Float64Array.from({ length: 99 }, (_, at) => Math.tan(at))]])(
  'a value that entities and a resource share is one value after a load (%#)',
  (bag) => {
    const world = new World();
    for (let i = 0; i < 2; i++) world.spawn(Saved(), Hero({ bag }));
    world.setResource(Score, bag);
    loadWorld(world, saveWorld(world, OPTIONS), OPTIONS);
    expect(world.resource(Score)).toEqual(bag);
    for (const hero of world.query(Hero)) expect(world.get(hero, Hero).bag).toBe(world.resource(Score));
  },
);

test('a field may be called prototype', () => {
  const Car = defineComponent('Car', { prototype: field.boolean() });
  const world = new World();
  world.spawn(Saved(), Car({ prototype: true }));
  loadWorld(world, saveWorld(world, { components: [Car] }), { components: [Car] });
  expect(Object.values(world.get(world.query(Car)[0], Car))).toEqual([true]);
});

test('a value that was written out of range still loads once `migrate` has moved it', () => {
  const [Old, New] = ['Old', 'New'].map((name) => defineComponent(name, { health: field.number(1, { min: 0 }) }));
  const world = new World();
  const hero = world.spawn(Saved(), Old());
  world.store(Old).health[hero] = -1;
  function migrate({ entities: [entity] }) {
    entity.New = entity.Old;
    delete entity.Old;
  }
  loadWorld(world, saveWorld(world, { components: [Old] }), { components: [New], version: 2, migrate });
  expect(world.get(world.query(New)[0], New).health).toBe(-1);
});

test("a game's record with the keys of a handle is saved as data", () => {
  const world = new World();
  const kills = [true, false].map((alive) => ({ entity: 'orc', alive }));
  world.setResource(Score, { points: 2, kills });
  loadWorld(world, saveWorld(world, OPTIONS), OPTIONS);
  expect(world.resource(Score).kills).toEqual(kills);
});

test("a plugin's components need no listing, and one that says so is left out", () => {
  const Cache = scarp.defineComponent('Cache', { run: scarp.field.object(() => {}) }, { saved: false });
  const Wind = scarp.defineComponent('Wind', { speed: scarp.field.number() });
  const [world, loaded] = [new World(), new World()];
  for (const one of [world, loaded]) one.resource(scarp.SavedStates).components.add(Wind);
  world.spawn(Saved(), Cache(), Wind({ speed: 4 }));
  loadWorld(loaded, saveWorld(world));
  expect(loaded.componentsOf(loaded.query(Wind)[0])).toEqual([Saved, Wind]);
});

test('a rotation that has drifted comes back exactly', () => {
  const world = new World();
  const entity = world.spawn(Saved(), scarp.Transform());
  world.store(scarp.Transform).rotation[4 * entity + 3] = 1.01;
  loadWorld(world, saveWorld(world));
  expect(world.get(world.query(Saved)[0], scarp.Transform).rotation).toEqual([0, 0, 0, 1.01]);
});

test('a save that holds what fields once took, and now refuse, still loads', () => {
  const world = new World();
  loadWorld(world, readFileSync(new URL('../../fixtures/saves/version-1-loose.json', import.meta.url), 'utf8'));
  const [entity] = world.query(Saved);
  expect(world.get(entity, scarp.Transform).rotation).toEqual([0, 1, 0, 1]);
  expect(world.get(entity, scarp.Mesh).material).toEqual({ transparent: true, roughness: 2 });
  expect(world.get(entity, scarp.PointLight).color).toEqual([-1, 0, 0]);
  expect(world.get(entity, scarp.CliffPatch).depth).toBe('3');
  expect(() => loadWorld(world, saveWorld(world))).not.toThrow();
});

test('a fog volume is saved without being named in the options', () => {
  const values = { shape: 'ellipsoid', size: [4, 2, 8], density: 0.3, color: [1, 0.5, 0], blend: 0.5, falloff: 2 };
  const [before, after] = [new World(), new World()];
  before.spawn(Saved(), Transform(), scarp.FogVolume(values));
  loadWorld(after, saveWorld(before));
  expect(after.get(after.query(scarp.FogVolume)[0], scarp.FogVolume)).toEqual(values);
});
