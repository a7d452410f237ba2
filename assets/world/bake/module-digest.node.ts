import { readFile } from 'node:fs/promises';
import { init, parse } from 'es-module-lexer';
import { messageOf, ScarpError } from '../../../engine/errors.js';
import { keyOf } from './folder.node.js';

/** A digest of a module's text, and of those that it imports by a relative path. */
export async function digestOfModule(module: string): Promise<string> {
  await init();
  const urls = new Set([module]);
  const texts: string[] = [];
  for (const url of urls) {
    const text = await readFile(new URL(url), 'utf8').catch((cause) => {
      throw new ScarpError('bad-input', `${url}: a chunk layer's module could not be read (${messageOf(cause)}).`);
    });
    texts.push(text);
    for (const { specifier } of parse(text)[0]) {
      if (specifier?.startsWith('.')) urls.add(new URL(specifier, url).href);
    }
  }
  return keyOf(JSON.stringify(texts));
}
