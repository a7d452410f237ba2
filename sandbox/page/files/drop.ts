import { extensionsOf, fileExtension } from 'scarp/formats';
import { make } from '../elements.js';
import { ask, clearMessages, showError, showMessage } from '../messages.js';
import type { Viewer } from '../viewer.js';
import { Batch } from './batch.js';
import { inWorker } from './in-worker.js';
import { locationOf } from './locations.js';
import { namesOf, USES, type Use, useLateSidecars } from './uses.js';

const MODEL_USES: Readonly<Partial<Record<Use, string>>> = {
  Tile: 'Repeats it over the cliff faces.',
  Rocks: 'Stacks each object in it as a rock.',
  Model: 'Puts it in this scene.',
  Scene: 'Opens it alone, with its own camera and lights.',
};

/** Each drop or choice of files waits for those before it. */
const queue = { last: Promise.resolve(), length: 0 };

/** Undefined if the person would not say. */
function askWhatFor(models: readonly File[], offersScene: boolean): Promise<Use | undefined> {
  const uses = (Object.keys(MODEL_USES) as Use[]).filter((use) => offersScene || use !== 'Scene');
  const meanings = uses.flatMap((use) => [make('dt', {}, use), make('dd', {}, MODEL_USES[use] as string)]);
  return ask(`What ${models.length > 1 ? 'are' : 'is'} ${namesOf(models)}?`, uses, make('dl', {}, ...meanings));
}

async function withoutSkies(files: readonly File[]): Promise<File[]> {
  const others: File[] = [];
  for (const file of files) {
    const isExr = fileExtension(file.name) === 'exr';
    if (!isExr || !(await inWorker(`Reading ${file.name}`, (jobs) => jobs.isSky(locationOf(file))))) others.push(file);
  }
  return others;
}

/** Puts each file to the use that its kind suggests. The terrain comes first, since the rest go on it. */
async function useByKind(viewer: Viewer, batch: Batch): Promise<void> {
  const models = batch.main(USES.Model.suits);
  // Beside a model, an image is more likely a texture than a terrain or a sky.
  const found = (use: Use): File[] =>
    batch.main((name) => USES[use].suits(name) && !(models.length > 0 && /\.(png|jpe?g|webp)$/i.test(name)));
  const apply = async (use: Use | undefined, files: readonly File[]): Promise<void> => {
    if (use && files.length > 0) await USES[use].apply(viewer, files, batch).catch(showError);
  };
  const heightmaps = await withoutSkies(found('Heightmap'));
  // If it fails, the rest are not put on the old terrain.
  if (heightmaps.length > 0) await USES.Heightmap.apply(viewer, heightmaps, batch);
  else {
    await useLateSidecars(viewer, batch);
    await apply('Style', found('Style'));
  }
  if (models.length > 0) await apply(await askWhatFor(models, heightmaps.length === 0), models);
  await apply(
    'Sky',
    found('Sky').filter((file) => !heightmaps.includes(file)),
  );
}

async function useAs(viewer: Viewer, batch: Batch, use: Use): Promise<void> {
  const suitable = batch.main(USES[use].suits);
  if (suitable.length > 0) return USES[use].apply(viewer, suitable, batch);
  if (use === 'Heightmap') await useLateSidecars(viewer, batch);
  const unsuitable = [...batch.unused].map((file) => batch.take(file));
  if (unsuitable.length > 0) showMessage(`${namesOf(unsuitable)}: this cannot be used as "${use}".`);
}

function reportUnused(batch: Batch): void {
  const isUnknown = (name: string): boolean =>
    fileExtension(name) !== 'zip' && !Object.values(USES).some(({ suits }) => suits(name));
  const unknown = batch.main(isUnknown).map((file) => batch.take(file));
  if (unknown.length > 0) {
    showMessage(
      `${namesOf(unknown)}: the sandbox has no use for this. Drop a heightmap (${extensionsOf('heightmap')}) with its .prj if it has one, ` +
        `a tile, rocks or a model (${extensionsOf('model')}), a sky (.hdr, .exr, .jpg), a style (.json) or an exported .zip.`,
    );
  }
  if (batch.unused.size === 0) return;
  showMessage(
    `Not used: ${namesOf([...batch.unused])}. ` +
      'The page takes one world, heightmap, style, tile, scene or sky at a time, with the files that it names.',
  );
}

async function useNow(viewer: Viewer, files: readonly File[], use?: Use): Promise<void> {
  let batch: Batch | undefined;
  try {
    batch = await Batch.of(files);
    await (use ? useAs(viewer, batch, use) : useByKind(viewer, batch));
  } catch (error) {
    showError(error);
  }
  if (batch) reportUnused(batch);
  else if (files.length > 1) showMessage(`Not used: ${namesOf(files)}.`);
  viewer.refreshPanel();
}

/** Every file is either used or named in a message. */
function useFiles(viewer: Viewer, files: readonly File[], use?: Use): void {
  // What was said of earlier files has been seen by now, unless they are still being opened.
  if (queue.length === 0 && document.body.hasAttribute('data-visible')) clearMessages();
  const dismiss = queue.length++ > 0 ? showMessage(`${namesOf(files)}: waiting for the files before…`) : undefined;
  queue.last = queue.last
    .then(() => {
      dismiss?.();
      return useNow(viewer, files, use);
    })
    .catch(showError)
    .finally(() => queue.length--);
}

/** Lets the person choose files for one use. */
export function chooseFiles(viewer: Viewer, use: Use): void {
  const input = make('input', { type: 'file', multiple: true, accept: USES[use].accept });
  input.onchange = () => input.files?.length && useFiles(viewer, [...input.files], use);
  input.click();
}

/** Uses the files that are dropped anywhere on the page, at any time. */
export function acceptDrops(viewer: Viewer): void {
  const hint = (shown: boolean): boolean => document.body.toggleAttribute('data-dropping', shown);
  // Unless these two are refused, the browser leaves the page to open the file.
  addEventListener('dragover', (event) => {
    event.preventDefault();
    hint(event.dataTransfer?.types.includes('Files') ?? false);
  });
  addEventListener('drop', (event) => {
    event.preventDefault();
    hint(false);
    if (event.dataTransfer?.files.length) useFiles(viewer, [...event.dataTransfer.files]);
  });
  addEventListener('dragleave', () => hint(false));
}
