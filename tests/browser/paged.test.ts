import validator from 'gltf-validator';
import { bakeWorld } from 'scarp/bake';
import { expect, test } from 'vitest';
import { inPage, openWhenReady, startSandbox } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';
import { fieldOf, hills } from '../support/worlds.js';
import { download, press, settled, stroke } from './support.js';

test('the sandbox shows, sculpts and exports a paged world', { timeout: 900_000 }, async () => {
  const out = scratchFolder();
  await bakeWorld(fieldOf(1100, 130, 1, hills), { out, paged: true });
  const { page, problems } = await openWhenReady(await startSandbox(out, '--agents', 3), { width: 640, height: 400 });
  await inPage(page, `world.resource(RenderSettings).draw = 'none';`);
  await settled(page);
  const volume = () =>
    inPage(
      page,
      `const [x] = world.get(world.query(scarp.Camera)[0], scarp.Transform).position;
      const { heights } = world.resource(scarp.Ground).read({ minX: x - 200, minZ: 0, maxX: x + 200, maxZ: 130 });
      return heights.reduce((sum, height) => sum + height);`,
    );
  const before = await volume();
  await stroke(page, 'Raise', [300, 260], [340, 260]);
  expect(await volume()).toBeGreaterThan(before);
  await press(page, 'Undo');
  expect(await volume()).toBe(before);
  await press(page, 'Files');
  const { issues } = await validator.validateBytes(await download(page, 'Export the glb'));
  expect([issues.numErrors, problems]).toEqual([0, []]);
});
