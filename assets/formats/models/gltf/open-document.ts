import type { Document, GLTF, JSONDocument } from '@gltf-transform/core';
import { startsWith, viewOf } from '../../bytes.js';
import { badFile, quoted } from '../../refusals.js';
import {
  EXTMeshGPUInstancing,
  GLB_BUFFER,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRMaterialsVariants,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureTransform,
  Logger,
  WebIO,
} from '../gltf-transform.js';
import type { ModelSource } from '../model-source.js';
import { checkJson } from './check-json.js';
import { DRACO, unpackDraco } from './draco.js';
import { takeInterleaved } from './interleaved.js';
import { MESHOPT, unpackMeshopt } from './meshopt.js';
import { PHYSICAL_EXTENSIONS } from './physical.js';
import { POINTER } from './pointers.js';
import { BLANK_URI, blankUnused } from './unused.js';
import { renumberUvSets } from './uv-sets.js';

const EXTENSIONS = [
  EXTMeshGPUInstancing,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRMaterialsVariants,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureTransform,
];

/** Those that give a texture another image, best first. */
const IMAGE_EXTENSIONS = ['KHR_texture_basisu', 'EXT_texture_webp'];
/** Metadata, which changes nothing that is drawn. */
const XMP = ['KHR_xmp', 'KHR_xmp_json_ld'];
const READ_FROM_JSON = [...PHYSICAL_EXTENSIONS, ...IMAGE_EXTENSIONS, ...XMP, POINTER, DRACO, MESHOPT];
/** Without one of these a model only looks plainer, or does less, so it is read even if it requires them. */
const DISPENSABLE = /^(KHR_materials_|KHR_interactivity$|KHR_node_(hover|select)ability$|EXT_lights_)/;

/** Where the fields of a glb's header and of its first chunk lie. */
const GLB = { version: 4, length: 8, jsonLength: 12, json: 20, chunkHeaderBytes: 8 } as const;

/** Reads a file and those that its scene needs. The JSON comes too, since `extras` refer to textures by their index. */
export async function openDocument(
  bytes: Uint8Array<ArrayBuffer>,
  source: ModelSource,
): Promise<{ document: Document; json: GLTF.IGLTF }> {
  const { json, resources } = unpack(bytes, source.name);
  checkVersion(json, source.name);
  useOneName(json);
  checkExtensions(json, source);
  checkJson(json, source.name);
  for (const texture of json.textures ?? []) {
    const given = IMAGE_EXTENSIONS.map((name) => texture.extensions?.[name] as { source?: number } | undefined);
    texture.source = given.find((extension) => extension?.source !== undefined)?.source ?? texture.source;
  }
  const primitives = blankUnused(json, source);
  const references = [...(json.buffers ?? []), ...(json.images ?? [])].flatMap(({ uri }) => uri ?? []);
  const external = [...new Set(references)].filter((uri) => uri !== BLANK_URI && !uri.startsWith('data:'));
  const files = await source.track(
    'files',
    external.map(async (uri) => [uri, (await source.read(uri)).bytes] as const),
  );
  const allResources = { ...resources, [BLANK_URI]: new Uint8Array(0), ...Object.fromEntries(files) };
  checkBufferLengths(json, allResources, source.name);
  await unpackMeshopt({ json, resources: allResources }, source);
  await unpackDraco({ json, resources: allResources }, primitives, source);
  renumberUvSets(json, primitives);
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(EXTENSIONS);
  // glTF Transform takes no other version.
  json.asset.version = '2.0';
  // Nor need it know those that are read from the JSON.
  json.extensionsRequired = json.extensionsRequired?.filter((name) => !READ_FROM_JSON.includes(name));
  const putInterleaved = takeInterleaved({ json, resources: allResources });
  const document = await io.readJSON({ json, resources: allResources });
  putInterleaved(document);
  return { document, json };
}

/** glTF Transform can unpack a glb too, but not one that refers to other files, and it overlooks a missing end. */
export function unpack(bytes: Uint8Array<ArrayBuffer>, name: string): JSONDocument {
  const parse = (text: Uint8Array): GLTF.IGLTF => JSON.parse(new TextDecoder().decode(text));
  if (!startsWith(bytes, 'glTF')) return { json: parse(bytes), resources: {} };
  if (bytes.length < GLB.json) throw new Error('it ends within its header');
  const view = viewOf(bytes);
  const version = view.getUint32(GLB.version, true);
  if (version !== 2) throw badFile(name, `this is glTF ${version}, and Scarp reads glTF 2. Export it again.`);
  const length = view.getUint32(GLB.length, true);
  if (bytes.length < length) throw new Error(`it has ${bytes.length} of its ${length} bytes`);
  const jsonEnd = GLB.json + view.getUint32(GLB.jsonLength, true);
  const binary = bytes.subarray(jsonEnd + GLB.chunkHeaderBytes, length);
  return { json: parse(bytes.subarray(GLB.json, jsonEnd)), resources: { [GLB_BUFFER]: binary } };
}

/** A later minor version only adds what a reader may ignore, unless the file's `minVersion` says that it may not. */
function checkVersion(json: GLTF.IGLTF, name: string): void {
  if (!json?.asset) throw badFile(name, 'this is JSON, but not glTF: it has no "asset".');
  const [version, least] = [json.asset.version, json.asset.minVersion ?? '2.0'].map(String);
  if (!/^2(\.\d+)*$/.test(version)) throw badFile(name, `this is glTF ${quoted(version)}, and Scarp reads glTF 2.`);
  if (Number.parseFloat(least) > 2) {
    throw badFile(
      name,
      `it needs a reader of glTF ${quoted(least)} (its minVersion), and Scarp reads 2.0. Export it as that.`,
    );
  }
}

/** KHR_meshopt_compression only adds to the older extension, and one decoder reads both. */
export function useOneName(json: GLTF.IGLTF): void {
  const [newer, older] = ['KHR_meshopt_compression', MESHOPT];
  if (!json.extensionsUsed?.includes(newer)) return;
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    json[list] = json[list]?.map((name) => (name === newer ? older : name));
  }
  for (const { extensions } of [...(json.buffers ?? []), ...(json.bufferViews ?? [])]) {
    if (extensions?.[newer]) extensions[older] = extensions[newer];
  }
}

function checkExtensions(json: GLTF.IGLTF, source: ModelSource): void {
  const known = [...EXTENSIONS.map(({ EXTENSION_NAME }) => EXTENSION_NAME), ...READ_FROM_JSON];
  const unknown = (names: readonly string[] = []): string[] =>
    names.filter((name) => !known.includes(name)).map(quoted);
  json.extensionsRequired = json.extensionsRequired?.filter((name) => !DISPENSABLE.test(name));
  const required = unknown(json.extensionsRequired);
  if (required.length > 0) {
    throw badFile(source.name, `it requires ${required.join(' and ')}, which Scarp lacks. Export it without.`);
  }
  for (const name of unknown(json.extensionsUsed)) source.warn(`its optional extension ${name} was ignored.`);
}

function checkBufferLengths(json: GLTF.IGLTF, resources: JSONDocument['resources'], name: string): void {
  for (const [index, view] of (json.bufferViews ?? []).entries()) {
    const { uri } = (json.buffers ?? [])[view.buffer];
    const data = resources[uri ?? GLB_BUFFER];
    const end = (view.byteOffset ?? 0) + view.byteLength;
    // A compressed view lies in a buffer that exists only once it is unpacked.
    if (view.extensions?.EXT_meshopt_compression || end <= (data?.length ?? dataUriBytes(uri))) continue;
    const buffer = data && uri ? quoted(uri) : `buffer ${view.buffer}`;
    throw badFile(name, `${buffer} is cut off: buffer view ${index} needs ${end} bytes of it.`);
  }
}

function dataUriBytes(uri = ''): number {
  const base64Characters = uri.length - uri.indexOf(',') - 1 - Number(uri.endsWith('=')) - Number(uri.endsWith('=='));
  return Math.floor((3 * base64Characters) / 4);
}
