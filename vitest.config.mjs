import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const SOURCE_FOLDER = /^(?:\.\.\/)+(?=(?:assets|components|engine|sandbox|systems)\/)/;

// Tests run the built modules, in Node's own loader. Through Vitest's, hot loops and workers take twice as long.
export default defineConfig({
  resolve: { alias: [{ find: SOURCE_FOLDER, replacement: fileURLToPath(new URL('dist/', import.meta.url)) }] },
  test: {
    server: { deps: { external: [/\/dist\//] } },
    // Vitest would keep a core free, which on two cores leaves one.
    maxWorkers: '100%',
    include: ['tests/**/*.test.ts'],
    execArgv: ['--expose-gc'],
    // Software adapters compile shaders slowly. No test asserts on time.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
