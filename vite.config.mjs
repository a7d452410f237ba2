// Builds the sandbox as a static site, in dist/site.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defaultClientConditions, defineConfig } from 'vite';

const fromRoot = (path) => fileURLToPath(new URL(path, import.meta.url));
const { exports } = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));

// The site also holds each entry that runs in a browser, so that a game's own module can import it by name.
const entries = Object.entries(exports)
  .map(([path, target]) => ({ name: `scarp${path.slice(1)}`, source: target['scarp-source'] }))
  .filter(({ source }) => source && !source.endsWith('.node.ts'));
const imports = Object.fromEntries(entries.map(({ name }) => [name, `./entries/${name}.js`]));
const importMap = {
  tag: 'script',
  attrs: { type: 'importmap' },
  children: JSON.stringify({ imports }),
  injectTo: 'head-prepend',
};

// The glTF reader names some of Node's modules, which it never loads in a page.
const quiet = { external: /^node:/, checks: { pluginTimings: false } };

export default defineConfig({
  root: fromRoot('sandbox'),
  base: './',
  logLevel: 'warn',
  resolve: { conditions: ['scarp-source', ...defaultClientConditions] },
  worker: { format: 'es', rolldownOptions: quiet },
  plugins: [{ name: 'import-map', apply: 'build', transformIndexHtml: () => [importMap] }],
  build: {
    outDir: fromRoot('dist/site'),
    emptyOutDir: true,
    target: 'es2023',
    // Preloading needs a document, and a game's chunk layer imports the entries in a worker.
    modulePreload: false,
    // Rapier holds its WebAssembly as text, and is fetched only by a scene that has physics.
    chunkSizeWarningLimit: 5000,
    rolldownOptions: {
      ...quiet,
      input: {
        page: fromRoot('sandbox/index.html'),
        examples: fromRoot('sandbox/examples.html'),
        paths: fromRoot('sandbox/paths.html'),
        ...Object.fromEntries(entries.map(({ name, source }) => [name, fromRoot(source)])),
      },
      preserveEntrySignatures: 'allow-extension',
      output: { entryFileNames: 'entries/[name].js' },
    },
  },
});
