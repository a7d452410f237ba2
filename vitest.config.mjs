import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const fromRoot = (path) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  ssr: { resolve: { conditions: ['scarp-source', 'node', 'import'] } },
  test: {
    // Vitest would keep a core free, which on two cores leaves one.
    maxWorkers: '100%',
    include: ['tests/**/*.test.ts'],
    execArgv: [
      '--conditions=scarp-source',
      '--expose-gc',
      '--import',
      fromRoot('./tests/support/register-workers.mjs'),
    ],
    // Software adapters compile shaders slowly. No test asserts on time.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
