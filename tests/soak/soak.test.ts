import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, run } from '../support/cli.js';

test('through deaths, failures and lost devices, memory stays flat, agents arrive and the process ends', async () => {
  // Left to itself, glibc keeps large blocks once it has freed a few, and in so short a run that one step looks like a leak.
  const env = { ...process.env, MALLOC_MMAP_THRESHOLD_: '131072' };
  const args = ['--expose-gc', join(ROOT, 'tests/soak/run.mjs'), 600];
  const { status, stdout, stderr } = await run(process.execPath, args, { env });
  expect(status, stdout + stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ ticks: 600, devicesLost: 2, problems: [] });
  for (const count of ['workersKilled', 'downloads', 'chunksFailed', 'arrivals'])
    expect(report[count]).toBeGreaterThan(3);
});
