import type { Command } from 'commander';

/** Each command is one module, which gives the command its arguments, flags and action. */
export const COMMANDS: Readonly<Record<string, () => Promise<{ define(command: Command): void }>>> = {
  bake: () => import('./commands/bake.js'),
  cliff: () => import('./commands/cliff.js'),
  create: () => import('./commands/create.js'),
  inspect: () => import('./commands/inspect.js'),
  pack: () => import('./commands/pack.js'),
  path: () => import('./commands/path.js'),
  render: () => import('./commands/render.js'),
  profile: () => import('./commands/profile.js'),
  sandbox: () => import('./commands/sandbox.js'),
};
