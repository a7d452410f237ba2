import { encodePng } from '../../formats/images/encode-png.js';
import type { InstanceShape } from '../../geometry/instances.js';
import type { Material, Pixels } from '../../geometry/material.js';
import { rockMaterial, terrainMaterial } from '../../materials/index.js';
import { type ArtLibrary, paletteOf, ROCK_KINDS, type RockKind } from '../chunk.js';
import type { StoredArt } from '../tileset/manifest.js';
import type { Encoding } from './encode.js';
import { keyOf, type WorldFolder } from './folder.node.js';
import type { StoredMaterial } from './gltf-materials.js';

/** Writes a world's shapes and images, each once however many styles use it. */
export class ArtStore {
  /** The files that the art lies in. */
  readonly names: string[] = [];
  readonly #folder: WorldFolder;

  constructor(folder: WorldFolder) {
    this.#folder = folder;
  }

  async store(library: ArtLibrary): Promise<Record<string, StoredArt>> {
    const stored: Record<string, StoredArt> = {};
    for (const [name, { kind, material, shapes }] of Object.entries(library)) {
      stored[name] = {
        kind,
        material: material && (await this.#storeMaterial(material)),
        ...(await this.#storeShapes(shapes)),
      };
    }
    return stored;
  }

  async #storeShapes(shapes: readonly InstanceShape[]): Promise<Pick<StoredArt, 'buffer' | 'shapes'>> {
    if (shapes.length === 0) return { buffer: null, shapes: [] };
    const parts: Uint8Array[] = [];
    let byteLength = 0;
    const append = (array: Float32Array | Uint32Array): [number, number] => {
      parts.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
      byteLength += array.byteLength;
      return [byteLength - array.byteLength, array.length];
    };
    const described = shapes.map(({ levels }) =>
      levels.map(({ error, mesh }) => {
        const arrays = Object.entries(mesh).flatMap(([name, array]) => (array ? [[name, append(array)]] : []));
        return { error, arrays: Object.fromEntries(arrays) };
      }),
    );
    const uri = await this.#keep(`art/rocks.${keyOf(...parts)}`, 'bin', () => Buffer.concat(parts));
    return { buffer: { uri, byteLength }, shapes: described };
  }

  async #storeMaterial(material: Material): Promise<Record<string, unknown>> {
    const stored: Record<string, unknown> = { ...material };
    for (const [slot, value] of Object.entries(material)) {
      const image: Pixels | undefined = value?.image;
      if (!image) continue;
      const stem = `art/image.${keyOf(`${image.width}x`, image.data)}`;
      stored[slot] = { ...value, image: await this.#keep(stem, 'png', () => encodePng(image)) };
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
  const flat = ({ name, baseColor, roughness }: Material): StoredMaterial => ({ name, baseColor, roughness });
  const rocks = ROCK_KINDS.map((kind) => [kind, flat(rockMaterial({ kind }))]);
  return { ...Object.fromEntries(rocks), terrain: flat(terrainMaterial({ palette: paletteOf(mainRock) })) };
}
