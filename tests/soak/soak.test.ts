import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, run } from '../support/cli.js';

test('through deaths, failures and lost devices, memory stays flat, agents arrive and the process ends', async () => {
  const { status, stdout, stderr } = await run(process.execPath, [
    '--expose-gc',
    join(ROOT, 'tests/soak/run.mjs'),
    600,
  ]);
  expect(status, stdout + stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ ticks: 600, devicesLost: 2, problems: [] });
  for (const count of ['workersKilled', 'downloads', 'chunksFailed', 'arrivals'])
    expect(report[count]).toBeGreaterThan(3);
});
