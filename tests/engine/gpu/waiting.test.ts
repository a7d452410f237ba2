import { setImmediate, setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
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
