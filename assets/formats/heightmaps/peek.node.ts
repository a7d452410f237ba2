import { open, readdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { toUrl } from '#platform/engine/io/read';
import type { Peek } from './peek.js';

const START_BYTES = 4096;
/** Enough for `z/x/y` tiles in a folder of their own. */
const MOST_DEPTH = 3;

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

/** The files in a folder and in those within it, in order, but for hidden ones and baked worlds. Undefined if it is no folder. */
export async function filesUnder(location: string | URL, depth = 0): Promise<string[] | undefined> {
  const url = toUrl(location);
  const names = url.protocol === 'file:' ? await readdir(url).catch(() => undefined) : undefined;
  if (!names) return undefined;
  const files: string[] = [];
  for (const name of depth > MOST_DEPTH || names.includes('tileset.json') ? [] : names.sort()) {
    const path = resolve(fileURLToPath(url), name);
    if (name.startsWith('.') || name === 'node_modules') continue;
    for (const file of (await filesUnder(path, depth + 1)) ?? [path]) files.push(file);
  }
  return files;
}
