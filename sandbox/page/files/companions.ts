// A blob has no folder, so a file that names others is rewritten to find them among those that came with it.
import { embedCompanions, HAS_SCHEME, objectIn } from './embed.js';
import { locationOf, nameOf } from './locations.js';
import { relocate } from './style-files.js';

function companion(files: readonly File[], of: File, reference: string): File {
  const found = files.find(({ name }) => name === nameOf(reference));
  if (found) return found;
  throw new Error(`${of.name}: it needs ${nameOf(reference)}. Drop or choose them together.`);
}

/** The location of a model, with those of `files` that it names inside it. */
export async function locateModel(file: File, files: readonly File[]): Promise<string> {
  return locationOf(await embedCompanions(file, async (reference) => companion(files, file, reference)));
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
