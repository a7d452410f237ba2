import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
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
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  noEmit: true,
};

/**
 * A page's code as files. A block that starts with a comment such as `// src/hud.ts` has that name, and the blocks after it
 * can import it. Naming a file again starts the next step, which keeps the other files as they were.
 */
function stepsOf(text) {
  const steps = [{}];
  const written = new Set();
  for (const [index, { language, code }] of blocksOf(text).entries()) {
    if (language !== 'ts' && language !== 'js') continue;
    const name = /^\/\/ (\S+\.[tj]s)\n/.exec(code)?.[1] ?? `block-${index + 1}.${language}`;
    if (written.has(name)) {
      steps.push({ ...steps.at(-1) });
      written.clear();
    }
    written.add(name);
    steps.at(-1)[name] = code;
  }
  return steps;
}

test("the docs' TypeScript passes the strict type checker, and their JavaScript parses", () => {
  const folder = scratchFolder();
  const files = PAGES.flatMap(({ path, text }) =>
    stepsOf(text).flatMap((step, index) =>
      Object.entries(step).map(([name, code]) => [
        join(folder, 'docs', basename(path), `step-${index + 1}`, name),
        code,
      ]),
    ),
  );
  for (const [path, code] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
  }
  mkdirSync(join(folder, 'docs/node_modules'));
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  symlinkSync(ROOT, join(folder, 'docs/node_modules/scarp'), 'junction');
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: files.map(([path]) => path) }));

  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [compiler], { cwd: folder, encoding: 'utf8' });
  expect(files.length).toBeGreaterThan(PAGES.length);
  expect(stdout).toBe('');
  expect(status).toBe(0);
});
