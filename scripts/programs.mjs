import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the project's root, and ends this one if it fails. */
export function run(program, args, env = process.env) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, env, stdio: 'inherit' });
  if (error) stop(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs the npm that started this script. */
export function npm(...args) {
  run(process.execPath, [process.env.npm_execpath, ...args]);
}

/** Installs the packages if they are missing or older than the lockfile, and builds the library and the sandbox. */
export function installAndBuild() {
  const receipt = join(ROOT, 'node_modules/.package-lock.json');
  const current = existsSync(receipt) && statSync(receipt).mtimeMs >= statSync(join(ROOT, 'package-lock.json')).mtimeMs;
  // `npm ci` builds too, through the prepare script. TypeScript's and Vite's binaries are optional dependencies.
  if (current) npm('run', '--silent', 'build');
  else npm('ci', '--include=dev', '--include=optional');
}
