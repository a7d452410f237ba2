// Standard output carries a command's result and nothing else. Everything else goes to standard error.

import { Console } from 'node:console';
import { heightmapAdviceIn } from 'scarp/formats';

const BAR_WIDTH = 30;

export function printJson(value: unknown): void {
  // JSON leaves the upper control characters as they are, and a terminal obeys some of them.
  console.log(JSON.stringify(value).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`));
}

/** The library names a setting in plain words. Here the way to set one is its flag. */
function withFlags(message: string): string {
  return heightmapAdviceIn(message).reduce((worded, { text, option, value, omit }) => {
    const flag = `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    if (value === 'false') return worded.replace(text, `give ${flag.replace('--', '--no-')}`);
    return worded.replace(text, `${omit ? 'leave out' : 'give'} ${flag}${value ? ` ${value}` : ''}`);
  }, message);
}

export function warn(message: string): void {
  console.error(`scarp: ${withFlags(message)}`);
}

/** Runs a game's code, whose `console.log` would otherwise spoil the result. */
export async function withConsoleOnStderr<Result>(work: () => Promise<Result>): Promise<Result> {
  const usual = console;
  globalThis.console = new Console(process.stderr);
  try {
    return await work();
  } finally {
    globalThis.console = usual;
  }
}

/** Draws a bar on a terminal, and clears it when `done` reaches `total`. */
export function showProgress(label: string, done: number, total: number): void {
  if (!process.stderr.isTTY) return;
  process.stderr.cursorTo(0);
  if (done < total) {
    const filled = Math.floor((BAR_WIDTH * done) / total);
    process.stderr.write(`${label} [${'#'.repeat(filled).padEnd(BAR_WIDTH, '-')}] ${done}/${total}`);
  }
  process.stderr.clearLine(1);
}
