import { readFile } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf } from '../errors.js';
import { fetchBytes, ReadError, type ReadProgress } from './fetch-bytes.js';

const LASTING_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file. Check the path.',
  ENOTDIR: 'there is no such file. Check the path.',
  EISDIR: 'this is a folder, not a file.',
  EACCES: 'there is no permission to read this file.',
};

/** A path or URL as an absolute URL, which means the same in a worker, and which relative references resolve against. */
export function toUrl(location: string | URL): URL {
  return /^(https?|file|data):/i.test(String(location)) ? new URL(location) : pathToFileURL(String(location));
}

export async function readBytes(
  location: string | URL,
  signal?: AbortSignal,
  onProgress?: ReadProgress,
): Promise<Uint8Array<ArrayBuffer>> {
  const url = toUrl(location);
  if (url.protocol !== 'file:') return fetchBytes(url, signal, onProgress);
  try {
    return new Uint8Array(await readFile(url, { signal }));
  } catch (error) {
    const lasting = LASTING_FAILURES[(error as NodeJS.ErrnoException).code ?? ''];
    throw new ReadError(fileURLToPath(url), lasting ?? messageOf(error), lasting === undefined);
  }
}
