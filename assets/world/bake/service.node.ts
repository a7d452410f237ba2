import type { CliffLayout } from '../../cliffs/layout.js';
import type { HeightField } from '../../terrain/height-field.js';
import { shapingIn } from '../../terrain/shaping/shaping.js';
import { readWindow, regionAround, type SampleWindow } from '../../terrain/window.js';
import { buildChunk } from '../build-chunk.js';
import type { ChunkInfo } from '../chunk.js';
import { type ChunkAddress, childOf, nameOf, strideOf } from '../grid.js';
import { builtInLayers } from '../layers/cliff-layers.js';
import { importLayer } from '../layers/import-layer.node.js';
import { digestAt, type Place, regionReadBy } from '../layers/inputs.js';
import type { LayerBuilder } from '../layers/layer.js';
import type { LayerOrder } from '../live/game-layer-service.js';
import { findObstructions } from '../obstruction.js';
import { unpackGlb } from '../tileset/gltf.js';
import { type Encoding, encodeChunk, encodeGroundPage } from './encode.js';
import { keyOf, WorldFolder } from './folder.node.js';
import { digestsIn } from './height-digests.node.js';

/** What every worker of a bake is told first. */
export interface BakeOrder {
  readonly field: HeightField;
  readonly layout: CliffLayout;
  /** A game's own, in the order that they are built in, each with a digest of its code. */
  readonly layers: readonly (LayerOrder & { readonly code: string })[];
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
  let builders: (LayerBuilder & { readonly code?: string })[];

  /** The key of a file, from all that some layers read to make it. */
  function keyFor(layers: typeof builders, place: Place): string {
    const { field, common, digests } = order;
    const settings = layers.map((layer) => [layer.name, layer.code, digestAt(layer, field, place)]);
    const read = regionReadBy(layers, field, place);
    const near = shapingIn(field.shaping, read);
    if (near)
      settings.push([JSON.stringify(near.erosion), ...[...near.features, ...near.lakes].map(({ key }) => String(key))]);
    return keyOf(common, JSON.stringify(settings), digestsIn(field, digests, read));
  }

  /** A chunk whose terrain is in full detail brings its descendants, since only building it tells whether it has any. */
  async function bakeChunk(address: ChunkAddress): Promise<BakedChunk[]> {
    const { field, encoding } = order;
    const { level } = address;
    const stride = strideOf(field, level);
    const key = keyOf(keyFor(builders, address), JSON.stringify(encoding.standIns));
    const { name, bytes, reused } = await folder.keep(`chunks/${nameOf(address)}.${key}`, 'glb', async () =>
      encodeChunk(await buildChunk(field, builders, address), { builders, level, encoding }),
    );
    const built = unpackGlb(bytes).json.extras.info;
    // There would be thousands of times as many below level 0, so a game builds those that it needs.
    const info = level > 0 ? built : { ...built, quadrants: [] };
    const baked = [{ address, info, name, reused }];
    for (const quadrant of stride > 1 ? [] : info.quadrants)
      baked.push(...(await bakeChunk(childOf(address, quadrant))));
    return baked;
  }

  async function bakeGroundPage(window: SampleWindow): Promise<string> {
    const { field, encoding } = order;
    const obstructing = builders.filter(({ obstruct }) => obstruct);
    const key = keyFor(obstructing, regionAround(field, window));
    const { name } = await folder.keep(`ground/${window.column}-${window.row}.${key}`, 'bin', async () => {
      const obstructed = await findObstructions(field, obstructing, window);
      return encodeGroundPage(
        { heights: readWindow(field.heights, field.width, window), obstructed },
        encoding.exponent,
      );
    });
    return name;
  }

  return {
    async begin(given: BakeOrder): Promise<void> {
      order = given;
      builders = builtInLayers(given.layout);
      for (const layer of given.layers) builders.push({ ...(await importLayer(layer)), ...layer });
      folder = new WorldFolder(given.folder, given.existing);
    },
    bakeChunk,
    bakeGroundPage,
  };
}

export type BakeService = ReturnType<typeof createBakeService>;
