import { expect, test } from 'vitest';
import { ROOT, run } from '../../support/cli.js';

const runModule = (source) => run(process.execPath, ['--input-type=module', '-e', source], { cwd: ROOT });

test.each(['auto', 'none'])('opening the driver "%s" does not print Dawn’s notices', async (driver) => {
  const { status, stderr } = await runModule(`
    import { Gpu } from './dist/engine/gpu/gpu.js';
    console.error('before');
    (await Gpu.open({ driver: '${driver}' })).dispose();
    console.error('after');`);
  expect(status).toBe(0);
  expect(stderr).toMatch(/^before\n(.*\n)*after\n$/);
  expect(stderr).not.toContain('artificially reduced');
});

test.runIf(process.platform === 'linux')('other lines are passed on in order, even if the work throws', async () => {
  const { stderr } = await runModule(`
    import { writeSync } from 'node:fs';
    import { filterStderr } from './dist/engine/gpu/filter-stderr.node.js';
    try {
      filterStderr(/^noise\\n/gm, () => {
        writeSync(2, 'first\\nnoise\\nsecond\\n');
        throw new Error('third');
      });
    } catch (error) {
      console.error(error.message);
    }`);
  expect(stderr).toBe('first\nsecond\nthird\n');
});
