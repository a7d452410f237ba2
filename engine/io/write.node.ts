import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, ScarpError } from '../errors.js';

async function replaceFile(path: string, content: Uint8Array | string): Promise<void> {
  const draft = join(dirname(path), `${randomUUID()}.partial`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, content);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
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
