import load from '#decoders/draco';
import { serve } from '../../../engine/workers/serve.js';
import { transferred } from '../../../engine/workers/transfer.js';

/** By glTF's `componentType`: Draco's name for it, and its bytes. */
const TYPES = {
  5120: ['DT_INT8', 1],
  5121: ['DT_UINT8', 1],
  5122: ['DT_INT16', 2],
  5123: ['DT_UINT16', 2],
  5125: ['DT_UINT32', 4],
  5126: ['DT_FLOAT32', 4],
} as const;

export interface DracoJob {
  readonly bytes: Uint8Array;
  readonly attributes: readonly {
    readonly id: number;
    readonly componentType: keyof typeof TYPES;
    readonly width: number;
  }[];
  readonly mostBytes: number;
}

export interface DracoMesh {
  readonly vertexCount: number;
  /** The bytes of 32-bit indices, and of each attribute that was asked for. */
  readonly indices: Uint8Array<ArrayBuffer>;
  readonly attributes: readonly Uint8Array<ArrayBuffer>[];
}

let loading: ReturnType<typeof load> | undefined;

async function decode({ bytes, attributes, mostBytes }: DracoJob): Promise<DracoMesh> {
  loading ??= load();
  const draco = await loading;
  const [decoder, mesh] = [new draco.Decoder(), new draco.Mesh()];
  let total = 0;
  const take = (length: number, fill: (at: number) => boolean): Uint8Array<ArrayBuffer> => {
    total += length;
    if (total > mostBytes) throw new Error(`it unpacks to over ${mostBytes} bytes`);
    const at = draco._malloc(length);
    try {
      if (!fill(at)) throw new Error('its values do not fit their type');
      return draco.HEAPU8.slice(at, at + length);
    } finally {
      draco._free(at);
    }
  };
  try {
    const status = decoder.DecodeArrayToMesh(
      new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length),
      bytes.length,
      mesh,
    );
    if (!status.ok()) throw new Error(status.error_msg());
    const vertexCount = mesh.num_points();
    const indexBytes = 3 * Uint32Array.BYTES_PER_ELEMENT * mesh.num_faces();
    return {
      vertexCount,
      indices: take(indexBytes, (at) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, at)),
      attributes: attributes.map(({ id, componentType, width }) => {
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        if (!attribute.ptr || attribute.num_components() !== width)
          throw new Error(`it has no attribute ${id} of that type`);
        const [type, size] = TYPES[componentType];
        const length = vertexCount * width * size;
        return take(length, (at) =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type], length, at),
        );
      }),
    };
  } catch (error) {
    // One that has trapped is in no state to go on.
    loading = undefined;
    throw error;
  } finally {
    if (loading) for (const object of [mesh, decoder]) draco.destroy(object);
  }
}

const service = { decode: async (job: DracoJob) => transferred(await decode(job)) };
export type DracoService = typeof service;

serve(service);
