import { Footprint, Ground, Road } from 'scarp';
import { expect, test } from 'vitest';
import { Project } from '../../sandbox/page/project.js';
import { GroundEdits } from '../../sandbox/page/tools/ground-edits.js';
import { Splines } from '../../sandbox/page/tools/splines.js';
import { fieldOf, streamedApp } from '../support/worlds.js';

test('clicks draw a road and a plot, move and remove their points, and are undone', async () => {
  const { app, world } = await streamedApp({ source: fieldOf(65, 65, 4, (_, z) => 0.3 * z) });
  await app.settle();
  const edits = new GroundEdits(world, new Project());
  const splines = new Splines(world, edits);
  const click = (kind, ...places) => {
    for (const [x, z] of places) splines.click([x, 0, z], 2, { kind, width: 7 });
  };
  const roads = () => Array.from(world.query(Road), (road) => world.get(road, Road).points.flat());
  click('road', [10, 50], [100, 50], [200, 60], [201, 60]);
  expect(roads()).toEqual([[10, 50, 100, 50, 200, 60]]);
  click('road', [100, 51], [100, 80]);
  expect(roads()).toEqual([[10, 50, 100, 80, 200, 60]]);
  click('road', [10, 50]);
  splines.removePicked();
  expect(roads()).toEqual([[100, 80, 200, 60]]);
  for (let step = 0; step < 4; step++) edits.undo();
  expect(roads()).toEqual([]);
  edits.redo();
  expect(roads()).toEqual([[10, 50, 100, 50]]);

  click('plot', [100, 150], [140, 150], [120, 180]);
  await app.settle();
  expect(world.query(Footprint)).toHaveLength(1);
  expect(world.resource(Ground).heightAt(120, 152)).toBeCloseTo(0.3 * 160, 2);
});
