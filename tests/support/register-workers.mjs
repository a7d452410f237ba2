// Lets worker threads run TypeScript source. Vitest compiles only what the test's own thread imports.
import { isMainThread } from 'node:worker_threads';
import { register } from 'tsx/esm/api';

if (!isMainThread) register();
