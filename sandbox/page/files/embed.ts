// Puts the files that a model names inside it, as data URLs, so that it is whole wherever it goes.
import { strFromU8 } from 'fflate';
import { fileExtension } from 'scarp/formats';
import { nameOf } from './locations.js';

/** Gives the file at a relative URL, or rejects. */
export type FindFile = (reference: string) => Promise<Blob>;

export const HAS_SCHEME = /^(https?|data):/i;
const LIBRARIES = /^([ \t]*mtllib[ \t]+)(.*\S)/gim;
/** The only texture that is read. Its options, which come before its path, are kept. */
const COLOUR_MAP =
  /^([ \t]*map_Kd(?:[ \t]+-(?:imfchan|type) \S+|[ \t]+-[a-z]+(?: +(?:[-+.\de]+|on|off))+)*[ \t]+)(.*\S)/gim;

/** Undefined if the file is not a JSON object, which its reader will explain. */
export async function objectIn(file: Blob): Promise<Record<string, unknown> | undefined> {
  const content = await new Response(file).json().catch(() => undefined);
  return content?.constructor === Object ? content : undefined;
}

async function dataUrlOf(file: Blob): Promise<string> {
  const latin1 = strFromU8(new Uint8Array(await file.arrayBuffer()), true);
  return `data:application/octet-stream;base64,${btoa(latin1)}`;
}

async function embedInGltf(file: Blob, find: FindFile): Promise<Blob> {
  const gltf = await objectIn(file);
  if (!gltf) return file;
  for (const part of [gltf.buffers, gltf.images].flat() as ({ uri?: unknown } | undefined)[]) {
    if (typeof part?.uri === 'string' && !HAS_SCHEME.test(part.uri)) part.uri = await dataUrlOf(await find(part.uri));
  }
  return new Blob([JSON.stringify(gltf)]);
}

/** An OBJ's paths are plain. An absolute one is from the artist's machine, so it means the file alongside. */
function referenceOf(path: string): string {
  const parts = path.replaceAll('"', '').split(/[/\\]+/);
  return (/^([a-z]:)?$/i.test(parts[0]) ? parts.slice(-1) : parts).map(encodeURIComponent).join('/');
}

/** A file that is not found keeps its path, and the reader warns of it. */
async function embedInStatements(file: Blob, statement: RegExp, find: FindFile): Promise<Blob> {
  const text = await file.text();
  const embed = (path: string): Promise<string> | string =>
    HAS_SCHEME.test(path)
      ? path
      : find(referenceOf(path)).then(
          async (found) => `${await dataUrlOf(found)}#/${encodeURIComponent(nameOf(referenceOf(path)))}`,
          () => path,
        );
  const embedded = new Map<string, string>();
  for (const [, , paths] of text.matchAll(statement)) {
    if (!embedded.has(paths))
      embedded.set(paths, (await Promise.all(paths.split(/(?<=\.mtl)\s+/i).map(embed))).join(' '));
  }
  return embedded.size === 0
    ? file
    : new Blob([text.replace(statement, (_, start, paths) => start + embedded.get(paths))]);
}

function embedInObj(file: Blob, find: FindFile): Promise<Blob> {
  return embedInStatements(file, LIBRARIES, async (library) => {
    const folder = library.slice(0, library.lastIndexOf('/') + 1);
    return embedInStatements(await find(library), COLOUR_MAP, (texture) => find(folder + texture));
  });
}

/** A `.gltf` with its buffers and images, or an OBJ with its materials and textures. Any other file is left as it is. */
export async function embedCompanions(file: File, find: FindFile): Promise<File> {
  const extension = fileExtension(file.name);
  if (extension !== 'gltf' && extension !== 'obj') return file;
  return new File([await (extension === 'obj' ? embedInObj : embedInGltf)(file, find)], file.name);
}
