import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { IdleTimeout } from '../../../engine/io/idle-timeout.js';
import { ReadError } from '../../../engine/io/read-error.js';
import { retryAfter } from '../../../engine/io/retry.js';
import { writeWhole } from '../../../engine/io/write.node.js';
import { scratchFolder } from '../../support/cli.js';

function lastRetry(failure) {
  let retry = null;
  do retry = retryAfter(new ReadError('file', 'no', failure), retry);
  while (!retry.exhausted);
  return retry;
}

test('by default a busy host is given two minutes, and a lost connection four tries', () => {
  for (const retryAfterMs of [0, 1000, 20_000]) {
    const { waitedMs } = lastRetry({ retryable: true, busy: true, retryAfterMs });
    expect(waitedMs).toBeGreaterThanOrEqual(120_000);
    expect(waitedMs).toBeLessThan(140_000);
  }
  expect(lastRetry({ retryable: true }).attempts).toBe(4);
  expect(lastRetry({}).attempts).toBe(1);
});

test('a request that is queued behind a slow download does not time out, and one that is ahead of it does', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const expired = [];
  const timeouts = ['ahead', 'slow', 'queued'].map((name) => new IdleTimeout(1, () => expired.push(name)));
  for (let part = 0; part < 5; part++) {
    vi.advanceTimersByTime(600);
    timeouts[1].received();
  }
  expect(expired).toEqual(['ahead']);
  timeouts[1].stop();
  vi.advanceTimersByTime(1000);
  expect(expired).toEqual(['ahead', 'queued']);
});

test('a file that another program holds open for a moment, as on Windows, is still replaced', async () => {
  const promises = createRequire(import.meta.url)('node:fs/promises');
  const rename = vi.spyOn(promises, 'rename');
  for (const code of ['EPERM', 'EBUSY', 'EACCES'])
    rename.mockRejectedValueOnce(Object.assign(new Error(code), { code }));
  syncBuiltinESMExports();
  onTestFinished(() => {
    rename.mockRestore();
    syncBuiltinESMExports();
  });
  const folder = scratchFolder();
  writeFileSync(join(folder, 'file'), 'old');
  await writeWhole(join(folder, 'file'), 'new');
  expect([rename.mock.calls.length, readdirSync(folder), readFileSync(join(folder, 'file'), 'utf8')]).toEqual([
    4,
    ['file'],
    'new',
  ]);
});
