import { readdir, readFile } from 'node:fs/promises';
import { dirname, extname, resolve, win32 } from 'node:path';
import { fileKind, heightmapSidecarsAmong } from 'scarp/formats';

const GLB_JSON_LENGTH_AT = 12;
const GLB_JSON_START = 20;
const FILE_NAME = /\.(glb|gltf|obj|png|jpe?g|json)$/i;

function matches(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1].trim());
}

function gltfUris(text: string): string[] {
  const { buffers = [], images = [] } = JSON.parse(text);
  return [...buffers, ...images].flatMap(({ uri }) => (uri && !uri.startsWith('data:') ? decodeURIComponent(uri) : []));
}

function fileNamesIn(value: unknown): string[] {
  if (typeof value === 'string') return FILE_NAME.test(value) ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(fileNamesIn) : [];
}

/** A tileset's files are not companions: the server knows them by the form of their names. */
function styleReferences(json: object): string[] {
  return 'asset' in json ? [] : fileNamesIn(json);
}

const decode = (bytes: Buffer): string => new TextDecoder().decode(bytes);

/** Relative imports, and whatever a `new URL` finds from `import.meta.url`, which needs no leading dot. */
function moduleReferences(text: string): string[] {
  return [
    ...matches(text, /(?:from|import|URL)\s*\(?\s*['"`](\.\.?\/[^'"`]+)['"`]/g),
    ...matches(text, /URL\s*\(\s*['"`]([^'"`/][^'"`:]*)['"`]\s*,\s*import\.meta\.url/g),
  ];
}

/** As the OBJ loader reads a path: quotes are dropped, and an absolute one is looked for alongside. */
function objPath(text: string): string {
  const path = text.replace(/^"(.*)"$/, '$1');
  return win32.isAbsolute(path) ? win32.basename(path) : path;
}

function materialLibraries(text: string): string[] {
  return matches(text, /^\s*mtllib\s+(.+)$/gim)
    .flatMap((names) => names.split(/(?<=\.mtl)\s+/i))
    .map(objPath);
}

function colourMaps(text: string): string[] {
  const map = /^\s*map_Kd\s+(?:-(?:imfchan|type)\s+\S+\s+|-[a-z]+\s+(?:(?:[-+.\de]+|on|off)\s+)+)*(.+)$/gim;
  return matches(text, map).map(objPath);
}

/** For each kind of file that refers to others: the relative paths that it names. */
const REFERENCES: Readonly<Record<string, (bytes: Buffer) => string[]>> = {
  '.gltf': (bytes) => gltfUris(decode(bytes)),
  '.glb': (bytes) =>
    gltfUris(decode(bytes.subarray(GLB_JSON_START, GLB_JSON_START + bytes.readUInt32LE(GLB_JSON_LENGTH_AT)))),
  '.obj': (bytes) => materialLibraries(decode(bytes)),
  '.mtl': (bytes) => colourMaps(decode(bytes)),
  '.json': (bytes) => styleReferences(JSON.parse(decode(bytes))),
  '.js': (bytes) => moduleReferences(decode(bytes)),
  '.mjs': (bytes) => moduleReferences(decode(bytes)),
};

/** The absolute paths of the files that go with a heightmap, such as its .prj. */
export async function sidecarsOf(path: string): Promise<string[]> {
  if (fileKind(path) !== 'heightmap') return [];
  const names = await readdir(dirname(path)).catch(() => []);
  return heightmapSidecarsAmong(path, names.sort()).map((name) => resolve(dirname(path), name));
}

/** A file together with all that it refers to, such as a model's textures or a module's imports, as absolute paths. */
export async function withCompanions(file: string): Promise<Set<string>> {
  const found = new Set([resolve(file)]);
  for (const path of found) {
    const referencesOf = REFERENCES[extname(path).toLowerCase()];
    // A file that cannot be read has no companions. Its loader, in the page, says what is wrong with it.
    const references = referencesOf
      ? await readFile(path)
          .then(referencesOf)
          .catch(() => [])
      : [];
    for (const reference of references) found.add(resolve(dirname(path), reference.replaceAll('\\', '/')));
    for (const sidecar of await sidecarsOf(path)) found.add(sidecar);
  }
  return found;
}
