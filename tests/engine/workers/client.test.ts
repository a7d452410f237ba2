import { MessagePort } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Profiler } from '../../../engine/profile/profiler.js';
import { WorkerClient } from '../../../engine/workers/client.js';
import { WorkerPool } from '../../../engine/workers/pool.js';

const source = { name: 'sample', beside: new URL('./sample/sample.worker.js', import.meta.url).href };

function start(options) {
  const worker = new WorkerClient(source, options);
  onTestFinished(() => worker.dispose());
  return worker;
}

test('a thousand calls in one turn travel as one message, and are answered in order', async () => {
  const worker = start();
  const posted = vi.spyOn(MessagePort.prototype, 'postMessage');
  const answers = await Promise.all(Array.from({ length: 1000 }, (_, i) => worker.call('note', i)));
  expect(posted.mock.calls.filter(([message]) => message?.type === 'APPLY')).toHaveLength(1);
  posted.mockRestore();
  expect(answers).toEqual(Array.from({ length: 1000 }, (_, i) => i + 1));
  expect(worker.pending).toBe(0);
});

test('buffers move both ways, even when nested', async () => {
  const worker = start();
  const values = new Float32Array([1, 2, 3]);
  const answer = await worker.call('double', values, { transfer: [values.buffer] });
  expect([...answer.nested.values]).toEqual([2, 4, 6]);
  expect(values.length).toBe(0);
  expect(await worker.call('lastSentLength')).toBe(0);
});

test('a cancelled call rejects at once and never runs, whether or not it was sent', async () => {
  const worker = start();
  const gate = new Int32Array(new SharedArrayBuffer(8));
  const [early, late] = [new AbortController(), new AbortController()];
  const held = worker.call('hold', gate);
  const unsent = worker.call('note', 'unsent', { signal: early.signal });
  const sent = worker.call('note', 'sent', { signal: late.signal });
  const kept = worker.call('note', 'kept');
  early.abort();
  await expect(unsent).rejects.toMatchObject({ code: 'cancelled' });
  await vi.waitUntil(() => Atomics.load(gate, 0) === 1, 60_000);
  late.abort();
  await expect(sent).rejects.toMatchObject({ code: 'cancelled' });
  Atomics.store(gate, 1, 1);
  Atomics.notify(gate, 1);
  await Promise.all([held, kept]);
  expect(await worker.call('log')).toEqual(['kept']);
});

test("a job's error keeps its class and code, and spares the rest of the batch", async () => {
  const worker = start();
  const [refused, noted] = await Promise.allSettled([worker.call('refuse'), worker.call('note', 'a')]);
  expect(refused.reason).toMatchObject({ name: 'ScarpError', code: 'bad-input', message: 'hill.asc: row 3 is short.' });
  expect(noted.value).toBe(1);
});

test('what cannot be cloned rejects instead of hanging', async () => {
  const worker = start();
  await expect(worker.call('note', () => {})).rejects.toThrow(/could not be sent/);
  await expect(worker.call('uncloneable')).rejects.toThrow(/could not be sent/);
  expect(await worker.call('note', 'a')).toBe(1);
});

test.each(['exit', 'crash'])('after a worker %s, its calls reject and a new one is restored first', async (death) => {
  const worker = start({ onStart: (fresh) => void fresh.call('note', 'restored') });
  await worker.call('note', 'lost');
  const outcomes = await Promise.allSettled([worker.call(death), worker.call('log')]);
  expect(outcomes.map(({ reason }) => reason.code)).toEqual(['worker-died', 'worker-died']);
  expect(await worker.call('log')).toEqual(['restored']);
});

test('disposal cancels waiting calls and refuses new ones', async () => {
  const worker = start();
  const waiting = expect(worker.call('note', 'a')).rejects.toMatchObject({ code: 'cancelled' });
  await worker.dispose();
  await waiting;
  await expect(worker.call('log')).rejects.toMatchObject({ code: 'cancelled' });
});

test('a pool spreads calls over its workers, and reports their time', async () => {
  const profiler = new Profiler();
  const spans = [];
  profiler.listen((span) => spans.push(`${span.kind} ${span.name}`));
  const pool = new WorkerPool(source, { size: 2, profiler });
  onTestFinished(() => pool.dispose());
  expect(await Promise.all([1, 2, 3, 4].map((i) => pool.idlest.call('note', i)))).toEqual([1, 1, 2, 2]);
  expect(spans.filter((span) => span === 'worker sample.note')).toHaveLength(4);
});

test('a concurrent call holds up no other, and its job hears when it is cancelled', async () => {
  const worker = start();
  const cancellation = new AbortController();
  const waiting = worker.call('untilCancelled', null, { concurrent: true, signal: cancellation.signal });
  await Promise.all([worker.call('note', 'beside', { concurrent: true }), worker.call('log')]);
  cancellation.abort();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled' });
  expect(await worker.call('log')).toEqual(['beside', 'aborted']);
});
