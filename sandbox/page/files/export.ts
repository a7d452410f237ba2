import { Ground, type GroundGrid, type HeightField, type Region } from 'scarp';
import { screenRay } from 'scarp/camera';
import { cliffSettingsOf } from '../cliff-settings.js';
import { make } from '../elements.js';
import { showError, showNotice } from '../messages.js';
import type { Sandbox } from '../sandbox.js';
import { terrainHit } from '../tools/terrain-hit.js';
import type { Work } from './bundle.js';
import { inWorker } from './in-worker.js';
import { absolute } from './style-files.js';

/** A browser reads a download's blob some time after the click. */
const DOWNLOAD_MS = 60_000;

/** A square of whole cells round what is in the middle of the picture, or if that is sky, ahead of the camera. */
export function areaInView({ world, camera }: Sandbox, grid: GroundGrid, cells: number): Region {
  const ray = screenRay(world, camera, { x: 0.5, y: 0.5 });
  const distance = terrainHit(world.resource(Ground), ray)?.distance ?? (cells * grid.cellSize[0]) / 2;
  const span = (axis: number, samples: number, cellSize: number): number[] => {
    const middle = Math.round((ray.origin[axis] + distance * ray.direction[axis]) / cellSize);
    const first = Math.max(0, Math.min(middle - cells / 2, samples - 1 - cells));
    return [first * cellSize, Math.min(first + cells, samples - 1) * cellSize];
  };
  const [minX, maxX] = span(0, grid.width, grid.cellSize[0]);
  const [minZ, maxZ] = span(2, grid.height, grid.cellSize[1]);
  return { minX, minZ, maxX, maxZ };
}

async function workOf(sandbox: Sandbox): Promise<Work> {
  const field = sandbox.world.resource(Ground).field as HeightField;
  return { field, settings: await absolute(await cliffSettingsOf(sandbox)), paint: sandbox.project.paint?.codes };
}

/** A paged world's area becomes a heightmap of its own, which starts at the origin. */
function cropped(sandbox: Sandbox, work: Work, region: Region): Work {
  const ground = sandbox.world.resource(Ground);
  const field = ground.read(region);
  if (!field) throw new Error('The ground of this area is still loading. Try again in a moment.');
  const { column, row, width } = field;
  const whole = (ground.grid as GroundGrid).width;
  const { paint: codes } = work;
  const codeAt = (_: number, at: number): number =>
    codes?.[(row + Math.floor(at / width)) * whole + column + (at % width)] ?? 0;
  return { ...work, field, paint: codes && new Uint8Array(field.heights.length).map(codeAt) };
}

export function saveFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

function download({ patches }: Sandbox, file: Blob, name: string, about: string): void {
  saveFile(file, name);
  const sentences = [`Saved ${name}, ${(file.size / 1e6).toFixed(1)} MB. ${about}`];
  if (patches.length === 0) sentences.push('It has no cliffs, as the scene has no CliffPatch to take a style from.');
  if (patches.length > 1) sentences.push("It has the largest patch's style everywhere.");
  showNotice(sentences.join(' '));
}

export async function exportGlb(sandbox: Sandbox, region: Region): Promise<void> {
  try {
    const whole = await workOf(sandbox);
    const [work, part] = sandbox.world.resource(Ground).pages ? [cropped(sandbox, whole, region)] : [whole, region];
    const { file, triangles, rocks } = await inWorker('Building the glb', (jobs) => jobs.exportGlb(work, part));
    const counts = `${triangles.toLocaleString('en')} cliff triangles and ${rocks.toLocaleString('en')} rocks`;
    download(sandbox, file, 'cliffs.glb', `It has ${counts}.`);
  } catch (error) {
    showError(error);
  }
}

export async function exportForBake(sandbox: Sandbox): Promise<void> {
  try {
    const work = await workOf(sandbox);
    const { revision } = sandbox.project;
    const file = await inWorker('Packing the world', (jobs) => jobs.packForBake(work));
    download(sandbox, file, 'world.zip', 'Its README.txt has the command that bakes it.');
    sandbox.project.markSaved(revision);
  } catch (error) {
    showError(error);
  }
}
