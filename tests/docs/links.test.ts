import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { PAGES, proseOf } from './pages.js';

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');
const anchorsOf = (text) => [...proseOf(text).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => anchorOf(heading));

const links = PAGES.flatMap(({ path, text }) =>
  [...proseOf(text).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
    from: path,
    to: file ? posix.join(posix.dirname(path), file) : path,
    anchor,
  })),
);

test('every link leads to a file, and to a heading in it', () => {
  const broken = links.filter(({ to, anchor }) => {
    const page = PAGES.find(({ path }) => path === to);
    return page && anchor ? !anchorsOf(page.text).includes(anchor) : !existsSync(join(ROOT, to));
  });
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(broken).toEqual([]);
});

test('the README lists every page', () => {
  const listed = links.filter(({ from }) => from === 'README.md').map(({ to }) => to);
  expect(PAGES.map(({ path }) => path).filter((path) => !listed.includes(path))).toEqual(['README.md']);
});

test('every picture is shown on some page', () => {
  const pictures = readdirSync(join(ROOT, 'docs/images')).map((name) => `docs/images/${name}`);
  expect(pictures.filter((picture) => !links.some(({ to }) => to === picture))).toEqual([]);
});
