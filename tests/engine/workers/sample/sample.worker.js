import { ScarpError } from '../../../../dist/engine/errors.js';
import { serve } from '../../../../dist/engine/workers/serve.js';
import { transferred } from '../../../../dist/engine/workers/transfer.js';

const log = [];
let lastSent = new Float32Array(1);

serve({
  note: (text) => log.push(text),
  log: () => log,
  double(values) {
    lastSent = values.map((value) => 2 * value);
    return transferred({ nested: { values: lastSent } });
  },
  lastSentLength: () => lastSent.length,
  /** Says that it has started, and then blocks until the test lets it go. */
  hold(gate) {
    Atomics.store(gate, 0, 1);
    Atomics.wait(gate, 1, 0);
    const until = performance.now() + 10;
    while (performance.now() < until);
  },
  untilCancelled: (_, signal) =>
    new Promise((resolve) => signal.addEventListener('abort', () => resolve(log.push('aborted')))),
  refuse() {
    throw new ScarpError('bad-input', 'hill.asc: row 3 is short.');
  },
  uncloneable: () => () => {},
  exit: () => process.exit(3),
  crash: () => new Promise(() => setTimeout(() => JSON.parse('{'))),
});
