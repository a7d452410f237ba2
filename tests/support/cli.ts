import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

/** Runs a program to its end, whatever its exit status. */
export function run(program, args, options = {}): Promise<{ status: number; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    execFile(program, args.map(String), { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) => {
      resolve({ status: error ? (error.code ?? -1) : 0, stdout, stderr });
    });
  });
}

/** Runs the built `scarp` command. */
export const scarp = (...args) => run(process.execPath, [CLI, ...args]);

/** Runs Node under the shell's `ulimit`, with each of its arguments. */
export function runUnder(limits, args, options = {}) {
  const script = [...limits.map((limit) => `ulimit ${limit}`), 'exec "$@"'].join(' && ');
  return run('sh', ['-c', script, 'sh', process.execPath, ...args], options);
}

/** A folder that is removed when the calling test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'scarp-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
