// Plain values and typed arrays, as JSON and a block of bytes in the container of a glb. A world keeps its styles so, for
// a game that edits it, and a layer's data. Shapes and images that the world's art holds are only referred to.
import { TYPED_ARRAYS } from '../../typed-arrays.js';
import { packGlb, padded, unpackGlb } from './gltf.js';
import type { ArtFiles } from './load-art.js';

const ARRAY_TYPES = { ...TYPED_ARRAYS, BigInt64Array, BigUint64Array };

/** Where something lies in the world's art: an image's file, or an array's file and offset. */
export interface ArtPlace {
  readonly file: string;
  readonly byteOffset?: number;
}

/** What stands in the JSON for a value that JSON cannot hold. */
type Marker =
  | { readonly $: 'number'; readonly text: string }
  | { readonly $: 'entries'; readonly entries: unknown }
  | { readonly $: 'image'; readonly file: string }
  | {
      readonly $: keyof typeof ARRAY_TYPES;
      readonly file?: string;
      readonly byteOffset: number;
      readonly length: number;
    };

export function packData(data: unknown, places: ReadonlyMap<unknown, ArtPlace> = new Map()): Uint8Array {
  const offsets = new Map<ArrayBufferView, number>();
  let byteLength = 0;
  const text = JSON.stringify(data, (_, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) return { $: 'number', text: String(value) };
    const place = places.get(value);
    if (!ArrayBuffer.isView(value)) {
      if (value?.$ !== undefined) return { $: 'entries', entries: Object.entries(value) };
      return place ? { $: 'image', ...place } : value;
    }
    if (!place && !offsets.has(value)) {
      offsets.set(value, byteLength);
      byteLength += padded(value.byteLength);
    }
    const { length } = value as Uint8Array;
    return { $: Reflect.get(value, Symbol.toStringTag), byteOffset: offsets.get(value), length, ...place };
  });
  const binary = new Uint8Array(byteLength);
  for (const [array, offset] of offsets)
    binary.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset);
  return packGlb(JSON.parse(text), binary);
}

export async function unpackData<Data>(bytes: Uint8Array, files: ArtFiles): Promise<Data> {
  const { json, binary } = unpackGlb<unknown>(bytes);

  async function resolve(marker: Marker): Promise<unknown> {
    if (marker.$ === 'number') return Number(marker.text);
    if (marker.$ === 'entries') return Object.fromEntries((await revive(marker.entries)) as []);
    if (marker.$ === 'image') return files.image(marker.file);
    const Type = ARRAY_TYPES[marker.$];
    const source = marker.file ? await files.buffer(marker.file) : binary;
    return new Type(source.slice(marker.byteOffset, marker.byteOffset + marker.length * Type.BYTES_PER_ELEMENT).buffer);
  }

  async function revive(value: unknown): Promise<unknown> {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return Promise.all(value.map(revive));
    if ('$' in value) return resolve(value as Marker);
    const entries = Object.entries(value).map(async ([name, part]) => [name, await revive(part)]);
    return Object.fromEntries(await Promise.all(entries));
  }

  return revive(json) as Promise<Data>;
}
