import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../support/cli.js';
import { blocksOf, PAGES } from './pages.js';

const compilerOptions = {
  target: 'ES2023',
  module: 'ESNext',
  moduleResolution: 'bundler',
  moduleDetection: 'force',
  customConditions: ['scarp-source'],
  types: ['node', '@webgpu/types'],
  strict: true,
  allowJs: true,
  skipLibCheck: true,
  noEmit: true,
};

/** The tutorial's files import each other, so tests/package checks them inside a project that `scarp create` made. */
const standsAlone = ({ language, code }) => ['ts', 'js'].includes(language) && !code.startsWith('// src/');

test("the docs' TypeScript passes the strict type checker, and their JavaScript parses", () => {
  const folder = scratchFolder();
  const files = PAGES.flatMap(({ path, text }) =>
    blocksOf(text)
      .filter(standsAlone)
      .map(({ language, code }, index) => [join(folder, 'docs', `${basename(path)}-${index + 1}.${language}`), code]),
  );
  mkdirSync(join(folder, 'docs/node_modules'), { recursive: true });
  for (const [path, code] of files) writeFileSync(path, code);
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  symlinkSync(ROOT, join(folder, 'docs/node_modules/scarp'), 'junction');
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: files.map(([path]) => path) }));

  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [compiler], { cwd: folder, encoding: 'utf8' });
  expect(files.length).toBeGreaterThan(PAGES.length);
  expect(stdout).toBe('');
  expect(status).toBe(0);
});
