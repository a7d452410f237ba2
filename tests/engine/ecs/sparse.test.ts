import { defineComponent, field, trackChanges, World } from 'scarp';
import { expect, test } from 'vitest';

test('a list column that first gets a high entity holds nothing for the others, and keeps its values as it grows', () => {
  const Kind = defineComponent('Kind', { kind: field.choice(['oak', 'ash']) });
  const world = new World();
  const tracker = trackChanges(world, Kind);
  const spawnAfter = (count, ...components) => {
    for (let at = 0; at < count; at++) world.spawn();
    return world.spawn(...components);
  };
  const first = spawnAfter(140_000, Kind());
  expect(Object.keys(world.columns(Kind).kind).length).toBeLessThan(100);
  const second = spawnAfter(140_000, Kind({ kind: 'ash' }));
  world.add(5000, Kind());
  expect(tracker.read().added).toEqual([5000, first, second]);
  world.store(Kind).kind[first] = 'ash';
  expect(tracker.read().changed).toEqual([first]);
  expect([5000, first, second].map((entity) => world.get(entity, Kind).kind)).toEqual(['oak', 'ash', 'ash']);
});
