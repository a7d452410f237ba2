import fc from 'fast-check';
import { createApp, Interpolated, Transform, WorldMatrices } from 'scarp';
import { expect, test } from 'vitest';

test('interpolated entities are drawn the same whether or not anything has taken a store', async () => {
  const edits = [
    (world, entity, x) => world.set(entity, Transform, { position: [x, 0, 0] }),
    (world, entity, x) => world.add(entity, Interpolated({ position: [x, 0, 0] })),
    (world, entity) => world.remove(entity, Interpolated),
    () => {},
  ];
  const frame = fc.tuple(fc.constantFrom(...edits), fc.nat(9), fc.constantFrom(0.3, 1, 2.4));
  const property = fc.asyncProperty(fc.array(frame, { maxLength: 30, size: 'max' }), async (frames) => {
    const apps = [await createApp(), await createApp()];
    apps[0].world.store(Transform);
    const [scanned, followed] = apps.map((app) => {
      const entity = app.world.spawn(Transform(), Interpolated());
      return frames.map(([edit, x, steps]) => {
        edit(app.world, entity, x);
        app.step(steps / 60);
        return app.world.resource(WorldMatrices).matrices[16 * entity + 12];
      });
    });
    expect(followed).toEqual(scanned);
    await Promise.all(apps.map((app) => app.dispose()));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
