import { toUrl } from '#platform/engine/io/read';
import type { Vec3 } from '../../engine/math/types.js';
import { WorkerPool } from '../../engine/workers/pool.js';
import type { WorkerSource } from '../../engine/workers/protocol.js';
import type { BiomeSettings } from '../biomes/schema.js';
import type { Pixels } from '../geometry/material.js';
import { ROCKS } from '../materials/looks.js';
import type { GroundService } from './ground.worker.js';
import type { LayerImages } from './layer-images.js';
import { type LayerLook, MAPS_LOOK, PATTERN_LOOKS } from './looks.js';
import type { PaintedPattern } from './patterns.js';
import { type GroundLayer, type GroundMaps, layersOf } from './schema.js';

export const GROUND_WORKER: WorkerSource = {
  name: 'ground',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./ground.worker.js', import.meta.url), { type: 'module' }),
};

/** A layer with every default. The colours of rock multiply the cliffs' own. */
export interface LoadedLayer extends Omit<GroundLayer, keyof LayerLook>, LayerLook {
  readonly patchColor: Vec3;
  /** Its index in `GroundArt.images`, or -1 for rock. */
  readonly image: number;
  /** That of the images that take over from afar. */
  readonly farImage: number;
}

export interface GroundArt {
  readonly layers: readonly LoadedLayer[];
  readonly images: readonly LayerImages[];
  readonly fraying: readonly Pixels[];
}

/** Generated images are kept while anything uses them, so a change of rules does not paint them again. */
const generated = new Map<string, WeakRef<object>>();

async function remembered<Images extends object>(name: string, paint: () => Promise<Images>): Promise<Images> {
  const images = (generated.get(name)?.deref() as Images | undefined) ?? (await paint());
  generated.set(name, new WeakRef(images));
  return images;
}

const inFull = (maps: GroundMaps): GroundMaps =>
  Object.fromEntries(
    Object.entries(maps).flatMap(([name, file]) => (file ? [[name, toUrl(file).href]] : [])),
  ) as unknown as GroundMaps;

function rockOf(layer: GroundLayer, usual: Vec3): LoadedLayer {
  const { color = usual, patchColor = color } = layer;
  const tintOf = ([red, green, blue]: Vec3): Vec3 => [red / usual[0], green / usual[1], blue / usual[2]];
  return { ...MAPS_LOOK, ...layer, color: tintOf(color), patchColor: tintOf(patchColor), image: -1, farImage: -1 };
}

/** Paints or loads a biome's layers in workers. It rejects with the name of a file that is refused. */
export async function loadGroundArt(settings: BiomeSettings): Promise<GroundArt> {
  const pool = new WorkerPool<GroundService>(GROUND_WORKER, {});
  const layers = layersOf(settings);
  const keyOf = ({ pattern, maps }: GroundLayer): string => pattern ?? JSON.stringify(maps);
  const distinct = new Map(layers.filter(({ pattern }) => pattern !== 'rock').map((layer) => [keyOf(layer), layer]));
  const paint = (pattern: PaintedPattern): Promise<LayerImages> =>
    remembered(pattern, () => pool.idlest.call('pattern', pattern));
  const imagesOf = ({ pattern, maps }: GroundLayer): Promise<LayerImages> =>
    maps ? pool.idlest.call('maps', inFull(maps)) : paint(pattern as PaintedPattern);
  try {
    const [fraying, images] = await Promise.all([
      remembered('fraying', () => pool.idlest.call('fraying', undefined)),
      Promise.all([...[...distinct.values()].map(imagesOf), paint('hummocks')]),
    ]);
    const loaded = layers.map((layer): LoadedLayer => {
      if (layer.pattern === 'rock') return rockOf(layer, ROCKS[settings.rock].beds[1]);
      const image = [...distinct.keys()].indexOf(keyOf(layer));
      const { color = [1, 1, 1], roughness = MAPS_LOOK.roughness } = images[image];
      const look: GroundLayer & LayerLook = {
        ...(layer.pattern ? PATTERN_LOOKS[layer.pattern] : { ...MAPS_LOOK, color, roughness }),
        ...layer,
      };
      return { patchColor: look.color, ...look, image, farImage: look.scales ? image : distinct.size };
    });
    return { layers: loaded, images, fraying };
  } finally {
    await pool.dispose();
  }
}
