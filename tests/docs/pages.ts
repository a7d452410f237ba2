import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/cli.js';

/** The README and every page of the manual. */
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map((path) => ({ path, text: readFileSync(join(ROOT, path), 'utf8') }));

const FENCE = /^```(\w*)\n([\s\S]*?)^```$/gm;

export const blocksOf = (text) => [...text.matchAll(FENCE)].map(([, language, code]) => ({ language, code }));
export const proseOf = (text) => text.replace(FENCE, '');
