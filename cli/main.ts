#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { ScarpError, type ScarpErrorCode } from 'scarp';
import { COMMANDS } from './commands.js';
import { warn } from './output.js';

const EXIT_FAILED = 1;
const EXIT_BAD_INPUT = 2;
const INPUT_CODES: readonly ScarpErrorCode[] = ['bad-input', 'bad-usage', 'limit'];

const { version } = createRequire(import.meta.url)('scarp/package.json');
const program = new Command('scarp')
  .description('Open worlds on WebGPU')
  .version(version)
  .exitOverride()
  .showSuggestionAfterError();

// A command's module is loaded only when it is run, or when all are listed.
const named = process.argv[2];
for (const name of Object.hasOwn(COMMANDS, named) ? [named] : Object.keys(COMMANDS)) {
  const { define } = await COMMANDS[name]();
  define(program.command(name));
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
  else if (error instanceof ScarpError) {
    warn(error.message);
    process.exitCode = INPUT_CODES.includes(error.code) ? EXIT_BAD_INPUT : EXIT_FAILED;
  } else throw error;
}
