import type { Vec3 } from '../../../engine/math/types.js';
import type { CliffLayout } from '../../cliffs/index.js';
import { encodePng } from '../../formats/images/encode-png.js';
import type { InstanceShape } from '../../geometry/instances.js';
import type { Material, Pixels } from '../../geometry/material.js';
import type { PhysicalProperties } from '../../geometry/physical.js';
import { paletteOf, ROCK_KINDS, type RockKind } from '../../materials/kinds.js';
import { PALETTES, ROCKS } from '../../materials/looks.js';
import type { Shaping } from '../../terrain/shaping/shaping.js';
import type { ArtLibrary } from '../layers/layer.js';
import { withoutShaders } from '../tileset/load-art.js';
import type { StoredArt } from '../tileset/manifest.js';
import { type ArtPlace, packData } from '../tileset/packed-data.js';
import type { Encoding } from './encode.js';
import { keyOf, type WorldFolder } from './folder.node.js';
import type { StoredMaterial } from './gltf-materials.js';

const STAND_IN_ROUGHNESS = 0.9;

/** Writes a world's shapes and images, each once however many styles use it. */
export class ArtStore {
  /** The files that the art lies in. */
  readonly names: string[] = [];
  readonly #folder: WorldFolder;
  readonly #places = new Map<unknown, ArtPlace>();

  constructor(folder: WorldFolder) {
    this.#folder = folder;
  }

  async store(library: ArtLibrary): Promise<Record<string, StoredArt>> {
    const stored: Record<string, StoredArt> = {};
    for (const [name, { kind, castShadow, collider, material = null, shapes = [] }] of Object.entries(library)) {
      stored[name] = {
        kind,
        castShadow,
        collider,
        material: material && (await this.#storeMaterial(material)),
        ...(await this.#storeShapes(shapes)),
      };
    }
    return stored;
  }

  /** Call it after `store`, so that it can refer to the art. Returns the file's name. */
  storeLayout(layout: CliffLayout): Promise<string> {
    const bytes = packData(layout, this.#places);
    return this.#keep(`art/styles.${keyOf(bytes)}`, 'bin', () => bytes);
  }

  storeShaping(shaping: Shaping): Promise<string> {
    const bytes = packData(shaping);
    return this.#keep(`art/shaping.${keyOf(bytes)}`, 'bin', () => bytes);
  }

  async #storeShapes(shapes: readonly InstanceShape[]): Promise<Pick<StoredArt, 'buffer' | 'shapes'>> {
    if (shapes.length === 0) return { buffer: null, shapes: [] };
    const parts: Uint8Array[] = [];
    const offsets = new Map<unknown, number>();
    let byteLength = 0;
    const append = (array: Float32Array | Uint32Array): [number, number] => {
      if (!offsets.has(array)) {
        offsets.set(array, byteLength);
        parts.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
        byteLength += array.byteLength;
      }
      return [offsets.get(array) as number, array.length];
    };
    const described = shapes.map(({ levels }) =>
      levels.map(({ error, mesh: { topology, ...mesh } }) => {
        const arrays = Object.entries(mesh).flatMap(([name, array]) => (array ? [[name, append(array)]] : []));
        return { error, topology, arrays: Object.fromEntries(arrays) };
      }),
    );
    const uri = await this.#keep(`art/rocks.${keyOf(...parts)}`, 'bin', () => Buffer.concat(parts));
    for (const [array, byteOffset] of offsets) this.#places.set(array, { file: uri, byteOffset });
    return { buffer: { uri, byteLength }, shapes: described };
  }

  async #storeMaterial(material: Material | PhysicalProperties): Promise<Record<string, unknown>> {
    const stored = withoutShaders(material);
    for (const [slot, value] of Object.entries(material)) {
      if (slot === 'physical' && value) stored[slot] = await this.#storeMaterial(value);
      // JSON cannot hold it, and it is the default wherever it is allowed.
      if (value === Infinity) delete stored[slot];
      const image: Pixels | undefined = value?.image;
      if (!image) continue;
      const stem = `art/image.${keyOf(`${image.width}x`, image.data)}`;
      const file = await this.#keep(stem, 'png', () => encodePng(image));
      this.#places.set(image, { file });
      stored[slot] = { ...value, image: file };
    }
    return stored;
  }

  async #keep(stem: string, extension: string, make: () => Uint8Array): Promise<string> {
    const name =
      this.names.find((one) => one.startsWith(stem)) ?? (await this.#folder.keep(stem, extension, make)).name;
    this.names.push(name);
    return name;
  }
}

export function standInsFor(mainRock: RockKind): Encoding['standIns'] {
  const flat = (name: string, baseColor: Vec3): StoredMaterial => ({ name, baseColor, roughness: STAND_IN_ROUGHNESS });
  const rocks = ROCK_KINDS.map((kind) => [kind, flat(kind, ROCKS[kind].beds[1])]);
  return { ...Object.fromEntries(rocks), terrain: flat('terrain', PALETTES[paletteOf(mainRock)].soil) };
}
