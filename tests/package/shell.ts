import { expect } from 'vitest';
import { run } from '../support/cli.js';

/** A user's shell has none of the variables that npm and Vitest set for this process. */
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_ENV$|NODE_PATH$)/.test(name)),
  ),
  NO_COLOR: '1',
  // These reach the install that npm runs inside a git dependency, too.
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

export async function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = await run(program, args, { cwd, env });
  expect(status, `${program} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

export const npm = (cwd, ...args) =>
  process.env.npm_execpath
    ? succeed(cwd, process.execPath, process.env.npm_execpath, ...args)
    : succeed(cwd, 'npm', ...args);
