import { ScarpError } from '../errors.js';

export async function findAdapter(_driver: 'auto' | 'none'): Promise<{ api: GPU; adapter: GPUAdapter }> {
  const api: GPU | undefined = navigator.gpu;
  const adapter = await api?.requestAdapter({ powerPreference: 'high-performance' });
  if (api && adapter) return { api, adapter };
  throw new ScarpError(
    'no-gpu',
    'This browser offers no WebGPU. Use a recent Chrome, Edge, Firefox or Safari with hardware acceleration on, and ' +
      'serve the page over HTTPS or from localhost.',
  );
}

/** A browser waits for the GPU at no cost. */
export function awaitGpu<Result>(work: Promise<Result>): Promise<Result> {
  return work;
}

const PROD_INTERVAL_MS = 4;

/**
 * Firefox looks for finished work only at a submission, or ten times a second. Whoever submits nothing until `work` is
 * done would stall for up to 100 ms, so empty submissions fill the wait.
 */
export function prodUntil(queue: GPUQueue, work: Promise<void>): Promise<void> {
  const timer = setInterval(() => queue.submit([]), PROD_INTERVAL_MS);
  return work.finally(() => clearInterval(timer));
}
