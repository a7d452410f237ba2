import fc from 'fast-check';
import { createApp, defineComponent, field, trackChanges, World } from 'scarp';
import { expect, test } from 'vitest';

const Crate = defineComponent('Crate', { at: field.vec3(), open: field.boolean(), loot: field.object(null) });
const NOTHING = { added: [], changed: [], removed: [] };

test('writes by `set` and through the store are both changes, and writing the same value is none', () => {
  const world = new World();
  const [a, b, c] = [0, 1, 2].map(() => world.spawn(Crate()));
  const [all, lids] = [trackChanges(world, Crate), trackChanges(world, Crate, { fields: ['open'] })];
  expect(all.read()).toEqual({ ...NOTHING, added: [a, b, c] });
  lids.read();
  world.store(Crate).at[3 * a + 2] = Number.NaN;
  world.set(b, Crate, { at: [0, 0, 0] });
  world.set(c, Crate, { open: true });
  expect(all.read()).toEqual({ ...NOTHING, changed: [a, c] });
  expect(all.read()).toEqual(NOTHING);
  expect(lids.read()).toEqual({ ...NOTHING, changed: [c] });
  all.close();
  world.despawn(a);
  expect(all.read()).toEqual(NOTHING);
});

test('a system in `fixed` misses nothing of the frames in which it did not run', async () => {
  const app = await createApp();
  const tracker = trackChanges(app.world, Crate);
  const heard = [];
  app.addSystem('fixed', 'hear', () => heard.push(...tracker.read().added));
  const spawned = [];
  app.addSystem('update', 'spawn', ({ world }) => spawned.push(world.spawn(Crate())));
  for (const seconds of [0, 0, 0, 3 / 60]) app.step(seconds);
  expect(heard).toEqual(spawned.slice(0, 3));
});

test('a mirror that is kept from the changes alone equals the world, whatever happens and however ids are reused', () => {
  const STEPS = {
    spawn: (world, _, x) => world.spawn(Crate({ at: [x, 0, 0] })),
    spawnMany: (world) => Array.from({ length: 20 }, () => world.spawn(Crate())),
    despawn: (world, entity) => world.despawn(entity),
    add: (world, entity, x) => world.add(entity, Crate({ loot: x })),
    remove: (world, entity) => world.remove(entity, Crate),
    store: (world, entity, x) =>
      world.has(entity, Crate) && world.store(Crate).at.fill(x, 3 * entity + 1, 3 * entity + 2),
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(), fc.nat(2));
  const property = fc.property(fc.array(fc.array(step)), (frames) => {
    const world = new World();
    const tracker = trackChanges(world, Crate);
    const mirror = new Map();
    for (const steps of frames) {
      for (const [name, pick, x] of steps) {
        const entities = world.allEntities();
        STEPS[entities.length > 0 ? name : 'spawn'](world, entities[pick % entities.length], x);
      }
      const { added, changed, removed } = tracker.read();
      for (const entity of removed) expect(mirror.delete(entity)).toBe(true);
      for (const entity of added) expect(mirror.has(entity)).toBe(false);
      for (const entity of changed) expect(mirror.get(entity)).not.toEqual(world.get(entity, Crate));
      for (const entity of [...added, ...changed]) mirror.set(entity, world.get(entity, Crate));
      expect(mirror).toEqual(new Map(Array.from(world.query(Crate), (entity) => [entity, world.get(entity, Crate)])));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
