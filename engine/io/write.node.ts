import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf, ScarpError } from '../errors.js';

/** What Windows answers while another program, such as a virus scanner or a web server, has a file open. */
const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
/** They add up to ten seconds. */
const DELAYS_MS = [10, 20, 40, 80, 150, 300, 600, 1200, 2500, 5100];

/** Renames or deletes a file, and tries again for as long as it may only be in use. */
async function onceReleased(change: () => Promise<void>): Promise<void> {
  for (const delayMs of DELAYS_MS) {
    try {
      return await change();
    } catch (error) {
      if (!IN_USE.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
    await pause(delayMs);
  }
  return change();
}

async function replaceFile(path: string, content: Uint8Array | string): Promise<void> {
  const draft = join(dirname(path), `${randomUUID()}.partial`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, content);
    await onceReleased(() => rename(draft, path));
  } finally {
    await onceReleased(() => rm(draft, { force: true }));
  }
}

/**
 * Writes the whole file or none of it: a failure leaves whatever was there before. Missing folders are made. A link, a
 * pipe or a device such as /dev/null is written through, since a rename would destroy it.
 */
export async function writeWhole(path: string, content: Uint8Array | string): Promise<void> {
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) await writeFile(path, content);
    else await replaceFile(existing ? await realpath(path) : path, content);
  } catch (cause) {
    throw new ScarpError('io', `${path}: could not be written (${messageOf(cause).split(',')[0]}).`, { cause });
  }
}
