// A blob has no folder, and the workers that load a style take no resolver. So a file that names others is made whole.

import { proxy } from 'comlink';
import { resolveCliffSettings } from 'scarp/cliffs';
import { fileKind } from 'scarp/formats';
import type { Batch } from './batch.js';
import { inWorker } from './in-worker.js';
import { locationOf, nameOf } from './locations.js';

/** Takes a model with the files that it names, or any other file alone, and gives its location. */
export async function locateModel(file: File, batch: Batch): Promise<string> {
  const location = locationOf(batch.take(file));
  if (fileKind(file.name) !== 'model') return location;
  // An OBJ does without a missing file, and its reader warns. A glTF does not.
  let missing: unknown;
  const find = (path: string): string | undefined => {
    try {
      return locationOf(batch.companion(file, path));
    } catch (error) {
      missing ??= error;
      return undefined;
    }
  };
  const zip = await inWorker(`Reading ${file.name}`, (jobs) =>
    jobs.zipModel(location, proxy(find)).catch((error) => Promise.reject(missing ?? error)),
  );
  return zip ? locationOf(new File([zip], file.name)) : location;
}

/** Takes a style with its art, masks and base styles, and gives the location of one that has all their settings. */
export async function locateStyle(file: File, batch: Batch): Promise<string> {
  // A file has one location, by which the reader knows a style that is based on itself.
  const located = new Map([[file, Promise.resolve(locationOf(batch.take(file)))]]);
  const resolve = (path: string, from: URL): Promise<string> => {
    const other = batch.companion({ name: nameOf(from.href) }, path);
    located.set(other, located.get(other) ?? locateModel(other, batch));
    return located.get(other) as Promise<string>;
  };
  const settings = await resolveCliffSettings(await (located.get(file) as Promise<string>), { resolve });
  return locationOf(new File([JSON.stringify(settings)], file.name));
}
