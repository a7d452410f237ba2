import { defineConfig } from 'vite';

// The glTF reader names some of Node's modules, which it never loads in a page.
const rolldownOptions = { external: /^node:/ };

export default defineConfig({
  // Relative addresses let the build run from any folder of any static host.
  base: './',
  worker: { format: 'es', rolldownOptions },
  build: {
    rolldownOptions,
    license: { fileName: 'licenses.txt' },
    // The physics engine is one script of over 4 MB.
    chunkSizeWarningLimit: 5000,
  },
});
