import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { scarp } from '../support/cli.js';

test("--version prints the package's version", async () => {
  expect((await scarp('--version')).stdout).toBe(`${manifest.version}\n`);
});
