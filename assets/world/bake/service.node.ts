import type { Region } from '../../../engine/math/types.js';
import { cliffFingerprint, cliffReach } from '../../cliffs/layout.js';
import { grownBy } from '../../terrain/regions.js';
import { readWindow, regionAround, type SampleWindow } from '../../terrain/window.js';
import { buildChunk, cliffsIn } from '../build-chunk.js';
import type { ChunkInfo } from '../chunk.js';
import { type ChunkAddress, childOf, nameOf, regionOf, strideOf } from '../grid.js';
import { heightInputsOf, recipeNear, type WorldRecipe } from '../recipe.js';
import { unpackGlb } from '../tileset/gltf.js';
import { type Encoding, encodeChunk, encodeGroundPage } from './encode.js';
import { keyOf, WorldFolder } from './folder.node.js';
import { digestsIn } from './height-digests.js';

/** What every worker of a bake is told first. */
export interface BakeOrder {
  readonly recipe: WorldRecipe;
  readonly encoding: Encoding;
  readonly digests: Uint32Array;
  /** Whatever changes every file when it changes, such as the version of Scarp. */
  readonly common: string;
  readonly folder: string;
  readonly existing: readonly string[];
}

export interface BakedChunk {
  readonly address: ChunkAddress;
  readonly info: ChunkInfo;
  readonly name: string;
  readonly reused: boolean;
}

/** A worker that builds, encodes and writes files, so that no geometry passes through the main thread. */
export function createBakeService() {
  let order: BakeOrder;
  let folder: WorldFolder;

  /** The key of a file that covers `region` at a stride, from its styles and the heights of `inputs`. */
  function keyFor({ field, layout }: WorldRecipe, region: Region, stride: number, inputs: Region): string {
    return keyOf(
      order.common,
      cliffFingerprint(field, layout, region, stride),
      digestsIn(field, order.digests, inputs),
    );
  }

  /** A chunk whose terrain is in full detail brings its descendants, since only building it tells whether it has any. */
  async function bakeChunk(address: ChunkAddress): Promise<BakedChunk[]> {
    const { recipe, encoding } = order;
    const stride = strideOf(recipe.field, address.level);
    const region = regionOf(recipe.field, address);
    const near = recipeNear(recipe, region, stride);
    const sources = keyFor(near, region, stride, heightInputsOf(near, address));
    const key = keyOf(sources, JSON.stringify(encoding.standIns));
    const { name, bytes, reused } = await folder.keep(`chunks/${nameOf(address)}.${key}`, 'glb', async () =>
      encodeChunk(await buildChunk(recipe, address), address.level, encoding),
    );
    const { info } = unpackGlb(bytes).json.extras;
    const baked = [{ address, info, name, reused }];
    for (const quadrant of stride > 1 ? [] : info.quadrants)
      baked.push(...(await bakeChunk(childOf(address, quadrant))));
    return baked;
  }

  async function bakeGroundPage(window: SampleWindow): Promise<string> {
    const { field } = order.recipe;
    const region = regionAround(field, window);
    const near = recipeNear(order.recipe, region, 1);
    const key = keyFor(near, region, 1, grownBy(region, cliffReach(field, near.layout)));
    const { name } = await folder.keep(`ground/${window.column}-${window.row}.${key}`, 'bin', () => {
      const page = { heights: readWindow(field.heights, field.width, window), cliffs: cliffsIn(order.recipe, window) };
      return encodeGroundPage(page, order.encoding.exponent);
    });
    return name;
  }

  return {
    begin(given: BakeOrder): void {
      order = given;
      folder = new WorldFolder(given.folder, given.existing);
    },
    bakeChunk,
    bakeGroundPage,
  };
}

export type BakeService = ReturnType<typeof createBakeService>;
