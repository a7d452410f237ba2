// Sorting files by name needs none of the decoders, so this module imports nothing.

/** What Scarp takes a file for, by its extension. */
export type FileKind = 'heightmap' | 'model' | 'sky';

const FORMATS = {
  png: 'heightmap',
  webp: 'heightmap',
  exr: 'heightmap',
  r8: 'heightmap',
  r16: 'heightmap',
  raw: 'heightmap',
  r32: 'heightmap',
  tif: 'heightmap',
  tiff: 'heightmap',
  asc: 'heightmap',
  hgt: 'heightmap',
  glb: 'model',
  gltf: 'model',
  obj: 'model',
  hdr: 'sky',
} as const satisfies Record<string, FileKind>;

/** The last part of a path or URL, without a URL's query or fragment. */
export function fileName(location: string | URL): string {
  const text = String(location);
  const path = /^(https?|file):/i.test(text) ? text.replace(/[?#].*/s, '') : text.replace(/\?[^/\\.]*=.*/s, '');
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** In lower case, without the dot. */
export function fileExtension(location: string | URL): string {
  return /\.([^.]*)$/.exec(fileName(location))?.[1].toLowerCase() ?? '';
}

/** What a path or URL holds, going by its extension alone. An `.exr` counts as a heightmap, but may be a sky. */
export function fileKind(location: string | URL): FileKind | undefined {
  const extension = fileExtension(location);
  return Object.hasOwn(FORMATS, extension) ? FORMATS[extension as keyof typeof FORMATS] : undefined;
}

/** The extensions of a kind of file as a list for a message, such as ".glb, .gltf, .obj". */
export function extensionsOf(kind: FileKind): string {
  return Object.entries(FORMATS)
    .flatMap(([extension, itsKind]) => (itsKind === kind ? `.${extension}` : []))
    .join(', ');
}
