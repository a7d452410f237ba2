import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

/** The gzipped size of a program that imports only the pathfinder, as a bundler leaves it. */
export async function pathfinderBytes() {
  const input = fileURLToPath(new URL('pathfinder-alone.mjs', import.meta.url));
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    build: { write: false, rollupOptions: { input } },
  });
  return gzipSync(output[0].code).length;
}
