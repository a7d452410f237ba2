// EXT_meshopt_compression. Views are unpacked into plain buffers before glTF Transform reads the file.
import type { JSONDocument } from '@gltf-transform/core';
import type { MeshoptView } from '../../decoders/meshopt-views.js';
import { GLB_BUFFER } from '../gltf-transform.js';
import type { ModelSource } from '../model-source.js';

export const MESHOPT = 'EXT_meshopt_compression';

interface Packed extends Omit<MeshoptView, 'bytes'> {
  readonly buffer: number;
  readonly byteOffset?: number;
  readonly byteLength: number;
}

export async function unpackMeshopt({ json, resources }: JSONDocument, source: ModelSource): Promise<void> {
  const { bufferViews = [], buffers = [] } = json;
  const views = bufferViews.filter(({ extensions }) => extensions?.[MESHOPT]);
  if (views.length === 0) return;
  const jobs: MeshoptView[] = [];
  for (const { extensions = {} } of views) {
    const { buffer, byteOffset = 0, byteLength, count, byteStride, mode, filter } = extensions[MESHOPT] as Packed;
    const { uri = GLB_BUFFER } = buffers[buffer];
    resources[uri] ??= (await source.read(uri)).bytes;
    jobs.push({ bytes: resources[uri].subarray(byteOffset, byteOffset + byteLength), count, byteStride, mode, filter });
  }
  const { decodeMeshopt } = await import('../../decoders/meshopt.js');
  for (const [at, bytes] of (await decodeMeshopt(jobs, source.signal)).entries()) {
    if (bytes.length < views[at].byteLength) throw new Error('a buffer view unpacks to less than its length');
    const uri = `__meshopt${at}`;
    resources[uri] = bytes;
    const buffer = buffers.push({ uri, byteLength: bytes.length }) - 1;
    Object.assign(views[at], { buffer, byteOffset: 0, extensions: undefined });
  }
}
