import { open, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { toUrl } from '#platform/engine/io/read';
import type { Peek } from './peek.js';

const START_BYTES = 4096;

/** Undefined for a URL, and for a file that cannot be opened, which the read that follows will explain. */
export async function peek(location: string | URL): Promise<Peek | undefined> {
  try {
    const file = await open(toUrl(location));
    try {
      const { buffer, bytesRead } = await file.read(new Uint8Array(START_BYTES), 0, START_BYTES, 0);
      return { length: (await file.stat()).size, start: buffer.subarray(0, bytesRead) };
    } finally {
      await file.close();
    }
  } catch {
    return undefined;
  }
}

/** The paths of the files in the same folder. There are none for a URL, or in a folder that may not be listed. */
export async function listBeside(url: URL): Promise<string[]> {
  if (url.protocol !== 'file:') return [];
  const folder = dirname(fileURLToPath(url));
  return (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));
}
