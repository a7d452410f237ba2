import type { InstanceShape } from '../../geometry/instances.js';
import type { Material, Pixels } from '../../geometry/material.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { Art, ArtLibrary } from '../layers/layer.js';
import type { StoredArt } from './manifest.js';
import { checkedMesh } from './sound-mesh.js';

export interface ArtFiles {
  buffer(name: string): Promise<Uint8Array>;
  image(name: string): Promise<Pixels>;
}

/** Loads each file only the first time that it is asked for. */
export function once<Value>(load: (name: string) => Promise<Value>): (name: string) => Promise<Value> {
  const known = new Map<string, Promise<Value>>();
  return (name) => {
    if (!known.has(name)) known.set(name, load(name));
    return known.get(name) as Promise<Value>;
  };
}

function shapesIn({ buffer, byteOffset }: Uint8Array, stored: StoredArt['shapes']): InstanceShape[] {
  return stored.map((levels) => ({
    levels: levels.map(({ error, topology, arrays }) => {
      const entries = Object.entries(arrays).map(([name, [offset, length]]) => {
        const Type = name === 'indices' ? Uint32Array : Float32Array;
        return [name, new Type(buffer as ArrayBuffer, byteOffset + offset, length)];
      });
      return {
        error,
        mesh: checkedMesh({ ...Object.fromEntries(entries), ...(topology && { topology }) } as MeshData),
      };
    }),
  }));
}

/** A world is data, so it brings no shader code. */
export function withoutShaders(material: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(material).filter(([, value]) => value?.wgsl === undefined));
}

async function materialOf(stored: Record<string, unknown>, files: ArtFiles): Promise<Material> {
  const material = withoutShaders(stored);
  for (const [slot, value] of Object.entries(material)) {
    if (slot === 'physical' && value) material[slot] = await materialOf(value as typeof stored, files);
    const name = (value as { image?: unknown } | null)?.image;
    if (typeof name === 'string') material[slot] = { ...(value as object), image: await files.image(name) };
  }
  return material;
}

/** Loads a world's shared shapes and materials, one file at a time. */
export async function loadArt(stored: Readonly<Record<string, StoredArt>>, files: ArtFiles): Promise<ArtLibrary> {
  const library: [string, Art][] = [];
  for (const [name, { material, buffer, shapes, ...rest }] of Object.entries(stored)) {
    const art = {
      ...rest,
      material: material && (await materialOf(material, files)),
      shapes: buffer ? shapesIn(await files.buffer(buffer.uri), shapes) : [],
    };
    library.push([name, art]);
  }
  return Object.fromEntries(library);
}
