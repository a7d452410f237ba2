// KHR_draco_mesh_compression. Primitives are unpacked into plain buffers before glTF Transform reads the file.
import type { GLTF, JSONDocument } from '@gltf-transform/core';
import { damaged } from '../../refusals.js';
import { Accessor, GLB_BUFFER } from '../gltf-transform.js';
import { MAX_GLTF_BYTES } from '../limits.js';
import type { ModelSource } from '../model-source.js';

export const DRACO = 'KHR_draco_mesh_compression';

const UNSIGNED_INT = 5125;
const TRIANGLES = 4;

interface Packed {
  readonly bufferView: number;
  /** Draco's number for each attribute. */
  readonly attributes: Record<string, number>;
}

export const packedOf = ({ extensions }: GLTF.IMeshPrimitive): Packed | undefined =>
  extensions?.[DRACO] as Packed | undefined;

/** Gives each packed primitive among these accessors of its own, since the file's may be shared, or miscount. */
export async function unpackDraco(
  { json, resources }: JSONDocument,
  primitives: readonly GLTF.IMeshPrimitive[],
  source: ModelSource,
): Promise<void> {
  const packedPrimitives = [...new Set(primitives)].filter(packedOf);
  if (packedPrimitives.length === 0) return;
  const { decodeDraco } = await import('../../decoders/draco.js');
  const { accessors = [], bufferViews = [], buffers = [] } = json;
  const add = (
    bytes: Uint8Array<ArrayBuffer>,
    accessor: Pick<GLTF.IAccessor, 'type' | 'componentType' | 'count' | 'normalized'>,
  ): number => {
    const uri = `__draco${buffers.length}`;
    resources[uri] = bytes;
    const buffer = buffers.push({ uri, byteLength: bytes.length }) - 1;
    return accessors.push({ ...accessor, bufferView: bufferViews.push({ buffer, byteLength: bytes.length }) - 1 }) - 1;
  };
  const unpack = async (primitive: GLTF.IMeshPrimitive): Promise<void> => {
    const packed = packedOf(primitive) as Packed;
    const { buffer, byteOffset = 0, byteLength } = bufferViews[packed.bufferView];
    const { uri = GLB_BUFFER } = buffers[buffer];
    resources[uri] ??= (await source.read(uri)).bytes;
    const semantics = Object.keys(packed.attributes).filter((semantic) =>
      Object.hasOwn(primitive.attributes, semantic),
    );
    const given = semantics.map((semantic) => accessors[primitive.attributes[semantic]]);
    const attributes = given.map(({ componentType, type }, at) => ({
      id: packed.attributes[semantics[at]],
      componentType: componentType as 5126,
      width: Accessor.getElementSize(type),
    }));
    const bytes = resources[uri].subarray(byteOffset, byteOffset + byteLength);
    const mesh = await decodeDraco({ bytes, attributes, mostBytes: MAX_GLTF_BYTES }, source.signal).catch((cause) => {
      throw damaged(`${source.name}: buffer view ${packed.bufferView}`, 'Draco mesh', cause);
    });
    for (const [at, { type, componentType, normalized }] of given.entries()) {
      primitive.attributes[semantics[at]] = add(mesh.attributes[at], {
        type,
        componentType,
        normalized,
        count: mesh.vertexCount,
      });
    }
    primitive.indices = add(mesh.indices, {
      type: 'SCALAR',
      componentType: UNSIGNED_INT,
      count: mesh.indices.length / 4,
    });
    primitive.mode = TRIANGLES;
  };
  await Promise.all(packedPrimitives.map(unpack));
}
