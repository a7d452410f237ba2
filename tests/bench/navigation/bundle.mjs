import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

/** A program that imports only the pathfinder, as a bundler leaves it. */
export async function bundlePathfinder() {
  const input = fileURLToPath(new URL('pathfinder-alone.mjs', import.meta.url));
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    build: { write: false, rollupOptions: { input } },
  });
  return { gzippedBytes: gzipSync(output[0].code).length, modules: output[0].modules, code: output[0].code };
}
