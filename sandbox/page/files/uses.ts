// What a file can be used as. Each use reads it in full before it touches the scene.
import { vec3 } from 'gl-matrix';
import { CliffPatch, Ground, Sky, type SkyImage, type Vec3, type World } from 'scarp';
import { pick, screenRay } from 'scarp/camera';
import { extensionsOf, fileExtension, fileKind, heightmapSidecarsAmong } from 'scarp/formats';
import type { Model } from 'scarp/models';
import { checkCliffs, cliffSettingsOf, NO_OVERRIDES } from '../cliff-settings.js';
import { showMessage, showNotice } from '../messages.js';
import { methodWith } from '../own-art.js';
import type { CliffValues } from '../project.js';
import type { Sandbox } from '../sandbox.js';
import type { Viewer } from '../viewer.js';
import type { Batch } from './batch.js';
import { locateModel, locateStyle } from './companions.js';
import { heightmapOf, mayLeave, openHeightmap } from './heightmap.js';
import { inWorker } from './in-worker.js';
import { locationOf, nameOf } from './locations.js';

/** A model stands on what is a little below the middle of the picture, if that is within so many of its radii. */
const MODEL_PLACE_Y = 0.65;
const FARTHEST_RADII = 30;
/** Otherwise it hangs this many radii ahead. */
const HANGING_RADII = 4;
const MODEL_FILES = `${extensionsOf('model')}, .bin, .mtl, .png, .jpg, .jpeg, .webp, .ktx2`;

interface FileUse {
  /** For a file chooser. It includes the files that the main one may refer to. */
  readonly accept: string;
  /** Whether a file can be the main one. */
  suits(name: string): boolean;
  /** Takes what it can use from the batch. `suitable` has at least one file. */
  apply(viewer: Viewer, suitable: readonly File[], batch: Batch): Promise<void>;
}

const isModel = (name: string): boolean => fileKind(name) === 'model';
const isStyle = (name: string): boolean => fileExtension(name) === 'json';
export const namesOf = (files: readonly File[]): string => files.map(({ name }) => name).join(', ');

/** The scene, once it has loaded. */
async function sceneFor(viewer: Viewer, files: readonly File[]): Promise<Sandbox> {
  const isLoading = !document.body.hasAttribute('data-visible');
  const dismiss = isLoading ? showMessage(`${namesOf(files)}: waiting for the scene to load…`) : undefined;
  return viewer.whenLoaded().finally(dismiss);
}

async function restyle(sandbox: Sandbox, files: readonly File[], changes: CliffValues): Promise<void> {
  const names = namesOf(files);
  if (sandbox.patches.length === 0 && !sandbox.world.resource(Ground).grid) {
    throw new Error(`${names}: this scene has no terrain to grow cliffs on. Open the canyon or a heightmap first.`);
  }
  await sandbox.restyleCliffs(changes);
  showNotice(`The cliffs now use ${names}.`);
}

/** New art joins the method in use. Bare ground also needs a style to grow it. */
async function useArt(viewer: Viewer, art: 'tile' | 'rocks', files: readonly File[], batch: Batch): Promise<void> {
  const sandbox = await sceneFor(viewer, files);
  const locations = await Promise.all(files.map((file) => locateModel(file, batch)));
  const { method, material } = await cliffSettingsOf(sandbox);
  const [patch] = sandbox.patches;
  const isBare = patch === undefined || sandbox.world.get(patch, CliffPatch).style === 'none';
  await restyle(sandbox, files, {
    ...(isBare && { style: material }),
    method: methodWith(art, method),
    [art]: art === 'tile' ? locations[0] : locations,
  });
}

function sidecarsIn(batch: Batch, heightmap: string): File[] {
  return batch.main((name) => heightmapSidecarsAmong(heightmap, [name]).length > 0).map((file) => batch.take(file));
}

/** Beside another kind, a PNG is more likely a picture. Several of one kind are tiles. */
function tilesAmong(files: readonly File[]): File[] {
  const first = files.find(({ name }) => !/\.(png|webp)$/i.test(name)) ?? files[0];
  const tiles = files.filter(({ name }) => fileExtension(name) === fileExtension(first.name));
  return tiles.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A heightmap keeps the cliffs that were chosen before it, unless it brings a style. */
async function useHeightmap(viewer: Viewer, files: readonly File[], batch: Batch): Promise<void> {
  const [style] = batch.main(isStyle);
  const cliffs = style && { style: await locateStyle(style, batch) };
  if (cliffs) for (const warning of await checkCliffs(cliffs, ['style'])) showNotice(warning);
  const taken = tilesAmong(files).map((file) => batch.take(file));
  const sidecars = taken.flatMap(({ name }) => sidecarsIn(batch, name)).map(locationOf);
  // The holes of an exported world were made on purpose.
  const heightmap = { sidecars, fillVoids: style ? 'none' : 'small' } as const;
  const locations = taken.map(locationOf);
  const tiles = locations.length > 1 ? locations : undefined;
  if (!(await openHeightmap(viewer, { source: locations[0], tiles, options: { heightmap, cliffs } })))
    throw new DOMException(`${namesOf(taken)} was not opened.`, 'AbortError');
}

/** Reads the scene's heightmap again, if the batch has sidecars that did not come with it. */
export async function useLateSidecars(viewer: Viewer, batch: Batch): Promise<void> {
  await viewer.opened;
  const source = viewer.shown && heightmapOf(viewer.shown);
  const tiles = viewer.shown?.request.tiles;
  const files = source ? (tiles ?? [source]).flatMap((tile) => sidecarsIn(batch, nameOf(tile))) : [];
  if (!viewer.shown || files.length === 0) return;
  const { options } = viewer.shown.request;
  // Of two of a kind, the first is read.
  const sidecars = [...files.map(locationOf), ...(options?.heightmap?.sidecars ?? [])];
  const heightmap = { ...options?.heightmap, sidecars };
  if (!(await openHeightmap(viewer, { source, tiles, options: { ...options, heightmap } }))) return;
  const overrides = heightmap.cellSize ?? heightmap.heightUnit;
  showNotice(`The heightmap now has ${namesOf(files)}.${overrides ? ' The scale that you set overrides it.' : ''}`);
}

export function showSky(world: World, image: SkyImage): void {
  const sky = Sky({ image, color: null });
  const [held] = world.query(Sky);
  if (held === undefined) world.spawn(sky);
  else world.add(held, sky);
}

/** `across` is a share of the picture's width. */
function placeFor({ world, camera }: Sandbox, { bounds: { min, max } }: Model, across: number): Vec3 {
  const radius = vec3.distance(min, max) / 2;
  if (!Number.isFinite(radius)) return [0, 0, 0];
  const place = { x: across, y: MODEL_PLACE_Y };
  const hit = pick(world, camera, place);
  const { origin, direction } = screenRay(world, camera, place);
  const stands = hit && hit.distance < FARTHEST_RADII * radius;
  const [x, y, z] = stands ? hit.point : vec3.scaleAndAdd([0, 0, 0], origin, direction, HANGING_RADII * radius);
  return [x - (min[0] + max[0]) / 2, y - min[1], z - (min[2] + max[2]) / 2];
}

async function readModel(file: File, batch: Batch): Promise<{ source: string; model: Model }> {
  const dismiss = showMessage(`Reading ${file.name}…`);
  try {
    const source = await locateModel(file, batch);
    return { source, model: await (await import('scarp/models')).loadModel(source) };
  } finally {
    dismiss();
  }
}

async function addModels(viewer: Viewer, files: readonly File[], batch: Batch): Promise<void> {
  const sandbox = await sceneFor(viewer, files);
  const { spawnModel } = await import('scarp/models');
  for (const [index, file] of files.entries()) {
    try {
      const { model } = await readModel(file, batch);
      const position = placeFor(sandbox, model, (index + 1) / (files.length + 1));
      sandbox.selected = sandbox.world.handle(spawnModel(sandbox.world, model, { position, camera: false }));
      showNotice([`${file.name} is in the scene. Move it under Inspect.`, ...model.warnings].join('\n'));
    } catch (error) {
      showMessage(error);
    }
  }
}

export const USES = {
  Heightmap: {
    accept: `${extensionsOf('heightmap')}, .zip, .prj, .tfw, .tifw, .tiffw, .pgw, .pngw, .wpw, .webpw, .wld, .xml, .msk`,
    suits: (name) => fileKind(name) === 'heightmap',
    apply: useHeightmap,
  },
  Tile: {
    accept: MODEL_FILES,
    suits: isModel,
    apply: (viewer, [file], batch) => useArt(viewer, 'tile', [file], batch),
  },
  Rocks: {
    accept: MODEL_FILES,
    suits: isModel,
    apply: (viewer, files, batch) => useArt(viewer, 'rocks', files, batch),
  },
  Style: {
    accept: `.json, ${MODEL_FILES}`,
    suits: isStyle,
    async apply(viewer, [file], batch) {
      const sandbox = await sceneFor(viewer, [file]);
      await restyle(sandbox, [file], { ...NO_OVERRIDES, style: await locateStyle(file, batch) });
    },
  },
  Model: { accept: MODEL_FILES, suits: isModel, apply: addModels },
  Scene: {
    accept: MODEL_FILES,
    suits: isModel,
    async apply(viewer, [file], batch) {
      const { source, model } = await readModel(file, batch);
      showNotice([`${file.name} has been read.`, ...model.warnings].join('\n'));
      if (await mayLeave(viewer.project)) viewer.open({ source });
    },
  },
  Sky: {
    accept: '.hdr, .exr, .png, .jpg, .jpeg, .webp',
    suits: (name) => /\.(hdr|exr|png|jpe?g|webp)$/i.test(name),
    async apply(viewer, [file], batch) {
      const { world } = await sceneFor(viewer, [file]);
      batch.take(file);
      viewer.project.sky = await inWorker<SkyImage>(`Reading ${file.name}`, (jobs) => jobs.readSky(file));
      showSky(world, viewer.project.sky);
      showNotice(`The sky is now ${file.name}.`);
    },
  },
} satisfies Record<string, FileUse>;

export type Use = keyof typeof USES;
