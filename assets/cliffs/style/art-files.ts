import { readBytes } from '#platform/engine/io/read';
import { decodeGreyImage, type GreyImage } from '../../formats/images/grey-image.js';
import { loadMeshes } from '../../formats/models/load-meshes.js';
import type { Material } from '../../geometry/material.js';
import { joinMeshes } from '../join-meshes.js';
import type { PaintedMask } from '../patches/masks.js';
import { prepareRocks } from '../stack/index.js';
import { tileLevels } from '../tile/levels.js';
import { prepareTile } from '../tile/prepare.js';
import type { Relief, Stacking } from './style.js';

const WHITE_FROM = 0.5;

/** A file that gives no material leaves the choice to the style. Only the first UV set is kept, with its textures. */
function ownMaterial(material: Material): Material | null {
  if (!material.baseColor) return null;
  return Object.fromEntries(Object.entries(material).filter(([, value]) => value?.uvSet !== 1));
}

/** `aspect` is the tile size divided by the depth. */
export async function loadTile(location: string, aspect: number): Promise<Relief> {
  const parts = await loadMeshes(location);
  const meshes = parts.map(({ mesh }) => mesh);
  const materials = parts.map(({ material }) => ownMaterial(material));
  const levels = await tileLevels(await prepareTile(meshes, location), aspect);
  return { method: 'tile', levels, materials };
}

/** Each named object in the files is one rock, with the material of its first part. */
export async function loadRocks(locations: readonly string[]): Promise<Omit<Stacking, 'style'>> {
  const files = await Promise.all(locations.map((location) => loadMeshes(location)));
  const rocks = files.flatMap((parts) =>
    [...new Set(parts.map(({ name }) => name))].map((name) => parts.filter((part) => part.name === name)),
  );
  return {
    rocks: await prepareRocks(rocks.map((parts) => joinMeshes(parts.map(({ mesh }) => mesh)))),
    materials: rocks.map(([{ material }]) => ownMaterial(material)),
  };
}

export async function loadGreyImage(location: string): Promise<GreyImage> {
  return decodeGreyImage(await readBytes(location), location);
}

export async function loadMask(location: string): Promise<PaintedMask> {
  const { width, height, values } = await loadGreyImage(location);
  return { width, height, values: new Uint8Array(values.length).map((_, at) => Number(values[at] >= WHITE_FROM)) };
}
