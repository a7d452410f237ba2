/**
 * Says where to read a file that another refers to, such as a model's texture. `path` is as the referring file has it,
 * with forward slashes and no escapes, and `from` is where that file was read. Undefined leaves it to be found beside that
 * file. Absolute URLs are not asked about.
 */
export type FileResolver = (path: string, from: URL) => string | URL | undefined | Promise<string | URL | undefined>;

/** Whether a reference starts with a scheme. One letter is a drive. */
export function isAbsoluteUrl(reference: string): boolean {
  return /^[a-z][\w+.-]+:/i.test(reference);
}

/** The path that a relative URL stands for. A `%` that escapes nothing stands for itself. */
export function pathOfReference(reference: string): string {
  const unescaped = (escapes: string): string => new URLSearchParams(`_=${escapes}`).get('_') as string;
  return reference
    .replace(/[?#].*/s, '')
    .replaceAll('\\', '/')
    .replace(/(%[\da-f]{2})+/gi, unescaped);
}
