// Replaces the built gltf-transform.js with what it re-exports, which leaves out the library's imports of node:*.
import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from './programs.mjs';

const FOLDER = 'assets/formats/models';

await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    lib: { entry: join(ROOT, FOLDER, 'gltf-transform.ts'), formats: ['es'], fileName: 'gltf-transform' },
    outDir: join(ROOT, 'dist', FOLDER),
    emptyOutDir: false,
    minify: false,
    target: 'es2023',
    rolldownOptions: { external: /^node:/, output: { comments: { jsdoc: false } } },
  },
});
