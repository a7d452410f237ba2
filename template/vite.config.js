import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses let the build run from any folder of any static host.
  base: './',
  worker: { format: 'es' },
  build: {
    license: { fileName: 'licenses.txt' },
    // The physics engine is one script of over 4 MB.
    chunkSizeWarningLimit: 5000,
  },
});
