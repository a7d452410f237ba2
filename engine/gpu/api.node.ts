import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers';
import { messageOf, ScarpError } from '../errors.js';
import { filterStderr } from './filter-stderr.node.js';

/** Where Chromium and Chrome keep SwiftShader, a software Vulkan driver. */
const SOFTWARE_DRIVERS = ['/usr/lib/chromium', '/usr/lib64/chromium-browser', '/opt/google/chrome'].map(
  (folder) => `${folder}/vk_swiftshader_icd.json`,
);

/**
 * Dawn prints this for each driver that offers more dynamic buffers than it can use, as it lists the adapters. No
 * toggle or callback governs it, and it says nothing that a user could act on.
 */
const CLAMPED_LIMIT_NOTICE = /^Warning: maxDynamic\w+ artificially reduced from .*\n/gm;

/** Dawn aborts the process if an instance is collected while its device lives, so each is kept for good. */
const instances = new Map<string, GPU>();

async function ask(flags: string[]): Promise<{ api: GPU; adapter: GPUAdapter } | undefined> {
  const { create } = await import('webgpu').catch((cause) => {
    const message =
      cause?.code === 'ERR_MODULE_NOT_FOUND'
        ? 'Drawing in Node needs the optional package webgpu, which is not installed. Run: npm install webgpu'
        : `The webgpu package could not be loaded: ${messageOf(cause)}`;
    throw new ScarpError('no-gpu', message, { cause });
  });
  const key = `${flags} ${process.env.VK_ICD_FILENAMES}`;
  const api = instances.get(key) ?? create(flags);
  instances.set(key, api);
  const adapter = await filterStderr(CLAMPED_LIMIT_NOTICE, () =>
    api.requestAdapter({ powerPreference: 'high-performance' }),
  );
  return adapter ? { api, adapter } : undefined;
}

export async function findAdapter(driver: 'auto' | 'none'): Promise<{ api: GPU; adapter: GPUAdapter }> {
  const named = process.env.VK_ICD_FILENAMES;
  let found = await ask(driver === 'none' ? ['backend=null'] : []);
  const software = found || named ? undefined : SOFTWARE_DRIVERS.find((path) => existsSync(path));
  if (software) {
    // The environment is the only way to name a driver to the Vulkan loader.
    process.env.VK_ICD_FILENAMES = software;
    found = await ask([]);
  }
  if (found) return found;
  throw new ScarpError(
    'no-gpu',
    named
      ? `No GPU was found with VK_ICD_FILENAMES=${named}. Check that the file exists, and that the Vulkan loader is ` +
          'installed (on Debian: apt-get install libvulkan1).'
      : 'No GPU was found. Install its driver, or to draw in software on Debian, run: apt-get install libvulkan1 chromium',
  );
}

const NAP_MS = 0.5;
const neverNotified = new Int32Array(new SharedArrayBuffer(4));
let waits = 0;
let napping = false;

function nap(): void {
  napping = waits > 0;
  if (!napping) return;
  Atomics.wait(neverNotified, 0, 0, NAP_MS);
  setImmediate(nap);
}

/**
 * While one of its promises is pending, Dawn polls in every turn of the event loop, which takes a whole core and makes
 * garbage all the while. A nap in each turn slows the polling down.
 */
export function awaitGpu<Result>(work: Promise<Result>): Promise<Result> {
  waits++;
  if (!napping) setImmediate(nap);
  napping = true;
  return work.finally(() => waits--);
}

/** Dawn notices finished work by itself. */
export function prodUntil(_queue: GPUQueue, work: Promise<void>): Promise<void> {
  return work;
}
