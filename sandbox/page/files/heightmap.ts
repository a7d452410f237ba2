import { Ground, type GroundGrid, type Vec2 } from 'scarp';
import { fileKind, type HeightmapOptions, type HeightUnit, heightmapAdviceIn, RAW_TYPES } from 'scarp/formats';
import { StreamingWarning } from 'scarp/streaming';
import { cliffSettingsOf, settingsFrom, withoutMasks } from '../cliff-settings.js';
import { labelled, make, select } from '../elements.js';
import { ask, type Dismiss, showError, showMessage, showNotice } from '../messages.js';
import { artReplaced } from '../own-art.js';
import type { CliffValues, Project } from '../project.js';
import type { Request, Sandbox } from '../sandbox.js';
import type { Viewer } from '../viewer.js';
import { inWorker } from './in-worker.js';
import { nameOf } from './locations.js';
import { absolute } from './style-files.js';

const HEIGHT_UNITS: Readonly<Record<HeightUnit, string>> = {
  m: 'metres',
  ft: 'feet',
  'us-ft': 'US survey feet',
  dm: 'decimetres',
  cm: 'centimetres',
  mm: 'millimetres',
  km: 'kilometres',
};
const VOID_FILLS = { none: 'none', small: 'small holes', all: 'all' } as const;

/** The location of the scene's heightmap, if it was opened from one. */
export function heightmapOf({ request: { source } }: Sandbox): string | undefined {
  return source && fileKind(source) === 'heightmap' ? source : undefined;
}

/** Whether the ground may be replaced. It asks only if that would lose work. The same grid keeps its paint. */
export async function mayLeave({ unsaved }: Project, { sameGrid = false } = {}): Promise<boolean> {
  const lost = [
    unsaved.has('heights') && 'sculpted',
    ((unsaved.has('paint') && !sameGrid) || unsaved.has('ground')) && 'painted',
    unsaved.has('plants') && 'planted',
    unsaved.has('shapes') && 'drawn',
  ].filter(Boolean);
  if (lost.length === 0) return true;
  const detail = make('p', {}, 'To keep it, cancel, and choose Files, then Export for scarp bake.');
  return (await ask(`Discard what you have ${lost.join(' and ')}?`, ['Discard'], detail)) !== undefined;
}

/** The cliffs as they have been set, for another terrain than the one that their masks were made for. */
async function cliffsToCarry({ cliffs }: Project): Promise<CliffValues> {
  const { mask: _, include: __, exclude: ___, ...others } = cliffs;
  return others.style ? { ...others, style: await withoutMasks(others.style) } : others;
}

/** The options that decide which samples a heightmap has. */
function gridOf({ rawSize, rawType, crop, resample, cellSize, reproject = true }: HeightmapOptions = {}): string {
  return JSON.stringify([rawSize, rawType, crop, resample, resample && cellSize, reproject]);
}

/**
 * Replaces the scene, once the heightmap is known to be readable. Without `options.cliffs`, it keeps those in use.
 * It returns whether it did.
 */
export async function openHeightmap(viewer: Viewer, request: Request): Promise<boolean> {
  const { project } = viewer;
  const { heightmap, cliffs: own } = request.options ?? {};
  const addressOf = (location: string): string => new URL(location, document.baseURI).href;
  const source = addressOf(request.source as string);
  const tiles = request.tiles?.map(addressOf);
  try {
    await inWorker(`Reading ${nameOf(source)}`, (jobs) => jobs.checkHeightmap(tiles ?? source, heightmap));
  } catch (error) {
    // A value that is refused outright came from the form, and can be put right there.
    const settingHelps =
      heightmapAdviceIn(String(error)).length > 0 || /heightmap's \w+ must|crop|resample/i.test(String(error));
    showError(error, settingHelps ? { 'Set how to read it': () => askForScale(viewer, request) } : {});
    return false;
  }
  await viewer.opened;
  const current = viewer.shown?.request;
  const isCurrent = current?.source === request.source;
  const sameGrid = isCurrent && gridOf(heightmap) === gridOf(current?.options?.heightmap);
  if (!(await mayLeave(project, { sameGrid }))) return false;

  const cliffs = isCurrent ? project.cliffs : (own ?? (await cliffsToCarry(project)));
  if (!isCurrent) project.styles = await Promise.all(project.styles.map(withoutMasks));
  for (const note of artReplaced(await settingsFrom(project.cliffs), await settingsFrom(cliffs))) showNotice(note);
  viewer.open({
    ...request,
    options: { ...current?.options, heightmap, cliffs },
  });
  return true;
}

/** Makes paint of the masks that a heightmap was opened with, which is how an exported world holds it. */
export async function takeUpPaint(sandbox: Sandbox): Promise<void> {
  const settings = await absolute(await cliffSettingsOf(sandbox));
  if (sandbox.project.paint || !(settings.include ?? settings.exclude)) return;
  const { width, height } = sandbox.world.resource(Ground).grid as GroundGrid;
  const codes = await inWorker('Reading the paint', (jobs) => jobs.readPaint(settings, { width, height }));
  sandbox.signal.throwIfAborted();
  sandbox.edits.restorePaint(codes);
}

/** Says which defaults a heightmap was read with, and offers to set them. */
export function reportDefaultScale(sandbox: Sandbox): void {
  const warnings = new Set<string>();
  let dismiss: Dismiss | undefined;
  sandbox.app.onDispose(() => dismiss?.());
  sandbox.world.on(StreamingWarning, ({ message }) => {
    warnings.add(message);
    const offer = { 'Set the scale': () => askForScale(sandbox.viewer, sandbox.request) };
    dismiss?.();
    dismiss = showMessage([...warnings].join('\n'), heightmapOf(sandbox) ? offer : {});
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
export async function askForScale(viewer: Viewer, request: Request): Promise<void> {
  const { source, options } = request;
  const given = options?.heightmap ?? {};
  const { shown } = viewer;
  const isShown = shown && source === shown.request.source && !given.resample;
  const inUse = isShown ? shown.world.resource(Ground).grid?.cellSize : undefined;
  const [cellX, cellZ] = [given.cellSize ?? inUse ?? []].flat();
  const cells = numberInputs(['along x', 'along z'], cellX === cellZ ? [cellX] : [cellX, cellZ]);
  const range = numberInputs(['of black', 'of white'], given.heightRange);
  const rawSize = numberInputs(['columns', 'rows'], given.rawSize);
  const unit = select([['', 'not given'], ...Object.entries(HEIGHT_UNITS)], given.heightUnit ?? '');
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
  const rawType = select(
    [['', 'not given'], ...RAW_TYPES.map((type): [string, string] => [type, type])],
    given.rawType ?? '',
  );
  const corner = numberInputs(['column', 'row'], given.crop);
  const cropSize = numberInputs(['samples across', 'samples down'], given.crop?.slice(2));
  const [resample] = numberInputs(['new cell size'], given.resample ? [given.resample] : []);
  const fillVoids = select(Object.entries(VOID_FILLS), given.fillVoids ?? 'none');
  const reproject = make('input', { type: 'checkbox', checked: given.reproject !== false });
  const answer = await ask(
    `How should ${nameOf(source as string)} be read?`,
    ['Open'],
    make('p', {}, 'What is left blank comes from the file, or is the default. One cell size serves for both.'),
    labelled('cell size, m', ...cells),
    labelled('height, m', ...range),
    labelled('height unit', unit),
    labelled('encoding', encoding),
    labelled('RAW size', ...rawSize),
    labelled('RAW type', rawType),
    labelled('RAW byte order', byteOrder),
    labelled('crop from', ...corner),
    labelled('crop size', ...cropSize),
    labelled('resample, m', resample),
    labelled('fill voids', fillVoids),
    labelled('reproject', reproject),
  );
  if (!answer) return;
  const cellSize = pairFrom(cells, (other) => other);
  const kept = pairFrom(cropSize, (other) => other);
  const heightmap = {
    // A cell size that was only shown must not count as given, which would undo a reprojection.
    cellSize: !given.cellSize && String(cellSize) === String(inUse) ? undefined : cellSize,
    heightRange: pairFrom(range, () => 0),
    heightUnit: unit.value || undefined,
    rawSize: pairFrom(rawSize, (other) => other),
    encoding: encoding.value || undefined,
    byteOrder: byteOrder.value || undefined,
    rawType: rawType.value || undefined,
    crop: kept && [...(pairFrom(corner, () => 0) ?? [0, 0]), ...kept],
    resample: resample.value ? resample.valueAsNumber : undefined,
    fillVoids: fillVoids.value,
    reproject: reproject.checked,
    sidecars: given.sidecars,
  } as HeightmapOptions;
  await openHeightmap(viewer, { ...request, options: { ...options, heightmap } }).catch(showError);
}
