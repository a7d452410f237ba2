import { MeshoptDecoder } from 'meshoptimizer/decoder';

/** A buffer view as the extension describes it, with its packed bytes. */
export interface MeshoptView {
  readonly bytes: Uint8Array;
  readonly count: number;
  readonly byteStride: number;
  readonly mode: string;
  readonly filter?: string;
}

/** Decodes on this thread. */
export async function decodeViews(views: readonly MeshoptView[]): Promise<Uint8Array<ArrayBuffer>[]> {
  await MeshoptDecoder.ready;
  return views.map(({ bytes, count, byteStride, mode, filter }) => {
    const unpacked = new Uint8Array(count * byteStride);
    MeshoptDecoder.decodeGltfBuffer(unpacked, count, byteStride, bytes, mode, filter);
    return unpacked;
  });
}
