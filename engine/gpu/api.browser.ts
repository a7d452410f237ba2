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
