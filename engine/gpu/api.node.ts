import { existsSync } from 'node:fs';
import { messageOf, ScarpError } from '../errors.js';

/** Where Chromium and Chrome keep SwiftShader, a software Vulkan driver. */
const SOFTWARE_DRIVERS = ['/usr/lib/chromium', '/usr/lib64/chromium-browser', '/opt/google/chrome'].map(
  (folder) => `${folder}/vk_swiftshader_icd.json`,
);

/** Dawn aborts the process if an instance is collected while its device lives, so each is kept for good. */
const instances = new Map<string, GPU>();

async function ask(flags: string[]): Promise<{ api: GPU; adapter: GPUAdapter } | undefined> {
  const { create } = await import('webgpu').catch((cause) => {
    throw new ScarpError('no-gpu', `The webgpu package could not be loaded: ${messageOf(cause)}`, { cause });
  });
  const key = `${flags} ${process.env.VK_ICD_FILENAMES}`;
  const api = instances.get(key) ?? create(flags);
  instances.set(key, api);
  const adapter = await api.requestAdapter({ powerPreference: 'high-performance' });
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
