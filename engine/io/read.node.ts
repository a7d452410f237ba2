import { readFile } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf } from '../errors.js';
import { fetchFile, type LoadedFile, type ReadOptions } from './fetch-file.js';
import { ReadError, throwIfCancelled } from './read-error.js';

const LASTING_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file. Check the path.',
  ENOTDIR: 'there is no such file. Check the path.',
  ELOOP: 'its links lead round in a loop.',
  ENAMETOOLONG: 'the name is too long for a file.',
  EISDIR: 'this is a folder, not a file.',
  EACCES: 'there is no permission to read this file.',
  ERR_INVALID_ARG_VALUE: 'no file can have this name.',
  ERR_FS_FILE_TOO_LARGE: 'a file must be under 2 GiB.',
};

/** A path or URL as an absolute URL, which means the same in a worker, and which relative references resolve against. */
export function toUrl(location: string | URL): URL {
  if (!/^(https?|file|data):/i.test(String(location))) return pathToFileURL(String(location));
  if (!URL.canParse(String(location))) throw new ReadError(location, 'this is not a valid URL.');
  return new URL(location);
}

function pathOf(url: URL): string {
  try {
    return fileURLToPath(url);
  } catch (error) {
    throw new ReadError(url, `this is no path on this machine (${messageOf(error)}).`);
  }
}

export async function readLocation(location: string | URL, options: ReadOptions = {}): Promise<LoadedFile> {
  const url = toUrl(location);
  if (url.protocol !== 'file:') return fetchFile(url, options);
  const path = pathOf(url);
  try {
    const bytes = await readFile(path, { signal: options.signal });
    // A small file may lie in Node's shared pool, and callers view and transfer the whole buffer.
    return {
      url,
      bytes: bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes),
    };
  } catch (error) {
    throwIfCancelled(location, options.signal);
    const lasting = LASTING_FAILURES[(error as NodeJS.ErrnoException).code ?? ''];
    throw new ReadError(path, lasting ?? messageOf(error), { retryable: lasting === undefined });
  }
}

/** The whole of a file, by its path or URL. A failure is a `ScarpError` that names it. */
export async function readBytes(location: string | URL, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  return (await readLocation(location, { signal })).bytes;
}
