import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

/** Builds the lit page. Returns the gzipped bytes of what it loads, leaving out what only a sky file would bring. */
export async function buildPage(outDir) {
  const root = fileURLToPath(new URL('page', import.meta.url));
  const options = { outDir, write: outDir !== undefined, emptyOutDir: true };
  const { output } = await build({ root, configFile: false, logLevel: 'error', build: options });
  const loaded = new Set(output.filter((file) => file.isEntry || file.fileName === 'index.html'));
  for (const { imports = [] } of loaded) {
    for (const file of output) if (imports.includes(file.fileName)) loaded.add(file);
  }
  return [...loaded].reduce((bytes, file) => bytes + gzipSync(file.code ?? file.source).length, 0);
}
