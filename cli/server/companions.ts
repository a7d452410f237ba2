import { readFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';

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

const decode = (bytes: Buffer): string => new TextDecoder().decode(bytes);
const relativeLiterals = (bytes: Buffer): string[] =>
  matches(decode(bytes), /(?:from|import|URL)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g);

/** For each kind of file that refers to others: the relative paths that it names. */
const REFERENCES: Readonly<Record<string, (bytes: Buffer) => string[]>> = {
  '.gltf': (bytes) => gltfUris(decode(bytes)),
  '.glb': (bytes) =>
    gltfUris(decode(bytes.subarray(GLB_JSON_START, GLB_JSON_START + bytes.readUInt32LE(GLB_JSON_LENGTH_AT)))),
  '.obj': (bytes) => matches(decode(bytes), /^\s*mtllib\s+(.+)$/gim),
  '.mtl': (bytes) => matches(decode(bytes), /^\s*map_Kd\s+(?:-\w+(?:\s+(?:[-\d.]+|on|off))+\s+)*(.+)$/gim),
  '.json': (bytes) => fileNamesIn(JSON.parse(decode(bytes))),
  '.js': relativeLiterals,
  '.mjs': relativeLiterals,
};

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
  }
  return found;
}
