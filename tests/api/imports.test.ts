import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';

/** For each file: what it may import, and what it may not. */
const RULES = {
  'engine/ecs/a.ts': [
    ['../math/a.js', '#platform/engine/io/read', 'bitecs'],
    ['../../assets/a.js', '../../components/a.js', '../../systems/a.js', '../../cli/a.js', '../../sandbox/a.js'],
  ],
  'engine/io/a.ts': [[], ['node:fs', 'node:fs/promises', './b.node.js', 'scarp']],
  'engine/io/a.node.ts': [['node:fs', './b.node.js'], ['../../assets/a.js']],
  'assets/world/a.ts': [
    ['../../engine/math/a.js', '../cliffs/a.js'],
    ['../../engine/ecs/a.js', '../../engine/app/a.js', '../../engine/gpu/a.js', '#platform/engine/gpu/api'],
  ],
  'assets/a.ts': [[], ['../components/a.js', '../systems/a.js', '../cli/a.js', '../sandbox/a.js', 'node:fs']],
  'components/a.ts': [
    ['../engine/ecs/a.js', '../assets/a.js'],
    ['../systems/a.js', '../cli/a.js', '../sandbox/a.js', 'node:fs'],
  ],
  'systems/a.ts': [['./transform/a.js', '../engine/app/a.js'], ['node:fs']],
  'systems/weather/a.ts': [
    ['./rain/a.js', '../../components/a.js', '#platform/systems/weather/b'],
    ['../render/a.js', '../../systems/render/a.js', '#platform/systems/models/b', 'scarp/render', '../../cli/a.js'],
  ],
  'systems/weather/rain/a.ts': [['../input/a.js'], ['../../input/a.js', '../../../sandbox/a.js', 'node:fs']],
  'systems/weather/rain/drops/a.ts': [['../../input/a.js'], ['../../../input/a.js']],
  'systems/weather/rain/drops/small/a.node.ts': [['node:fs', '../../../input/a.js'], ['../../../../input/a.js']],
  'sandbox/a.ts': [
    ['scarp', 'scarp/scenes', './page/a.js'],
    ['../engine/a.js', '../assets/a.js', '../components/a.js', '../systems/a.js', '../cli/a.js', 'node:fs'],
  ],
  'sandbox/page/a.ts': [[], ['../../scenes/a.js', '../../template/src/a.js']],
  'scenes/a.ts': [
    ['scarp', 'scarp/render', './props/a.js'],
    ['../engine/a.js', '../systems/a.js', '../sandbox/a.js', '../cli/a.js', '../template/src/a.js', 'node:fs'],
  ],
  'cli/a.ts': [
    ['scarp', 'node:fs', '../engine/io/b.node.js'],
    [
      '../engine/ecs/a.js',
      '../assets/a.js',
      '../components/a.js',
      '../systems/a.js',
      '../sandbox/a.js',
      '../scenes/a.js',
    ],
  ],
};
const FORMS = ["import '%';", "export * from '%';", "await import('%');", "export type {} from '%';"];

test('the linter refuses exactly the imports that the architecture forbids, wherever the checkout lies', () => {
  const root = join(scratchFolder(), 'engine');
  for (const file of ['biome.json', 'scripts/import-rules.grit']) cpSync(file, join(root, file));
  const expected = [];
  for (const [file, [allowed, forbidden]] of Object.entries(RULES)) {
    const lines = [...forbidden, ...allowed].flatMap((source) => FORMS.map((form) => form.replace('%', source)));
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), lines.join('\n'));
    for (let line = 1; line <= FORMS.length * forbidden.length; line++) expected.push(`${file}:${line}`);
  }
  const flags = ['--vcs-enabled=false', '--reporter=github', '--max-diagnostics=none'];
  const { stdout } = spawnSync(resolve('node_modules/.bin/biome'), ['lint', ...flags], { cwd: root, encoding: 'utf8' });
  const refused = [...stdout.matchAll(/title=plugin,file=(.+?),line=(\d+)/g)].map(
    ([, file, line]) => `${file.replace(`${root}/`, '')}:${line}`,
  );
  expect(refused.sort()).toEqual(expected.sort());
});

test('the linter refuses what a system takes from the engine or the components, unless an entry exports it', () => {
  const root = scratchFolder();
  const files = {
    'package.json': '{ "type": "module", "exports": { ".": { "scarp-source": "./index.ts" } } }',
    'tsconfig.json': '{ "compilerOptions": { "module": "NodeNext" } }',
    'index.ts': "export { open as renamed } from './engine/a.js';",
    'engine/a.ts': 'export const open = 1; export const hidden = 2;',
    'components/b.ts': 'export interface Secret {}',
    'assets/c.ts': 'export const free = 3;',
    'systems/wind/a.ts':
      "import { open, hidden as h } from '../../engine/a.js'; import { free } from '../../assets/c.js';",
    'systems/wind/b.ts': "import type * as all from '../../components/b.js';",
  };
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  const { status, stderr } = spawnSync(process.execPath, ['scripts/check-public.mjs', root], { encoding: 'utf8' });
  expect([status, stderr.match(/(?<=no entry exports )\w+/g).sort()]).toEqual([1, ['Secret', 'hidden']]);
});
