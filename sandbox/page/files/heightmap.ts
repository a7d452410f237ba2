import { Ground, type Vec2 } from 'scarp';
import { fileKind, type HeightmapOptions } from 'scarp/formats';
import { StreamingWarning } from 'scarp/streaming';
import { labelled, make, select } from '../elements.js';
import { ask, showMessage } from '../messages.js';
import type { Request, Sandbox } from '../sandbox.js';
import { inWorker } from './in-worker.js';
import { nameOf } from './locations.js';

/** The readers' messages end with advice for the command line, where the page has a button. */
const FLAG_ADVICE = / Set it with --[\w-]+\./g;

/** The location of the scene's heightmap, if it was opened from one. */
export function heightmapOf({ request: { source } }: Sandbox): string | undefined {
  return source && fileKind(source) === 'heightmap' ? source : undefined;
}

/** Whether the scene may be replaced. It asks only if that would lose work. */
export async function mayLeave({ edits }: Sandbox): Promise<boolean> {
  if (!edits.unsaved) return true;
  const detail = make('p', {}, 'To keep it, cancel, and choose Files, then Export for scarp bake.');
  return (await ask('Discard what you have sculpted and painted?', ['Discard'], detail)) !== undefined;
}

/** Replaces the scene, once the heightmap is known to be readable. */
export async function openHeightmap(sandbox: Sandbox, request: Request): Promise<void> {
  const source = new URL(request.source as string, document.baseURI).href;
  try {
    await inWorker(`Reading ${nameOf(source)}`, (jobs) => jobs.checkHeightmap(source, request.options?.heightmap));
  } catch (error) {
    // A message that names a flag says that some setting would help.
    const settingHelps = / --[a-z]|heightmap's \w+ must/.test(String(error));
    return showMessage(error, settingHelps ? { 'Set how to read it': () => askForScale(sandbox, request) } : {});
  }
  if (await mayLeave(sandbox)) sandbox.open(request);
}

/** Says which defaults a heightmap was read with, and offers to set them. */
export function reportDefaultScale(sandbox: Sandbox): void {
  const warnings = new Set<string>();
  sandbox.world.on(StreamingWarning, ({ message }) => {
    warnings.add(message.replace(FLAG_ADVICE, ''));
    const offer = { 'Set the scale': () => askForScale(sandbox, sandbox.request) };
    showMessage([...warnings].join('\n'), heightmapOf(sandbox) ? offer : {});
  });
}

function numberInputs(labels: readonly string[], values: readonly number[] = []): HTMLInputElement[] {
  return labels.map((label, index) =>
    make('input', {
      type: 'number',
      step: 'any',
      placeholder: label,
      ariaLabel: label,
      value: `${values[index] ?? ''}`,
    }),
  );
}

/** Undefined if both are blank. Where one is, `fallback` gives it from the other. */
function pairFrom(inputs: readonly HTMLInputElement[], fallback: (other: number) => number): Vec2 | undefined {
  const [first, second] = inputs.map(({ value, valueAsNumber }) => (value === '' ? undefined : valueAsNumber));
  const given = first ?? second;
  return given === undefined ? undefined : [first ?? fallback(given), second ?? fallback(given)];
}

/** Asks how a heightmap should be read, and opens it so. */
export async function askForScale(sandbox: Sandbox, { source, options }: Request): Promise<void> {
  const given = options?.heightmap ?? {};
  const inUse = source === sandbox.request.source ? sandbox.world.resource(Ground).field?.cellSize : undefined;
  const [cellX, cellZ] = [given.cellSize ?? inUse ?? []].flat();
  const cells = numberInputs(['along x', 'along z'], cellX === cellZ ? [cellX] : [cellX, cellZ]);
  const range = numberInputs(['of black', 'of white'], given.heightRange);
  const rawSize = numberInputs(['columns', 'rows'], given.rawSize);
  const encoding = select(
    [
      ['', 'grey'],
      ['terrarium', 'Terrarium'],
      ['terrain-rgb', 'Terrain-RGB'],
    ],
    given.encoding ?? '',
  );
  const byteOrder = select(
    [
      ['', 'not given'],
      ['little', 'little-endian'],
      ['big', 'big-endian'],
    ],
    given.byteOrder ?? '',
  );
  const answer = await ask(
    `How should ${nameOf(source as string)} be read?`,
    ['Open'],
    make('p', {}, 'What is left blank comes from the file, or is the default. One cell size serves for both.'),
    labelled('cell size, m', ...cells),
    labelled('height, m', ...range),
    labelled('encoding', encoding),
    labelled('RAW size', ...rawSize),
    labelled('RAW byte order', byteOrder),
  );
  if (!answer) return;
  const heightmap = {
    cellSize: pairFrom(cells, (other) => other),
    heightRange: pairFrom(range, () => 0),
    rawSize: pairFrom(rawSize, (other) => other),
    encoding: encoding.value || undefined,
    byteOrder: byteOrder.value || undefined,
  } as HeightmapOptions;
  await openHeightmap(sandbox, { source, options: { ...options, heightmap } });
}
