// A blob has no folder, so a file that names others is rewritten to find them among those that came with it.
import { fileExtension } from 'scarp/formats';
import { locationOf, nameOf } from './locations.js';
import { relocate } from './style-files.js';

const HAS_SCHEME = /^(https?|data):/i;

function companion(files: readonly File[], of: File, reference: string): File {
  const found = files.find(({ name }) => name === nameOf(reference));
  if (found) return found;
  throw new Error(`${of.name}: it needs ${nameOf(reference)}. Drop or choose them together.`);
}

/** Undefined if the file is not a JSON object, which its reader will explain. */
async function objectIn(file: File): Promise<Record<string, unknown> | undefined> {
  const content = await new Response(file).json().catch(() => undefined);
  return content?.constructor === Object ? content : undefined;
}

function dataUrlOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** The location of a model. A `.gltf` takes its buffers and images in, so that it is whole wherever it goes. */
export async function locateModel(file: File, files: readonly File[]): Promise<string> {
  const gltf = fileExtension(file.name) === 'gltf' && (await objectIn(file));
  if (!gltf) return locationOf(file);
  for (const part of [gltf.buffers, gltf.images].flat() as ({ uri?: unknown } | undefined)[]) {
    if (typeof part?.uri !== 'string' || HAS_SCHEME.test(part.uri)) continue;
    part.uri = await dataUrlOf(companion(files, file, part.uri));
  }
  return locationOf(new File([JSON.stringify(gltf)], file.name));
}

/** The location of a style, whose art, masks and base styles are among `files`. */
export async function locateStyle(file: File, files: readonly File[]): Promise<string> {
  const style = await objectIn(file);
  if (!style) return locationOf(file);
  const others = files.filter((other) => other !== file);
  const located = await relocate(style, async (reference, setting) => {
    if (HAS_SCHEME.test(reference)) return reference;
    return (setting === 'style' ? locateStyle : locateModel)(companion(others, file, reference), others);
  });
  return locationOf(new File([JSON.stringify(located)], file.name));
}
