// GIS programs keep what a format has no room for in small files beside it, such as an .asc's .prj.
import { listBeside } from '#platform/assets/formats/heightmaps/peek';
import { readBytes } from '#platform/engine/io/read';
import { BaseUrls, resolveUrl } from '../../../engine/io/base-urls.js';
import type { LoadedFile } from '../../../engine/io/fetch-file.js';
import { ReadError } from '../../../engine/io/read-error.js';
import { fileExtension, fileName } from '../file-kind.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';

/** How the name of each kind of sidecar ends. */
const ENDINGS = {
  projection: ['.prj'],
  worldFile: ['.tfw', '.tifw', '.tiffw', '.pgw', '.pngw', '.wpw', '.webpw', '.wld'],
  metadata: ['.aux.xml'],
  mask: ['.msk'],
} as const;
type SidecarKind = keyof typeof ENDINGS;

/** These follow the heightmap's extension. The others take its place. */
const APPENDED: readonly SidecarKind[] = ['metadata', 'mask'];
const TIFF_KINDS = Object.keys(ENDINGS) as SidecarKind[];
const PICTURE_KINDS: readonly SidecarKind[] = ['worldFile', 'metadata', 'projection'];
const KINDS_OF_EXTENSION = new Map<string, readonly SidecarKind[]>([
  ['asc', ['projection', 'metadata']],
  ['tif', TIFF_KINDS],
  ['tiff', TIFF_KINDS],
  ['png', PICTURE_KINDS],
  ['webp', PICTURE_KINDS],
]);

export interface Sidecar {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Reads a heightmap's sidecar of one kind, if it has one. */
export type SidecarReader = (kind: SidecarKind) => Promise<Sidecar | undefined>;

/** The usual name is first. */
function namesOf(kind: SidecarKind, heightmap: string): string[] {
  const stem = APPENDED.includes(kind) ? heightmap : heightmap.replace(/\.[^.]*$/, '');
  const extension = fileExtension(heightmap);
  const worldFiles = [
    `.${extension[0]}${extension.at(-1)}w`,
    `.${extension}w`,
    ...(extension === 'tiff' ? ['.tifw'] : []),
    '.wld',
  ];
  return (kind === 'worldFile' ? worldFiles : ENDINGS[kind]).map((ending) => stem + ending);
}

/** Those of `candidates` whose names make them sidecars of a heightmap, such as `alps.prj` for `alps.asc`. */
export function heightmapSidecarsAmong(heightmap: string | URL, candidates: readonly string[]): string[] {
  const kinds = KINDS_OF_EXTENSION.get(fileExtension(heightmap)) ?? [];
  const names = kinds.flatMap((kind) => namesOf(kind, fileName(heightmap).toLowerCase()));
  return candidates.filter((candidate) => names.includes(fileName(candidate).toLowerCase()));
}

export function listedSidecars(locations: readonly (string | URL)[], signal?: AbortSignal): SidecarReader {
  return async (kind) => {
    const isOfKind = (location: string | URL): boolean =>
      ENDINGS[kind].some((ending) => fileName(location).toLowerCase().endsWith(ending));
    const location = locations.find(isOfKind);
    return location ? { name: String(location), bytes: await readBytes(location, signal) } : undefined;
  };
}

/** Asks a host for a sidecar's usual name, beside one of the URLs that a heightmap goes by. */
async function fetchBeside(
  base: URL,
  kind: SidecarKind,
  heightmap: Uint8Array,
  signal?: AbortSignal,
): Promise<Sidecar> {
  if (!KINDS_OF_EXTENSION.get(fileExtension(base))?.includes(kind))
    throw new ReadError(base, 'it has no such sidecar.');
  const url = resolveUrl(`./${namesOf(kind, fileName(base))[0]}`, base);
  const bytes = await readBytes(url, signal);
  // A sharing link finds its file by a token, whatever name follows that.
  const isHeightmap = bytes.length === heightmap.length && bytes.every((byte, at) => byte === heightmap[at]);
  if (isHeightmap) throw new ReadError(url, 'the server sent the heightmap instead.');
  return { name: url.href, bytes };
}

/** A folder is listed. A host cannot be, so it is asked for the usual names. */
export function sidecarsBeside(
  asked: URL,
  { url: found, bytes }: LoadedFile,
  options: ReadHeightmapOptions,
  signal?: AbortSignal,
): SidecarReader {
  if (!/^https?:$/.test(asked.protocol)) {
    return async (kind) => listedSidecars(heightmapSidecarsAmong(options.name, await listBeside(asked)), signal)(kind);
  }
  const bases = new BaseUrls(asked, found);
  return async (kind) => {
    try {
      return await bases.find((base) => fetchBeside(base, kind, bytes, signal));
    } catch (error) {
      if (!(error instanceof ReadError) || error.busy) throw error;
      // The host has answered that there is no such file.
      if (!error.retryable) return undefined;
      // A browser hides that answer if it comes from another origin, which seldom marks its errors as shared.
      if (!globalThis.location || globalThis.location.origin === found.origin) throw error;
      warnOf(
        options,
        `its ${kind === 'worldFile' ? 'world file' : ENDINGS[kind][0]} could not be fetched, and was taken not to exist.`,
      );
      return undefined;
    }
  };
}
