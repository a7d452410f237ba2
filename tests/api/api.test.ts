// What is pinned here is promised to users. After an addition, run `npm test -- tests/api --update` and read the diff.
import { expect, test } from 'vitest';
import { scarp } from '../support/cli.js';
import { readDeclarations } from './declarations.js';

const { entries, packages, reached } = readDeclarations();
const listing = (declarations) => `${declarations.map(({ text }) => text).join('\n')}\n`;

test('no export has gone or changed', async () => {
  const sections = Object.entries(entries);
  const text = sections.map(([name, declarations]) => `// ${name}\n${listing(declarations)}`).join('\n');
  await expect(text).toMatchFileSnapshot('exports.txt');
});

test('every type that an export mentions can be imported', () => {
  expect(reached.map(({ name }) => name)).toEqual([]);
});

test("no dependency's type is in a public signature, but WebGPU's", () => {
  expect(packages.filter((name) => name !== '@webgpu/types')).toEqual([]);
});

test('every export has a doc comment', () => {
  const bare = Object.entries(entries).flatMap(([entry, declarations]) =>
    declarations.filter(({ comment }) => !comment).map(({ name }) => `${entry}: ${name}`),
  );
  expect(bare).toEqual([]);
});

test('no command or flag has gone', async () => {
  const namesIn = ({ stdout }, pattern) => [...stdout.matchAll(pattern)].map(([, name]) => name);
  const commands = namesIn(await scarp('--help'), /^ {2}(?!help)([a-z]+) /gm);
  const lines = await Promise.all(
    commands.map(async (command) => {
      const flags = namesIn(await scarp(command, '--help'), /^ {2}(?:-\w, )?(--[\w-]+(?: [<[]\S+)?)/gm);
      return `${command}\n${flags.map((flag) => `  ${flag}\n`).join('')}`;
    }),
  );
  await expect(lines.join('')).toMatchFileSnapshot('flags.txt');
});
