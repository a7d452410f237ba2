import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { Vec3 } from '../../../engine/math/types.js';
import { INSTANCE, INSTANCE_ATTRIBUTES, INSTANCE_VALUES } from '../../geometry/instances.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { ChunkPart } from '../layers/layer.js';
import {
  type ChunkJson,
  type Compression,
  type GltfNode,
  INSTANCING,
  MESHOPT,
  unpackGlb,
  VALUES,
  VERTEX_ATTRIBUTES,
} from './gltf.js';
import { allFinite, checkedMesh } from './sound-mesh.js';

/** No meshopt stream of the kinds that chunks hold unpacks to more than this multiple of its size. */
const MAX_PACKING_RATIO = 64;

/** A chunk as its file has it. A layer's data is still encoded. */
export interface StoredChunk {
  readonly origin: Vec3;
  readonly layers: readonly { readonly name: string; readonly parts: ChunkPart[]; readonly data?: Uint8Array }[];
}

const attributesOf = (node: GltfNode): Record<string, number> => node.extensions?.[INSTANCING].attributes ?? {};

function interleave(values: Float32Array, width: number, instances: Float32Array, start: number): void {
  for (let from = 0, to = start; from < values.length; to += INSTANCE.stride) {
    for (let part = 0; part < width; part++) instances[to + part] = values[from++];
  }
}

/** Decodes each of a file's buffer views once, when it is first asked for. */
class ChunkReader {
  readonly #json: Required<ChunkJson>;
  readonly #binary: Uint8Array;
  readonly #views: ArrayBuffer[] = [];

  constructor(json: ChunkJson, binary: Uint8Array) {
    this.#json = json as Required<ChunkJson>;
    this.#binary = binary;
  }

  mesh({ mesh }: GltfNode): MeshData {
    const { attributes, indices } = this.#json.meshes[mesh].primitives[0];
    const arrays = VERTEX_ATTRIBUTES.filter(({ attribute }) => attribute in attributes).map(
      ({ array, attribute, width }) => [array, this.#floats(attributes[attribute], width)],
    );
    return checkedMesh({ ...Object.fromEntries(arrays), indices: new Uint32Array(this.#viewOf(indices)) });
  }

  /** Joins the nodes of one batch, which hold a shape each. */
  instances(nodes: readonly GltfNode[]): Float32Array {
    const counts = nodes.map((node) => this.#floats(attributesOf(node).TRANSLATION, 3).length / 3);
    const instances = new Float32Array(INSTANCE.stride * counts.reduce((sum, count) => sum + count));
    let first = 0;
    nodes.forEach((node, index) => {
      for (const { attribute, offset, width } of INSTANCE_ATTRIBUTES) {
        const values = this.#floats(attributesOf(node)[attribute], width);
        interleave(values, width, instances, first * INSTANCE.stride + offset);
      }
      for (const end = first + counts[index]; first < end; first++) {
        instances[first * INSTANCE.stride + INSTANCE.shape] = node.extras?.shape ?? 0;
      }
    });
    if (!allFinite(instances)) throw new Error('an instance has a number that is not finite');
    return instances;
  }

  /** The same for their own values, if any of them has those. */
  values(nodes: readonly GltfNode[]): Float32Array | undefined {
    if (!nodes.some((node) => VALUES in attributesOf(node))) return undefined;
    const lists = nodes.map((node) => {
      const { TRANSLATION: positions, [VALUES]: values } = attributesOf(node);
      const { length } = this.#floats(positions, 3);
      return values === undefined
        ? new Float32Array((INSTANCE_VALUES * length) / 3)
        : this.#floats(values, INSTANCE_VALUES);
    });
    return Float32Array.from(lists.flatMap((list) => [...list]));
  }

  bytes(bufferView: number): Uint8Array {
    const { byteOffset, byteLength } = this.#json.bufferViews[bufferView];
    return this.#binary.slice(byteOffset, byteOffset + byteLength);
  }

  #floats(accessor: number, width: number): Float32Array {
    const { byteOffset = 0, count } = this.#json.accessors[accessor];
    return new Float32Array(this.#viewOf(accessor), byteOffset, count * width);
  }

  #viewOf(accessor: number): ArrayBuffer {
    const { bufferView } = this.#json.accessors[accessor];
    this.#views[bufferView] ??= this.#decode(this.#json.bufferViews[bufferView].extensions?.[MESHOPT] as Compression);
    return this.#views[bufferView];
  }

  #decode({ byteOffset, byteLength, byteStride, count, mode, filter }: Compression): ArrayBuffer {
    const source = this.#binary.subarray(byteOffset, byteOffset + byteLength);
    if (!(count * byteStride <= MAX_PACKING_RATIO * source.length))
      throw new Error('a buffer claims more than it holds');
    const decoded = new Uint8Array(count * byteStride);
    MeshoptDecoder.decodeGltfBuffer(decoded, count, byteStride, source, mode, filter);
    return decoded.buffer;
  }
}

/** Reads a chunk's own geometry. The shapes of its instances come from the world's art, which is loaded once. */
export async function decodeChunk(glb: Uint8Array): Promise<StoredChunk> {
  await MeshoptDecoder.ready;
  const { json, binary } = unpackGlb(glb);
  const reader = new ChunkReader(json, binary);
  const { nodes = [], extras } = json;
  const { origin } = extras;
  if (!(origin.length === 3 && origin.every(Number.isFinite))) throw new Error('its origin is not a point');
  const views = new Map(extras.data);
  const layers = [...new Set([...nodes.map(({ name }) => name), ...views.keys()])].map((name) => {
    const view = views.get(name);
    const parts = partsOf(
      reader,
      nodes.filter((node) => node.name === name),
    );
    return { name, parts, data: view === undefined ? undefined : reader.bytes(view) };
  });
  return { origin, layers };
}

function partsOf(reader: ChunkReader, nodes: readonly GltfNode[]): ChunkPart[] {
  const artOf = (node: GltfNode): string => node.extras?.art ?? node.name;
  const instanced = nodes.filter((node) => node.extensions);
  return [
    ...nodes.filter((node) => !node.extensions).map((node) => ({ art: artOf(node), mesh: reader.mesh(node) })),
    ...[...new Set(instanced.map(artOf))].map((art) => {
      const batch = instanced.filter((node) => artOf(node) === art);
      return { art, instances: reader.instances(batch), values: reader.values(batch) };
    }),
  ];
}
