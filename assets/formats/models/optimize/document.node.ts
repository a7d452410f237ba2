// A model as a glTF Transform document and back, with the parts of glTF that the library would drop.
import { Document, type GLTF, type JSONDocument, Logger, type Texture, WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';
import { fileExtension } from '../../file-kind.js';
import { damaged, quoted } from '../../refusals.js';
import { DRACO, unpackDraco } from '../gltf/draco.js';
import { lightmapIn } from '../gltf/extras.js';
import { unpack, useOneName } from '../gltf/open-document.js';
import { POINTER, pointerOf } from '../gltf/pointers.js';
import { GltfWriter } from '../gltf-writer.js';
import type { ModelScene } from '../model.js';
import type { ModelSource } from '../model-source.js';
import { readScene } from '../read-model.js';

/** Where a channel's pointer waits while the library has the document. */
const HELD_POINTER = '__pointer';

export interface OpenedModel {
  readonly document: Document;
  /** By the index of the material. */
  readonly lightmaps: ReadonlyMap<number, { readonly image: Texture; readonly sampler: GLTF.ISampler }>;
}

async function createIo(): Promise<WebIO> {
  await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
  return new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'meshopt.decoder': MeshoptDecoder, 'meshopt.encoder': MeshoptEncoder });
}

/** It is read as for a game first, so a bad file gets the same message. */
export async function openModel(source: ModelSource): Promise<OpenedModel> {
  const bytes = await source.open();
  const scene = await readScene(bytes, source);
  // What a game leaves out is still written.
  if (fileExtension(source.path) === 'obj') return { document: documentOf(scene), lightmaps: new Map() };
  source.warnings.clear();
  try {
    return await readAll(unpack(bytes, source.name), source);
  } catch (cause) {
    throw damaged(source.name, 'glTF', cause);
  }
}

async function readAll({ json, resources }: JSONDocument, source: ModelSource): Promise<OpenedModel> {
  useOneName(json);
  json.asset.version = '2.0';
  for (const file of [...(json.buffers ?? []), ...(json.images ?? [])]) {
    const { uri } = file;
    if (!uri || uri.startsWith('data:')) continue;
    try {
      resources[uri] ??= (await source.read(uri)).bytes;
    } catch (error) {
      // The scene has been read, so it does not show this image.
      if (!json.images?.includes(file)) throw error;
      source.warn(`the unused image ${quoted(uri)} cannot be read, and was left out.`);
      resources[uri] = new Uint8Array(0);
    }
  }
  const primitives = (json.meshes ?? []).flatMap((mesh) => mesh.primitives ?? []);
  await unpackDraco({ json, resources }, primitives, source);
  for (const { extensions } of primitives) delete extensions?.[DRACO];
  const isKept = (name: string): boolean =>
    name !== DRACO && ALL_EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);
  for (const name of json.extensionsUsed ?? []) {
    if (!(isKept(name) || name === DRACO || name === POINTER))
      source.warn(`its extension ${quoted(name)} was left out.`);
  }
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) json[list] = json[list]?.filter(isKept);
  for (const channel of (json.animations ?? []).flatMap(({ channels = [] }) => channels)) {
    if (pointerOf(channel)) channel.extras = { ...channel.extras, [HELD_POINTER]: pointerOf(channel) };
  }
  // A lightmap names a texture by its index, which the library does not keep.
  const sources = json.textures?.map((texture) => {
    const other = Object.values(texture.extensions ?? {})[0] as { source?: number } | undefined;
    return { ...texture, source: other?.source ?? texture.source };
  });
  const found = (json.materials ?? []).map(({ extras, name = '' }) =>
    lightmapIn(extras, name, { ...json, textures: sources }, source),
  );
  const document = await (await createIo()).readJSON({ json, resources });
  const images = document.getRoot().listTextures();
  for (const image of images) if (image.getImage()?.length === 0) image.dispose();
  const lightmaps = found.flatMap((one, at) =>
    one && !images[one.image].isDisposed() ? [[at, { image: images[one.image], sampler: one.sampler }] as const] : [],
  );
  return { document, lightmaps: new Map(lightmaps) };
}

function documentOf({ nodes }: ModelScene): Document {
  const document = new Document();
  const writer = new GltfWriter(document);
  const scene = document.createScene();
  for (const { name, parts, position } of nodes) {
    const mesh = document.createMesh(name);
    for (const part of parts) mesh.addPrimitive(writer.primitive(part.mesh, part.material));
    scene.addChild(
      document
        .createNode(name)
        .setTranslation([...position])
        .setMesh(mesh),
    );
  }
  return document;
}

/** `amend` may change the JSON before it is packed. */
export async function writeGlb(
  { document, lightmaps }: OpenedModel,
  amend: (json: GLTF.IGLTF) => void,
): Promise<Uint8Array> {
  const io = await createIo();
  const writeJson = io.writeJSON.bind(io);
  // `writeBinary` calls this, and offers no other way to the JSON.
  io.writeJSON = async (...given) => {
    const written = await writeJson(...given);
    const { json } = written;
    for (const channel of (json.animations ?? []).flatMap(({ channels }) => channels)) {
      const { [HELD_POINTER]: pointer, ...extras } = channel.extras ?? {};
      if (!pointer) continue;
      Object.assign(channel, { extras, target: { path: 'pointer', extensions: { [POINTER]: { pointer } } } });
      json.extensionsUsed = [...new Set([...(json.extensionsUsed ?? []), POINTER])];
    }
    for (const [at, { image, sampler }] of lightmaps) {
      const place = { source: document.getRoot().listTextures().indexOf(image) };
      const extension = { 'image/ktx2': 'KHR_texture_basisu', 'image/webp': 'EXT_texture_webp' }[image.getMimeType()];
      json.samplers = [...(json.samplers ?? []), sampler];
      const texture = {
        sampler: json.samplers.length - 1,
        ...(extension ? { extensions: { [extension]: place } } : place),
      };
      json.textures = [...(json.textures ?? []), texture];
      Object.assign(json.materials?.[at].extras?.lightmap as object, { index: json.textures.length - 1 });
    }
    amend(json);
    return written;
  };
  return io.writeBinary(document);
}
