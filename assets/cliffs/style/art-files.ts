import { readBytes } from '#platform/engine/io/read';
import { decodeGreyImage, type GreyImage } from '../../formats/images/grey-image.js';
import { loadMeshes } from '../../formats/models/load-meshes.js';
import type { ModelOptions } from '../../formats/models/read-model.js';
import { quoted } from '../../formats/refusals.js';
import { joinMeshes } from '../../geometry/join.js';
import type { Material } from '../../geometry/material.js';
import type { PaintedMask } from '../patches/masks.js';
import { prepareRocks } from '../stack/index.js';
import { tileLevels } from '../tile/levels.js';
import { prepareTile } from '../tile/prepare.js';
import type { Relief, Stacking } from './style.js';

const WHITE_FROM = 0.5;

const withFirstUvSet = (slots: object): object =>
  Object.fromEntries(Object.entries(slots).filter(([, value]) => value?.uvSet !== 1));

/** A file that gives no material leaves the choice to the style. Only the first UV set is kept, with its textures. */
function ownMaterial(material: Material): Material | null {
  if (!material.baseColor) return null;
  const { physical } = material;
  return { ...withFirstUvSet(material), ...(physical && { physical: withFirstUvSet(physical) }) };
}

/** `aspect` is the tile size divided by the depth. */
export async function loadTile(location: string, aspect: number, options: ModelOptions): Promise<Relief> {
  const parts = await loadMeshes(location, options);
  const meshes = parts.map(({ mesh }) => mesh);
  const materials = parts.map(({ material }) => ownMaterial(material));
  const levels = await tileLevels(await prepareTile(meshes, location), aspect);
  return { method: 'tile', levels, materials };
}

/** Each object in a file is one rock, with the material of its first part. */
async function rocksIn(location: string, options: ModelOptions) {
  const parts = await loadMeshes(location, options);
  return [...new Set(parts.map(({ object }) => object))].map((object, index) => {
    const own = parts.filter((part) => part.object === object);
    return {
      name: `${location}: rock ${own[0].name ? quoted(own[0].name) : index + 1}`,
      mesh: joinMeshes(own.map(({ mesh }) => mesh)),
      material: ownMaterial(own[0].material),
    };
  });
}

export async function loadRocks(locations: readonly string[], options: ModelOptions): Promise<Omit<Stacking, 'style'>> {
  const rocks = (await Promise.all(locations.map((location) => rocksIn(location, options)))).flat();
  const meshes = rocks.map(({ mesh }) => mesh);
  const names = rocks.map(({ name }) => name);
  return { rocks: await prepareRocks(meshes, names), materials: rocks.map(({ material }) => material) };
}

export async function loadGreyImage(location: string): Promise<GreyImage> {
  return decodeGreyImage(await readBytes(location), location);
}

export async function loadMask(location: string): Promise<PaintedMask> {
  const { width, height, values } = await loadGreyImage(location);
  return { width, height, values: new Uint8Array(values.length).map((_, at) => Number(values[at] >= WHITE_FROM)) };
}
