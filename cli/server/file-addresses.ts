// A file's address on the server spells out its whole path, so that what it refers to resolves beside it.
// A file: URL will not do: its path leaves out the host of \\host\share, and its host loses case.
import nodePath, { type PlatformPath } from 'node:path';

const PREFIX = '/files';

/** A folder that ends in a slash keeps it. `paths` is the system's own, but for in tests. */
export function addressOf(file: string, paths: PlatformPath = nodePath): string {
  const parts = paths.resolve(file).split(paths.sep).map(encodeURIComponent);
  if (file.endsWith('/') && parts.at(-1) !== '') parts.push('');
  return `${PREFIX}${paths.sep === '/' ? '' : '/'}${parts.join('/')}`;
}

/** The absolute path that an address stands for. Undefined if it is not a file's. */
export function fileAt(address: string, paths: PlatformPath = nodePath): string | undefined {
  if (!address.startsWith(`${PREFIX}/`)) return undefined;
  return paths.resolve(decodeURIComponent(address.slice(PREFIX.length + (paths.sep === '/' ? 0 : 1))));
}
