// Files as users stored them, which every later version must open. Saves and baked worlds have theirs beside their tests.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveCliffSettings } from 'scarp/cliffs';
import { parseBaseline } from 'scarp/profile';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

const fixture = (kind) => join(ROOT, 'tests/fixtures', kind, 'version-1.json');

test('a style of version 1 keeps every setting', async () => {
  const { style: _, ...stored } = JSON.parse(readFileSync(fixture('styles'), 'utf8'));
  expect(await resolveCliffSettings(fixture('styles'))).toMatchObject(stored);
});

test("a baseline of version 1 keeps every system's times", () => {
  const text = readFileSync(fixture('baselines'), 'utf8');
  const timesIn = ({ systems }) => systems.map(({ name, meanMs, medianMs }) => [name, meanMs, medianMs]);
  const times = timesIn(parseBaseline(text, 'baseline'));
  expect(times.map(([name]) => name)).toContain('streaming');
  expect(times).toEqual(timesIn(JSON.parse(text)));
});
