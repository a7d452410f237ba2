import { readdir, readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fileExtension, fileKind, heightmapSidecarsAmong, packModel } from 'scarp/formats';
import { isModule } from '../source.js';
import { moduleReferences } from './modules.js';

const FILE_NAME = /\.(glb|gltf|obj|png|jpe?g|json|zip)$/i;

function fileNamesIn(value: unknown): string[] {
  if (typeof value === 'string') return FILE_NAME.test(value) ? [value.replaceAll('\\', '/')] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(fileNamesIn) : [];
}

/** The files that the loader asks for. Those of a damaged model count too, so that the page reports its real fault. */
async function modelCompanions(model: string): Promise<string[]> {
  const asked: string[] = [];
  const note = (path: string, from: URL): undefined => void asked.push(resolve(dirname(fileURLToPath(from)), path));
  await packModel(model, { resolve: note }).catch(() => undefined);
  return asked;
}

/** Paths, which may be relative to the file. */
async function referencesOf(path: string): Promise<string[]> {
  if (fileKind(path) === 'model') return modelCompanions(path);
  if (isModule(path)) return moduleReferences(await readFile(path, 'utf8'));
  if (fileExtension(path) !== 'json') return sidecarsOf(path);
  const json = JSON.parse(new TextDecoder().decode(await readFile(path)));
  // A tileset's files are not companions: the server knows them by the form of their names.
  return 'asset' in json ? [] : fileNamesIn(json);
}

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
    // A file that cannot be read has no companions. Its loader, in the page, says what is wrong with it.
    for (const reference of await referencesOf(path).catch(() => [])) found.add(resolve(dirname(path), reference));
  }
  return found;
}
