import { Biome, Ground } from 'scarp';
import { Trees, vegetation } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { Project } from '../../sandbox/page/project.js';
import { BRUSHES } from '../../sandbox/page/tools/brushes.js';
import { GroundEdits } from '../../sandbox/page/tools/ground-edits.js';
import { fieldOf, square, streamedApp } from '../support/worlds.js';

test('one brush grows forest above the tree line, the other clears it, and each is undone', async () => {
  const { app, world } = await streamedApp({ source: fieldOf(65, 65, 4, () => 2600) });
  await app.use(vegetation());
  world.spawn(Biome({ source: 'alpine' }));
  await app.settle();
  const edits = new GroundEdits(world, new Project());
  async function treesAfter(act) {
    act();
    await app.settle();
    return world.resource(Trees).within(square(128, 128, 20)).length;
  }
  const stroke = (name) => () => {
    const dab = { ground: world.resource(Ground), center: [128, 2600, 128], radius: 60, amount: 1, level: 0 };
    edits.dab('plants', square(128, 128, 60), BRUSHES[name].changeFor(dab));
    edits.endStroke();
  };
  const planted = await treesAfter(stroke('Plant'));
  expect(planted).toBeGreaterThan(30);
  expect(await treesAfter(stroke('Clear'))).toBe(0);
  expect(await treesAfter(() => edits.undo())).toBe(planted);
  expect(await treesAfter(() => edits.undo())).toBe(0);
});
