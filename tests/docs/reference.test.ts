import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

const REFERENCE = join(ROOT, 'dist/site/reference');
const textOf = (page) =>
  readFileSync(join(REFERENCE, `${page}.html`), 'utf8')
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ');

test('the reference has a page for each entry', () => {
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const names = Object.keys(exports).filter((path) => exports[path].default);
  const pages = names.map((path) => `scarp${path.slice(1).replaceAll('/', '_')}.html`);
  expect(readdirSync(join(REFERENCE, 'modules')).sort()).toEqual(pages.sort());
});

test.each([
  ['variables/scarp.CharacterController', /maxSlope angle \(°\) a number from 0 to 89 50 .*Steeper ground/],
  ['variables/scarp.Ground', /Resource &lt; GroundQueries &gt;/],
  ['variables/scarp.INSTANCE', /rotation.*A unit quaternion/],
  ['interfaces/scarp.Material', /alphaCutoff.*Default: 0\.5/],
  ['interfaces/scarp.HeightField', /heights.*Row by row/],
])('%s says what it holds', (page, expected) => {
  expect(textOf(page)).toMatch(expected);
});
