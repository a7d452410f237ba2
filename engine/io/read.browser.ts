import { fetchFile, type LoadedFile, type ReadOptions } from './fetch-file.js';
import { ReadError } from './read-error.js';

/** A location as an absolute URL, which means the same in a worker, and which relative references resolve against. */
export function toUrl(location: string | URL): URL {
  try {
    return new URL(location, globalThis.document?.baseURI ?? globalThis.location.href);
  } catch {
    throw new ReadError(location, 'this is not a valid URL.');
  }
}

export async function readLocation(location: string | URL, options?: ReadOptions): Promise<LoadedFile> {
  return fetchFile(toUrl(location), options);
}

/** The whole of a file, by its path or URL. A failure is a `ScarpError` that names it. */
export async function readBytes(location: string | URL, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  return (await readLocation(location, { signal })).bytes;
}
