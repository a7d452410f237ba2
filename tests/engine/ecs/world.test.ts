import fc from 'fast-check';
import { defineComponent, defineEvent, defineResource, field, World, without } from 'scarp';
import { describe, expect, test } from 'vitest';

const Health = defineComponent('Health', { value: field.number(100, { min: 0 }), lives: field.integer(3) });
const Spot = defineComponent('Spot', { at: field.vec3([1, 2, 3]) });
const Hidden = defineComponent('Hidden', {});
const Armour = defineComponent('Armour', { kind: field.choice(['cloth', 'plate']) }, { requires: [Health] });
const Follows = defineComponent('Follows', { leader: field.entity(), component: field.boolean(true) });

describe('components', () => {
  test('fields left out keep their defaults', () => {
    const world = new World();
    const entity = world.spawn(Health({ value: 0.1, lives: undefined }), Spot(), Armour(), Follows());
    expect(world.get(entity, Health)).toEqual({ value: 0.1, lives: 3 });
    expect(world.get(entity, Spot)).toEqual({ at: [1, 2, 3] });
    expect(world.get(entity, Armour)).toEqual({ kind: 'cloth' });
    expect(world.get(entity, Follows)).toEqual({ leader: null, component: true });
  });

  test('two worlds keep separate values for the same index', () => {
    const [first, second] = [new World(), new World()];
    const entity = first.spawn(Health({ value: 1 }));
    expect(second.spawn(Health({ value: 2 }))).toBe(entity);
    expect(first.store(Health).value[entity]).toBe(1);
    expect(second.isAlive(first.handle(entity))).toBe(false);
  });

  test('storage grows without losing a value', () => {
    const world = new World();
    const entities = Array.from({ length: 5000 }, (_, i) => world.spawn(Spot({ at: [i, -i, 1e9 + 0.25] })));
    expect(entities.map((entity) => world.get(entity, Spot).at)).toEqual(entities.map((_, i) => [i, -i, 1e9 + 0.25]));
  });

  test('columns that a high id has made are not made again for the next', () => {
    const world = new World();
    for (let i = 0; i < 5000; i++) world.spawn();
    world.spawn(Spot());
    const { at } = world.columns(Spot);
    world.spawn(Spot());
    expect(world.columns(Spot).at === at).toBe(true);
  });

  test('a reused index starts from the defaults', () => {
    const world = new World();
    const old = world.spawn(Health({ value: 5 }), Hidden());
    world.despawn(old);
    expect(world.spawn(Health())).toBe(old);
    expect(world.get(old, Health).value).toBe(100);
    expect(world.has(old, Hidden)).toBe(false);
  });

  test.each([
    [Health({ valeu: 1 }), 'Health has no field "valeu". Did you mean "value"?'],
    [Health({ value: Number.NaN }), 'Health.value must be a number of at least 0, not NaN.'],
    [Health({ lives: 1.5 }), 'Health.lives must be a 32-bit whole number, not 1.5.'],
    [Spot({ at: [1, 2] }), 'Spot.at must be 3 finite numbers, not [1, 2].'],
    [Armour({ kind: 'tin' }), 'Armour.kind must be one of cloth, plate, not "tin".'],
    [Armour(), 'Armour needs Health: add Health() to the entity.'],
    [Health, 'Call a component to add it'],
  ])('a bad spawn names the cause and leaves no entity (%#)', (init, message) => {
    const world = new World();
    expect(() => world.spawn(init)).toThrow(message);
    expect(world.entityCount).toBe(0);
  });

  test('a prerequisite can only be removed with what needs it', () => {
    const world = new World();
    const entity = world.spawn(Armour(), Health());
    expect(() => world.remove(entity, Health)).toThrow('Armour needs Health');
    world.remove(entity, Health, Armour);
    expect(world.componentsOf(entity)).toEqual([]);
  });
});

describe('handles', () => {
  test('the first of no matches, and the null entity of a picked ground, are refused by name', () => {
    const world = new World();
    expect(() => world.get(world.query(Health)[0], Health)).toThrow('Expected an entity or a handle, not undefined.');
    expect(() => world.set(world.spawn(Health()), Health({ value: 1 }))).toThrow('Give the values apart');
    expect(() => world.has(null, Health)).toThrow('Expected an entity or a handle, not null.');
  });

  test('a handle stays stale after its index is reused', () => {
    const world = new World();
    const handle = world.handle(world.spawn(Health()));
    const follower = world.spawn(Follows({ leader: handle.entity }));
    world.despawn(handle);
    const successor = world.spawn(Health());
    expect(successor).toBe(handle.entity);
    expect(world.get(follower, Follows).leader.alive).toBe(false);
    expect(world.has(handle, Health)).toBe(false);
    expect(() => world.set(handle, Health, { value: 1 })).toThrow('has been despawned');
    world.despawn(handle);
    expect(world.isAlive(successor)).toBe(true);
  });
});

describe('structural changes', () => {
  test('a loop visits every match once while it despawns and runs inner queries', () => {
    const world = new World();
    const entities = Array.from({ length: 10 }, () => world.spawn(Health()));
    const visited = [];
    for (const entity of world.query(Health)) {
      visited.push(entity);
      world.despawn(entity);
      world.query(Health);
    }
    expect(visited).toEqual(entities);
    expect(world.query(Health)).toHaveLength(0);
  });

  test('in a system, writes to a column survive spawns that make it grow', () => {
    const world = new World();
    const first = world.spawn(Health());
    world.defer(() => {
      const { value } = world.store(Health);
      for (let i = 0; i < 1000; i++) world.set(world.spawn(Health()), Health, { value: 7 });
      value[first] = 1;
      expect(world.query(Health)).toHaveLength(1);
    });
    expect([...world.query(Health)].map((entity) => world.get(entity, Health).value)).toEqual([
      1,
      ...Array(1000).fill(7),
    ]);
  });

  test('a waiting change never reaches the next holder of the index, and one failure spares the rest', () => {
    const world = new World();
    const [doomed, plain] = [world.spawn(), world.spawn()];
    const work = () => {
      world.despawn(doomed);
      world.despawn(doomed);
      world.add(doomed, Health());
      world.add(plain, Armour());
      world.add(plain, Spot());
    };
    expect(() => world.defer(work)).toThrow('Armour needs Health');
    expect(world.query(Health)).toHaveLength(0);
    expect(world.componentsOf(plain)).toEqual([Spot]);
    expect(world.entityCount).toBe(1);
  });

  test('observers see the values on add and on removal', () => {
    const world = new World();
    const seen = [];
    world.onAdd(Health, (entity) => seen.push(['add', world.get(entity, Spot).at[0]]));
    const stop = world.onRemove(Health, (entity) => seen.push(['remove', world.get(entity, Health).value]));
    const spawn = (value) => world.spawn(Health({ value }), Spot({ at: [value, 0, 0] }));
    world.remove(spawn(1), Health);
    world.despawn(spawn(2));
    stop();
    world.despawn(spawn(3));
    expect(seen.join(' ')).toBe('add,1 remove,1 add,2 remove,2 add,3');
  });

  test('queries agree with a plain model after any history', () => {
    const kinds = [Health, Spot, Hidden];
    const step = fc.tuple(
      fc.constantFrom('spawn', 'despawn', 'add', 'remove'),
      fc.nat(),
      fc.constantFrom(...kinds),
      fc.boolean(),
    );
    const property = fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
      const world = new World();
      const model = new Map();
      for (const [action, pick, kind, look] of steps) {
        const entity = [...model.keys()][pick % model.size];
        if (action === 'spawn' || entity === undefined) model.set(world.spawn(kind()), new Set([kind]));
        else if (action === 'despawn') model.delete(entity) && world.despawn(entity);
        else if (action === 'add') model.get(entity).add(kind) && world.add(entity, kind());
        else model.get(entity).delete(kind) && world.remove(entity, kind);
        if (!look) continue;
        const matching = (wanted) => [...model.keys()].filter((one) => wanted(model.get(one))).sort((a, b) => a - b);
        expect([...world.query(Health, Spot)]).toEqual(matching((has) => has.has(Health) && has.has(Spot)));
        expect([...world.query(without(Hidden), Spot)]).toEqual(matching((has) => has.has(Spot) && !has.has(Hidden)));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('resources and events', () => {
  test('each world makes its own resource, and a missing one says what to add', () => {
    const Score = defineResource('Score', { create: () => ({ points: 0 }) });
    const Radio = defineResource('Radio', { providedBy: 'the radio() plugin' });
    const world = new World();
    world.resource(Score).points++;
    expect([world.resource(Score).points, new World().resource(Score).points]).toEqual([1, 0]);
    expect(() => world.resource(Radio)).toThrow('Add the radio() plugin.');
  });

  test('every reader gets each event once', () => {
    const Hit = defineEvent('Hit');
    const world = new World();
    const [eager, lazy] = [world.reader(Hit), world.reader(Hit)];
    world.emit(Hit, 1);
    expect(eager.read()).toEqual([1]);
    eager.close();
    world.emit(Hit, 2);
    expect([eager.read(), lazy.read(), lazy.read()]).toEqual([[], [1, 2], []]);
  });
});

test.each([false, true])('in a system, a set wins over the add before it (removed first: %s)', (removed) => {
  const world = new World();
  const entity = world.spawn(Health());
  world.defer(() => {
    if (removed) world.remove(entity, Health);
    world.add(entity, Health({ value: 1, lives: 1 }));
    world.set(entity, Health, { value: 2 });
  });
  expect(world.get(entity, Health)).toEqual({ value: 2, lives: 1 });
});
