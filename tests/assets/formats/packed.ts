// Makes compressed files with the formats' own encoders.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import encodeWebp, { init } from '@jsquash/webp/encode.js';
import draco from 'draco3dgltf';
import { encodeToKTX2 } from 'ktx2-encoder';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { bytesOf, dataUri, gltf, saved, TRIANGLE } from './files.js';

/** Red on the left and green on the right, with the lower half of the right transparent. */
export function flag(side = 32) {
  const texel = (at) => (at % side < side / 2 ? [255, 0, 0, 255] : [0, 255, 0, at < (side * side) / 2 ? 255 : 0]);
  return {
    width: side,
    height: side,
    data: Uint8Array.from(Array.from({ length: side * side }, (_, at) => texel(at)).flat()),
  };
}

export async function webp(image, options = { lossless: 1, exact: 1 }) {
  const binary = readFileSync(createRequire(import.meta.url).resolve('@jsquash/webp/codec/enc/webp_enc_simd.wasm'));
  await init(await WebAssembly.compile(binary));
  return new Uint8Array(await encodeWebp(image, options));
}

export function ktx2(image, options = {}) {
  return encodeToKTX2(new Uint8Array(1), {
    isUASTC: false,
    generateMipmap: true,
    imageDecoder: async () => image,
    ...options,
  });
}

/** A mesh's positions and triangles, as attribute 0 of a Draco file. */
export async function dracoBytes({ positions, indices }) {
  const module = await draco.createEncoderModule();
  const [builder, mesh, output] = [new module.MeshBuilder(), new module.Mesh(), new module.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, indices.length / 3, indices);
  builder.AddFloatAttributeToMesh(mesh, module.POSITION, positions.length / 3, 3, positions);
  const length = new module.Encoder().EncodeMeshToDracoBuffer(mesh, output);
  return Uint8Array.from({ length }, (_, at) => output.GetValue(at));
}

export function savedDraco(bytes, count) {
  const extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } } };
  const json = {
    ...gltf({ meshes: [{ primitives: [{ attributes: { POSITION: 0 }, extensions }] }] }),
    extensionsUsed: Object.keys(extensions),
    extensionsRequired: Object.keys(extensions),
    accessors: [{ type: 'VEC3', componentType: 5126, count }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length, uri: dataUri(bytes) }],
  };
  return saved({ 'model.gltf': JSON.stringify(json) });
}

export async function meshoptBytes(positions) {
  await MeshoptEncoder.ready;
  return MeshoptEncoder.encodeGltfBuffer(bytesOf(positions), positions.length / 3, 12, 'ATTRIBUTES');
}

export function savedMeshopt(bytes, count) {
  const packed = { buffer: 0, byteLength: bytes.length, byteStride: 12, count, mode: 'ATTRIBUTES' };
  const json = {
    ...gltf({}),
    extensionsUsed: ['KHR_meshopt_compression'],
    extensionsRequired: ['KHR_meshopt_compression'],
    accessors: [{ type: 'VEC3', componentType: 5126, count, bufferView: 0 }],
    bufferViews: [{ buffer: 1, byteLength: 12 * count, extensions: { KHR_meshopt_compression: packed } }],
    buffers: [{ byteLength: bytes.length, uri: dataUri(bytes) }, { byteLength: 12 * count }],
  };
  return saved({ 'model.gltf': JSON.stringify(json) });
}

/** An unlit triangle over half of the unit square, whose texture has its image in an extension. */
export function texturedJson(extension, uri) {
  const names = [extension, 'KHR_materials_unlit'].filter(Boolean);
  const json = {
    extensionsUsed: names,
    extensionsRequired: names,
    images: [{ uri }],
    textures: [extension ? { extensions: { [extension]: { source: 0 } } } : { source: 0 }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions: { KHR_materials_unlit: {} } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
  };
  return JSON.stringify(gltf(json, [TRIANGLE, ['VEC2', Float32Array.of(0, 0, 1, 0, 0, 1)]]));
}
