import { extensionsOf, fileExtension } from 'scarp/formats';
import { make } from '../elements.js';
import { ask, showMessage } from '../messages.js';
import type { Sandbox } from '../sandbox.js';
import { inWorker } from './in-worker.js';
import { USES, type Use } from './uses.js';

const MODEL_USES: Readonly<Partial<Record<Use, string>>> = {
  Tile: 'Repeats it over the cliff faces.',
  Rocks: 'Stacks each object in it as a rock.',
  Model: 'Puts it in this scene.',
  Scene: 'Opens it alone, with its own camera and lights.',
};

/** A PNG that comes with a style or a model belongs to that. Undefined if the person would not say. */
async function guessUse(files: readonly File[]): Promise<Use | undefined> {
  const found = (use: Use): File[] => files.filter(({ name }) => USES[use].suits(name));
  if (found('Heightmap').some(({ name }) => fileExtension(name) !== 'png')) return 'Heightmap';
  if (found('Style').length > 0) return 'Style';
  const [model] = found('Model');
  if (model) {
    const meanings = Object.entries(MODEL_USES).flatMap(([use, text]) => [make('dt', {}, use), make('dd', {}, text)]);
    return ask(`What is ${model.name}?`, Object.keys(MODEL_USES) as Use[], make('dl', {}, ...meanings));
  }
  if (found('Heightmap').length > 0) return 'Heightmap';
  if (found('Sky').length > 0) return 'Sky';
  throw new Error(
    `${files[0]?.name ?? 'The zip'}: the sandbox has no use for this. Drop a heightmap (${extensionsOf('heightmap')}), ` +
      `a tile, rocks or a model (${extensionsOf('model')}), a sky (.hdr, .jpg), a style (.json) or an exported .zip.`,
  );
}

async function unpacked(files: readonly File[]): Promise<File[]> {
  const unpack = (file: File) =>
    fileExtension(file.name) === 'zip' ? inWorker(`Unzipping ${file.name}`, (jobs) => jobs.unzip(file)) : [file];
  return (await Promise.all(files.map(unpack))).flat();
}

async function useFiles(sandbox: Sandbox, given: readonly File[], chosen?: Use): Promise<void> {
  try {
    const files = await unpacked(given);
    const use = chosen ?? (await guessUse(files));
    if (!use) return;
    const suitable = files.filter(({ name }) => USES[use].suits(name));
    if (suitable.length === 0) throw new Error(`${given[0].name}: this cannot be used as "${use}".`);
    await USES[use].apply(sandbox, suitable, files);
  } catch (error) {
    showMessage(error);
  }
}

/** Lets the person choose files for one use. */
export function chooseFiles(sandbox: Sandbox, use: Use): void {
  const input = make('input', { type: 'file', multiple: true, accept: USES[use].accept });
  input.onchange = () => input.files?.length && useFiles(sandbox, [...input.files], use);
  input.click();
}

/** Uses the files that are dropped anywhere on the page, and then calls `onUsed`. */
export function acceptDrops(sandbox: Sandbox, onUsed: () => void): void {
  const { signal } = sandbox;
  const hint = (shown: boolean): boolean => document.body.toggleAttribute('data-dropping', shown);
  const onDrop = async ({ dataTransfer }: DragEvent): Promise<void> => {
    hint(false);
    if (!dataTransfer?.files.length) return;
    await useFiles(sandbox, [...dataTransfer.files]);
    if (!signal.aborted) onUsed();
  };
  addEventListener('dragover', ({ dataTransfer }) => hint(dataTransfer?.types.includes('Files') ?? false), { signal });
  addEventListener('dragleave', () => hint(false), { signal });
  addEventListener('drop', onDrop, { signal });
}
