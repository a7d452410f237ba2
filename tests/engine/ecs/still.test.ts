import fc from 'fast-check';
import {
  defineComponent,
  field,
  Interpolated,
  Still,
  seededRandom,
  Transform,
  trackChanges,
  World,
  without,
} from 'scarp';
import { expect, test } from 'vitest';

const Crate = defineComponent('Crate', { at: field.vec3(), open: field.boolean(), loot: field.object(null) });
const Lid = defineComponent('Lid', {});

test('a Still entity changes by `set`, and a write through the store is not looked for until it is Still no more', () => {
  const world = new World();
  const [still, loose] = [world.spawn(Crate(), Still()), world.spawn(Crate())];
  const tracker = trackChanges(world, Crate);
  tracker.read();
  world.store(Crate).open.fill(1);
  expect(tracker.read().changed).toEqual([loose]);
  world.remove(still, Still);
  expect(tracker.read().changed).toEqual([still]);
  world.store(Crate).open[still] = 0;
  world.add(still, Still());
  expect(tracker.read().changed).toEqual([still]);
  world.set(still, Crate, { loot: 'gold' });
  expect(tracker.read().changed).toEqual([still]);
});

test('a tracker compares nothing until the store is taken, and then notices writes to columns that were kept', () => {
  const world = new World();
  const crate = world.spawn(Crate());
  const tracker = trackChanges(world, Crate);
  tracker.read();
  world.columns(Crate).at[3 * crate] = 1;
  expect(tracker.read().changed).toEqual([]);
  const { at } = world.store(Crate);
  for (const x of [2, 3]) {
    at[3 * crate] = x;
    expect(tracker.read().changed).toEqual([crate]);
  }
});

test('what a system would move cannot be Still, in whichever order they are added', () => {
  const world = new World();
  const refusal = 'Interpolated may move its entity, so that cannot be Still as well.';
  expect(() => world.spawn(Transform(), Interpolated(), Still())).toThrow(refusal);
  expect(() => world.add(world.spawn(Transform(), Still()), Interpolated())).toThrow(refusal);
  expect(() => world.add(world.spawn(Transform(), Interpolated()), Still())).toThrow(refusal);
  expect(world.query(Interpolated, Still)).toHaveLength(0);
});

test('queries, runs and trackers agree with a plain model after bursts of any size', () => {
  const bursts = fc.array(fc.constantFrom(1, 3, 30, 1500), { minLength: 4, maxLength: 10 });
  const property = fc.property(fc.nat(), bursts, (seed, sizes) => {
    const random = seededRandom(seed);
    const below = (count) => Math.floor(random() * count);
    const world = new World();
    const tracker = trackChanges(world, Crate);
    /** Each crate is an object of its own, so one that was removed and added again is told from one that stayed. */
    const model = new Map();
    const alive = [];
    const spawn = () => model.set(alive[alive.push(world.spawn()) - 1], new Map());
    const toggle = (entity, held, component) => {
      if (held.delete(component)) return world.remove(entity, component);
      held.set(component, { x: 0, open: false, loot: null });
      world.add(entity, component());
    };
    const ACTS = [
      spawn,
      (entity) => model.delete(alive.splice(alive.indexOf(entity), 1)[0]) && world.despawn(entity),
      ...[Crate, Crate, Lid, Still].map((component) => (entity, held) => toggle(entity, held, component)),
      (entity, _, crate) => {
        if (!crate) return;
        Object.assign(crate, { x: below(2), open: random() < 0.5 });
        world.set(entity, Crate, { at: [0, 0, crate.x], open: crate.open });
      },
      (entity, held, crate) => {
        if (!crate || held.has(Still)) return;
        const { at, open, loot } = world.store(Crate);
        const name = ['x', 'open', 'loot'][below(3)];
        crate[name] = name === 'open' ? random() < 0.5 : below(2);
        [at[3 * entity + 2], open[entity], loot[entity]] = [crate.x, crate.open, crate.loot];
      },
    ];
    const matching = (wanted) => alive.filter((entity) => wanted(model.get(entity))).sort((a, b) => a - b);
    const crateOf = (entity) => model.get(entity)?.get(Crate);
    for (let i = 0; i < 2000; i++) spawn();
    let before = new Map();
    let last = { array: world.query(Crate, without(Lid)), entities: [] };
    for (const size of sizes) {
      for (let i = 0; i < size; i++) {
        const entity = alive[below(alive.length)];
        ACTS[below(ACTS.length)](entity, model.get(entity), crateOf(entity));
      }
      const entities = matching((held) => held.has(Crate) && !held.has(Lid));
      const array = world.query(Crate, without(Lid));
      expect([...array]).toEqual(entities);
      expect([...last.array]).toEqual(last.entities);
      expect(array === last.array).toBe(`${entities}` === `${last.entities}`);
      last = { array, entities };
      const edges = entities.flatMap((one, at) =>
        [entities[at - 1] === one - 1 ? [] : one, entities[at + 1] === one + 1 ? [] : one + 1].flat(),
      );
      expect([...world.runs(Crate, without(Lid))]).toEqual(edges);

      const crates = matching((held) => held.has(Crate));
      const stayed = (entity) => before.get(entity)?.crate === crateOf(entity);
      expect(tracker.read()).toEqual({
        added: crates.filter((entity) => !stayed(entity)),
        changed: crates.filter(
          (entity) => stayed(entity) && before.get(entity).text !== JSON.stringify(crateOf(entity)),
        ),
        removed: [...before.keys()].filter((entity) => !stayed(entity)),
      });
      before = new Map(
        crates.map((entity) => [entity, { crate: crateOf(entity), text: JSON.stringify(crateOf(entity)) }]),
      );
    }
  });
  fc.assert(property, { seed: 4, numRuns: 25 });
});
