// Runs each *.bench.mjs here in a process of its own, one at a time, against the built package.
// Usage: npm run bench [-- NAME [ARGUMENT...]]
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const SUFFIX = '.bench.mjs';
const [wanted, ...rest] = process.argv.slice(2);
const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

if (wanted && !names.includes(wanted)) {
  console.error(`There is no benchmark "${wanted}". Choose from: ${names.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const name of wanted ? [wanted] : names) {
  console.log(`\n== ${name}`);
  const file = fileURLToPath(new URL(name + SUFFIX, import.meta.url));
  const { status } = spawnSync(process.execPath, ['--expose-gc', file, ...rest], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
