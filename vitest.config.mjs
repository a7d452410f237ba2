import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const ROOT = fileURLToPath(new URL('.', import.meta.url));

/** Tests run the built modules, in Node's own loader. Through Vitest's, hot loops and workers take twice as long. */
const builtModules = {
  name: 'built-modules',
  enforce: 'pre',
  resolveId(source, importer) {
    if (!source.startsWith('../')) return;
    const path = relative(ROOT, join(dirname(importer), source));
    if (/^(assets|components|engine|sandbox|scenes|systems)\b/.test(path))
      return this.resolve(join(ROOT, 'dist', path));
  },
};

export default defineConfig({
  plugins: [builtModules],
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
