import { stat } from 'node:fs/promises';
import { ScarpError } from 'scarp';
import { toUrl } from '../engine/io/read.node.js';

/** What tells a file from others, whatever link leads to it. A remote or missing file has none. */
async function identityOf(location: string): Promise<string | undefined> {
  const file = await stat(toUrl(location), { bigint: true }).catch(() => undefined);
  return file && `${file.dev} ${file.ino}`;
}

/** Refuses an output that is one of the command's own inputs. Flags that were not given may be among either. */
export async function refuseToReplace(out: string | undefined, inputs: readonly unknown[]): Promise<void> {
  if (out === undefined) return;
  const named = inputs.filter((input) => typeof input === 'string');
  const [target, ...sources] = await Promise.all([out, ...named].map(identityOf));
  if (target && sources.includes(target)) {
    throw new ScarpError('bad-usage', `${out}: this is also an input, and would be lost. Write to another file.`);
  }
}
