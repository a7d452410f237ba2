// A blob has no folder, so a file that names others is rewritten to find them among those that came with it.
import type { Batch } from './batch.js';
import { embedCompanions, HAS_SCHEME, objectIn } from './embed.js';
import { locationOf } from './locations.js';
import { relocate } from './style-files.js';

/** Takes a model, and gives its location, with the files that it names inside it. */
export async function locateModel(file: File, batch: Batch): Promise<string> {
  return locationOf(await embedCompanions(batch.take(file), async (reference) => batch.companion(file, reference)));
}

/** Takes a style with its art, masks and base styles, and gives its location. `derived` are those based on it. */
export async function locateStyle(file: File, batch: Batch, derived: readonly File[] = []): Promise<string> {
  if (derived.includes(file)) throw new Error(`${file.name}: this style is based on itself.`);
  const style = await objectIn(batch.take(file));
  if (!style) return locationOf(file);
  const located = await relocate(style, async (reference, setting) => {
    if (HAS_SCHEME.test(reference)) return reference;
    const other = batch.companion(file, reference);
    return setting === 'style' ? locateStyle(other, batch, [...derived, file]) : locateModel(other, batch);
  });
  return locationOf(new File([JSON.stringify(located)], file.name));
}
