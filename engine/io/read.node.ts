import { open } from 'node:fs/promises';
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

/** A larger file is read in pieces, between which it can be cancelled. */
const ONE_READ_BYTES = 2 ** 26;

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

/** Node's `readFile` waits for the event loop twice a megabyte. The bytes fill their buffer, which callers may transfer. */
async function readWhole(path: string, signal: AbortSignal | undefined): Promise<Uint8Array<ArrayBuffer>> {
  signal?.throwIfAborted();
  const file = await open(path);
  try {
    const { size } = await file.stat();
    if (size > 0 && size <= ONE_READ_BYTES) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(size), 0, size, 0);
      signal?.throwIfAborted();
      if (bytesRead === size) return new Uint8Array(buffer.buffer);
    }
    const bytes = await file.readFile({ signal });
    return bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
  } finally {
    await file.close();
  }
}

export async function readLocation(location: string | URL, options: ReadOptions = {}): Promise<LoadedFile> {
  const url = toUrl(location);
  if (url.protocol !== 'file:') return fetchFile(url, options);
  const path = pathOf(url);
  try {
    return { url, bytes: await readWhole(path, options.signal) };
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
