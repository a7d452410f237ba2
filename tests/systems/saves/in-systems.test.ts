// Saving and loading while a system's changes are waiting.
import fc from 'fast-check';
import { defineComponent, field, Parent, Saved, Transform, World } from 'scarp';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';

const Coin = defineComponent('Coin', { worth: field.number(1), owner: field.entity() });
const OPTIONS = { components: [Coin] };
const worths = (world) => [...world.query(Coin)].map((coin) => world.get(coin, Coin).worth).sort();

test('a save made in a system is the one that would be made just after it', () => {
  const CHANGES = [
    (world, _, __, worth) => world.spawn(Saved(), Transform(), Coin({ worth })),
    (world, one) => world.spawn(Transform(), Parent({ entity: one })),
    (world, one) => world.despawn(one),
    (world, one, other, worth) => world.add(one, Coin({ worth, owner: other })),
    (world, one) => world.remove(one, Coin),
    (world, one, _, worth) => world.set(one, Transform, { position: [worth, 0, 0] }),
  ];
  const change = fc.tuple(fc.constantFrom(...CHANGES), fc.nat(), fc.nat(), fc.nat(9));
  const property = fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
    const world = new World();
    for (let count = 0; count < 3; count++) world.spawn(Saved(), Transform(), Coin());
    let inside = '';
    world.defer(() => {
      for (const [apply, one, other, worth] of changes) {
        const all = world.allEntities();
        apply(world, all[one % all.length], all[other % all.length], worth);
      }
      inside = saveWorld(world, OPTIONS);
    });
    expect(JSON.parse(inside)).toEqual(JSON.parse(saveWorld(world, OPTIONS)));
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("saving does not bring a system's changes forward", () => {
  const world = new World();
  const coin = world.spawn(Saved(), Coin());
  world.defer(() => {
    world.despawn(coin);
    saveWorld(world, OPTIONS);
    expect(world.get(coin, Coin).worth).toBe(1);
  });
});

test('a save made by an observer of a despawn lacks that entity, and its children', () => {
  const [world, loaded] = [new World(), new World()];
  const purse = world.spawn(Saved(), Transform(), Coin());
  world.spawn(Saved(), Transform(), Parent({ entity: purse }), Coin({ worth: 2 }));
  world.spawn(Saved(), Coin({ worth: 3 }));
  world.onRemove(Coin, () => loadWorld(loaded, saveWorld(world, OPTIONS), OPTIONS));
  world.despawn(purse);
  expect(worths(loaded)).toEqual([3]);
});

test('of several loads in one system the last counts, and it replaces what the system had spawned', () => {
  const saveOf = (worth) => {
    const world = new World();
    world.spawn(Transform(), Parent({ entity: world.spawn(Saved(), Transform()) }), Coin({ worth }));
    return saveWorld(world, OPTIONS);
  };
  const world = new World();
  world.defer(() => {
    world.spawn(Saved(), Coin({ worth: 9 }));
    loadWorld(world, saveOf(1), OPTIONS);
    loadWorld(world, saveOf(2), OPTIONS);
    expect(saveWorld(world, OPTIONS)).toBe(saveOf(2));
  });
  expect([worths(world), world.entityCount]).toEqual([[2], 2]);
});
