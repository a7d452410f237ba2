import { setImmediate, setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { prodUntil } from '../../../engine/gpu/api.browser.js';
import { awaitGpu } from '../../../engine/gpu/api.node.js';

test('the event loop naps while the GPU is awaited, and not after, even if the work fails', async () => {
  const nap = vi.spyOn(Atomics, 'wait');
  const failing = setImmediate().then(() => Promise.reject(new Error('lost')));
  const waits = [awaitGpu(setTimeout(20, 'done')), awaitGpu(failing)];
  expect(await Promise.allSettled(waits)).toMatchObject([{ value: 'done' }, { reason: { message: 'lost' } }]);
  expect(nap).toHaveBeenCalled();
  nap.mockClear();
  await setTimeout(5);
  expect(nap).not.toHaveBeenCalled();
  nap.mockRestore();
});

test('a page hears of finished work from a queue that reports only at a submission, and then leaves it alone', async () => {
  const submit = vi.fn();
  const work = new Promise((resolve) => submit.mockImplementation(resolve));
  await prodUntil({ submit }, work);
  await setTimeout(20);
  expect(submit.mock.calls).toEqual([[[]]]);
});
