// A game's own modules, which the sandbox serves with no bundler.
import { init, parse } from 'es-module-lexer';

/** What a `new URL` finds by a relative path, which from `import.meta.url` needs no leading dot. */
const URL_PATHS = [
  /URL\s*\(\s*['"`](\.\.?\/[^'"`]+)['"`]/g,
  /URL\s*\(\s*['"`]([^'"`/][^'"`:]*)['"`]\s*,\s*import\.meta\.url/g,
];

/** Text that does not parse has none. The browser says what is wrong with it. */
async function importsOf(text: string): Promise<ReturnType<typeof parse>[0]> {
  await init();
  try {
    return parse(text)[0];
  } catch {
    return [];
  }
}

/** The relative paths that a module imports, or makes URLs of. */
export async function moduleReferences(text: string): Promise<string[]> {
  const imported = (await importsOf(text)).flatMap(({ specifier }) => (specifier?.startsWith('.') ? specifier : []));
  return [...imported, ...URL_PATHS.flatMap((pattern) => [...text.matchAll(pattern)].map(([, path]) => path))];
}

/** Names Scarp's entries by their addresses on the site, since a worker does not get the page's import map. */
export async function withEntryAddresses(text: string): Promise<string> {
  return (await importsOf(text)).reduceRight((rest, { specifier, start, end }) => {
    if (!specifier || !/^scarp(\/[\w-]+)?$/.test(specifier)) return rest;
    return rest.slice(0, start) + rest.slice(start, end).replace(specifier, '/entries/$&.js') + rest.slice(end);
  }, text);
}
