// What a file can be used as. Each use reads it in full before it touches the scene.
import { vec3 } from 'gl-matrix';
import { CliffPatch, Ground, Sky, type SkyImage, type Vec3 } from 'scarp';
import { pick, screenRay } from 'scarp/camera';
import { type CliffMethod, resolveCliffSettings } from 'scarp/cliffs';
import { extensionsOf, fileExtension, fileKind } from 'scarp/formats';
import type { Model } from 'scarp/models';
import { cliffSettingsOf, NO_OVERRIDES } from '../cliff-settings.js';
import { showMessage, showNotice } from '../messages.js';
import type { CliffValues, Sandbox } from '../sandbox.js';
import { locateModel, locateStyle } from './companions.js';
import { absolute } from './export.js';
import { mayLeave, openHeightmap } from './heightmap.js';
import { inWorker } from './in-worker.js';
import { locationOf } from './locations.js';

/** A model stands on what is a little below the middle of the picture, if that is within so many of its radii. */
const MODEL_PLACE = { x: 0.5, y: 0.65 };
const FARTHEST_RADII = 30;
/** Otherwise it hangs this many radii ahead. */
const HANGING_RADII = 4;
const MODEL_FILES = `${extensionsOf('model')}, .bin, .mtl, .png, .jpg, .jpeg`;

interface FileUse {
  /** For a file chooser. It includes the files that the main one may refer to. */
  readonly accept: string;
  /** Whether a file can be the main one. */
  suits(name: string): boolean;
  /** `suitable` has at least one file. `all` is everything that came with it. */
  apply(sandbox: Sandbox, suitable: readonly File[], all: readonly File[]): Promise<void>;
}

const isModel = (name: string): boolean => fileKind(name) === 'model';
const isStyle = (name: string): boolean => fileExtension(name) === 'json';
const namesOf = (files: readonly File[]): string => files.map(({ name }) => name).join(', ');

async function restyle(sandbox: Sandbox, files: readonly File[], changes: CliffValues): Promise<void> {
  const names = namesOf(files);
  if (sandbox.patches.length === 0 && !sandbox.world.resource(Ground).field) {
    throw new Error(`${names}: this scene has no terrain to grow cliffs on. Open the canyon or a heightmap first.`);
  }
  const settings = await absolute(await cliffSettingsOf(sandbox, changes));
  const warnings = await inWorker(`Reading ${names}`, (jobs) => jobs.checkStyle(settings));
  sandbox.restyleCliffs(changes);
  showNotice([`The cliffs now use ${names}.`, ...warnings].join('\n'));
}

/** The method that new art joins. Bare ground also needs a style to grow it. */
async function inUse(sandbox: Sandbox): Promise<{ style?: string; method: CliffMethod }> {
  const { method, material } = await cliffSettingsOf(sandbox);
  const [patch] = sandbox.patches;
  const isBare = patch === undefined || sandbox.world.get(patch, CliffPatch).style === 'none';
  return isBare ? { style: material, method } : { method };
}

/** Of several, the one that no other is based on. */
async function mainStyleAmong(files: readonly File[]): Promise<File> {
  const texts = await Promise.all(files.map((file) => file.text()));
  return files.find(({ name }) => !texts.some((text) => text.includes(`${name}"`))) ?? files[0];
}

/** A heightmap keeps the cliffs that were chosen before it, but not their masks, unless it brings a style. */
async function useHeightmap(
  sandbox: Sandbox,
  [first, ...others]: readonly File[],
  all: readonly File[],
): Promise<void> {
  const { options } = sandbox.request;
  const styles = all.filter(({ name }) => isStyle(name));
  let cliffs: CliffValues = { ...options?.cliffs, mask: null, include: null, exclude: null };
  if (styles.length > 0) {
    const main = await mainStyleAmong(styles);
    cliffs = { style: await locateStyle(main, all) };
    const settings = await resolveCliffSettings(cliffs.style as string);
    await inWorker(`Reading ${main.name}`, (jobs) => jobs.checkStyle(settings));
  }
  // Among a style's files, a PNG is more likely a mask.
  const file = [first, ...others].find(({ name }) => fileExtension(name) !== 'png') ?? first;
  await openHeightmap(sandbox, { source: locationOf(file), options: { agents: options?.agents, cliffs } });
}

function placeFor({ world, camera }: Sandbox, { bounds: { min, max } }: Model): Vec3 {
  const radius = vec3.distance(min, max) / 2;
  if (!Number.isFinite(radius)) return [0, 0, 0];
  const hit = pick(world, camera, MODEL_PLACE);
  const { origin, direction } = screenRay(world, camera, MODEL_PLACE);
  const stands = hit && hit.distance < FARTHEST_RADII * radius;
  const [x, y, z] = stands ? hit.point : vec3.scaleAndAdd([0, 0, 0], origin, direction, HANGING_RADII * radius);
  return [x - (min[0] + max[0]) / 2, y - min[1], z - (min[2] + max[2]) / 2];
}

async function readModel(file: File, all: readonly File[]): Promise<{ source: string; model: Model }> {
  showMessage(`Reading ${file.name}…`);
  const source = await locateModel(file, all);
  return { source, model: await (await import('scarp/models')).loadModel(source) };
}

export const USES = {
  Heightmap: {
    accept: `${extensionsOf('heightmap')}, .zip`,
    suits: (name) => fileKind(name) === 'heightmap',
    apply: useHeightmap,
  },
  Tile: {
    accept: MODEL_FILES,
    suits: isModel,
    async apply(sandbox, [file], all) {
      const current = await inUse(sandbox);
      const method = current.method.endsWith('stack') ? 'tile+stack' : 'tile';
      await restyle(sandbox, [file], { ...current, method, tile: await locateModel(file, all) });
    },
  },
  Rocks: {
    accept: MODEL_FILES,
    suits: isModel,
    async apply(sandbox, files, all) {
      const current = await inUse(sandbox);
      const method = current.method.endsWith('stack') ? current.method : (`${current.method}+stack` as CliffMethod);
      const rocks = await Promise.all(files.map((file) => locateModel(file, all)));
      await restyle(sandbox, files, { ...current, method, rocks });
    },
  },
  Style: {
    accept: `.json, ${MODEL_FILES}`,
    suits: isStyle,
    async apply(sandbox, files, all) {
      const main = await mainStyleAmong(files);
      await restyle(sandbox, [main], { ...NO_OVERRIDES, style: await locateStyle(main, all) });
    },
  },
  Model: {
    accept: MODEL_FILES,
    suits: isModel,
    async apply(sandbox, [file], all) {
      const { model } = await readModel(file, all);
      const { spawnModel } = await import('scarp/models');
      const root = spawnModel(sandbox.world, model, { position: placeFor(sandbox, model), camera: false });
      sandbox.selected = sandbox.world.handle(root);
      showNotice([`${file.name} is in the scene. Move it under Inspect.`, ...model.warnings].join('\n'));
    },
  },
  Scene: {
    accept: MODEL_FILES,
    suits: isModel,
    async apply(sandbox, [file], all) {
      const { source, model } = await readModel(file, all);
      showNotice([`${file.name} has been read.`, ...model.warnings].join('\n'));
      if (await mayLeave(sandbox)) sandbox.open({ source });
    },
  },
  Sky: {
    accept: '.hdr, .png, .jpg, .jpeg',
    suits: (name) => /\.(hdr|png|jpe?g)$/i.test(name),
    async apply({ world }, [file]) {
      const image = await inWorker<SkyImage>(`Reading ${file.name}`, (jobs) => jobs.readSky(file));
      const sky = Sky({ image, color: null });
      const [held] = world.query(Sky);
      if (held === undefined) world.spawn(sky);
      else world.add(held, sky);
      showNotice(`The sky is now ${file.name}.`);
    },
  },
} satisfies Record<string, FileUse>;

export type Use = keyof typeof USES;
