import { Biome, Biomes, Ground } from 'scarp';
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

test('the layer brush lays one layer over another, gives the ground back to the rules, and is undone', async () => {
  const { app, world } = await streamedApp({ source: fieldOf(65, 65, 4, () => 0) });
  await app.use(vegetation());
  const ground = { grass: { pattern: 'grass' }, sand: { pattern: 'sand' }, snow: { pattern: 'snow' } };
  world.spawn(Biome({ source: { ground } }));
  await app.settle();
  const edits = new GroundEdits(world, new Project());
  async function layersAfter(act) {
    act();
    await app.settle();
    return [128, 150].map((x) => world.resource(Biomes).groundAt(x, 128));
  }
  const stroke = (groundLayer, radius) => () => {
    const dab = { ground: world.resource(Ground), center: [128, 0, 128], radius, amount: 1, level: 0, groundLayer };
    edits.dab('ground', square(128, 128, radius), BRUSHES.Layer.changeFor(dab));
    edits.endStroke();
  };
  expect(await layersAfter(stroke('snow', 40))).toEqual(['snow', 'snow']);
  expect(await layersAfter(stroke('sand', 10))).toEqual(['sand', 'snow']);
  expect(await layersAfter(stroke('', 40))).toEqual(['grass', 'grass']);
  expect(await layersAfter(() => edits.undo())).toEqual(['sand', 'snow']);
  expect(await layersAfter(() => edits.undo())).toEqual(['snow', 'snow']);
  expect(await layersAfter(() => edits.redo())).toEqual(['sand', 'snow']);
});
