import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, ScarpError } from '../errors.js';

/** Writes the whole file or none of it: a failure leaves whatever was there before. Missing folders are made. */
export async function writeWhole(path: string, content: Uint8Array | string): Promise<void> {
  const draft = `${path}.${randomUUID()}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(draft, content);
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  } catch (cause) {
    throw new ScarpError('io', `${path}: could not be written (${messageOf(cause).split(',')[0]}).`, { cause });
  }
}
