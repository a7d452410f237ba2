import { MeshoptEncoder } from 'meshoptimizer/encoder';
import type { Vec3 } from '../../../engine/math/types.js';
import { boxOfPositions } from '../../geometry/bounds.js';
import { gather } from '../../geometry/gather.js';
import {
  INSTANCE,
  INSTANCE_ATTRIBUTES,
  INSTANCE_VALUES,
  type InstanceShape,
  instanceCount,
} from '../../geometry/instances.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { RockKind } from '../../materials/kinds.js';
import type { Chunk } from '../chunk.js';
import type { ArtLibrary, ChunkPart, LayerBuilder } from '../layers/layer.js';
import {
  FLOAT,
  type GltfNode,
  INSTANCING,
  MESHOPT,
  type Primitive,
  UNSIGNED_INT,
  VALUES,
  VERTEX_ATTRIBUTES,
} from '../tileset/gltf.js';
import { type GroundPage, VOID_STEPS, WORD_BYTES } from '../tileset/ground-page.js';
import type { StoredArt } from '../tileset/manifest.js';
import { packData } from '../tileset/packed-data.js';
import { GlbBuilder, INDEX_TARGET, typeOf, VERTEX_TARGET } from './glb-builder.js';
import { GltfMaterials, type StoredMaterial } from './gltf-materials.js';

/** A layer's art, and where it lies in the world's files. */
export interface EncodedArt {
  readonly art: ArtLibrary;
  readonly stored: Readonly<Record<string, StoredArt>>;
}

/** What all the files of one world share. */
export interface Encoding {
  /** Positions and heights are rounded to multiples of 2 to this power, in metres. */
  readonly exponent: number;
  /** By the layer's name. */
  readonly layers: ReadonlyMap<string, EncodedArt>;
  /** Flat colours in place of the procedural materials, for other viewers. */
  readonly standIns: Readonly<Record<RockKind | 'terrain', StoredMaterial>>;
}

/** The power of two that each attribute but the positions is rounded to. */
const EXPONENTS = {
  NORMAL: -9,
  TANGENT: -9,
  TEXCOORD_0: -13,
  TEXCOORD_1: -13,
  COLOR_0: -8,
  _COLOR_0: -8,
  ROTATION: -14,
};
/** The terrain's UVs are shading values, which need less. */
const SHADING_EXPONENT = -7;
/** Scales are in the shapes' units, whatever those are, so they keep this many bits of the largest. */
const SCALE_BITS = 15;

type InstancedPart = Extract<ChunkPart, { instances: unknown }>;

class ChunkWriter {
  readonly #encoding: Encoding;
  readonly #origin: Vec3;
  readonly #builder = new GlbBuilder();
  readonly #materials = new GltfMaterials();
  readonly #data: [layer: string, bufferView: number][] = [];
  readonly #nodes: GltfNode[] = [];
  readonly #meshes: { primitives: Primitive[] }[] = [];

  constructor(encoding: Encoding, origin: Vec3) {
    this.#encoding = encoding;
    this.#origin = origin;
  }

  addMesh(layer: string, art: string, mesh: MeshData): void {
    const exponents = {
      ...EXPONENTS,
      POSITION: this.#encoding.exponent,
      ...(this.#storedArt(layer, art).kind === 'terrain' && { TEXCOORD_0: SHADING_EXPONENT }),
    };
    const attributes: Record<string, number> = {};
    for (const { array, attribute, width } of VERTEX_ATTRIBUTES) {
      const values = mesh[array];
      const options = { width, exponent: exponents[attribute], bounded: array === 'positions' };
      if (values) attributes[attribute] = this.#builder.vertices(values, options);
    }
    const primitive = {
      attributes,
      indices: this.#builder.indices(mesh.indices),
      material: this.#materialOf(layer, art),
    };
    this.#addNode(primitive, { name: layer, ...(art !== layer && { extras: { art } }) });
  }

  /** One node for each shape. Their instances lie in common views, which compress better than many small ones. */
  addInstances(layer: string, { art, instances, values: own }: InstancedPart, level: number): void {
    const shapeOf = (instance: number): number => instances[instance * INSTANCE.stride + INSTANCE.shape];
    const order = Array.from({ length: instanceCount(instances) }, (_, instance) => instance);
    order.sort((a, b) => shapeOf(a) - shapeOf(b));
    const views = INSTANCE_ATTRIBUTES.map(({ attribute, offset, width }) => {
      const values = gather(instances, order, { width, offset, stride: INSTANCE.stride });
      const exponents = { ...EXPONENTS, TRANSLATION: this.#encoding.exponent, SCALE: 0 };
      if (attribute === 'SCALE')
        exponents.SCALE = Math.ceil(Math.log2(values.reduce((a, b) => Math.max(a, b)))) - SCALE_BITS;
      const { bufferView } = this.#builder.floatView(values, { width, exponent: exponents[attribute] });
      return { attribute: attribute as string, width: width as number, bufferView };
    });
    if (own) {
      const width = INSTANCE_VALUES;
      views.push({
        attribute: VALUES,
        width,
        bufferView: this.#builder.exactView(gather(own, order, { width }), width),
      });
    }
    for (let first = 0, count = 0; first < order.length; first += count) {
      const shape = shapeOf(order[first]);
      count = order.findLastIndex((instance) => shapeOf(instance) === shape) + 1 - first;
      const attributes = views.map(({ attribute, width, bufferView }) => {
        const place = { bufferView, byteOffset: first * width * Float32Array.BYTES_PER_ELEMENT };
        return [attribute, this.#builder.accessor({ ...place, componentType: FLOAT, count, type: typeOf(width) })];
      });
      const extensions = { [INSTANCING]: { attributes: Object.fromEntries(attributes) } };
      this.#addNode(this.#sharedShape(layer, art, shape, level), { name: layer, extensions, extras: { art, shape } });
    }
  }

  addData(layer: string, bytes: Uint8Array): void {
    this.#data.push([layer, this.#builder.plainView(bytes)]);
  }

  pack(extras: object): Uint8Array<ArrayBuffer> {
    const nodes = this.#nodes;
    const extensions = [
      ...(nodes.length > 0 ? [MESHOPT] : []),
      ...(nodes.some((node) => node.extensions) ? [INSTANCING] : []),
    ];
    return this.#builder.pack({
      asset: { version: '2.0', generator: 'Scarp' },
      extensionsUsed: extensions,
      extensionsRequired: extensions,
      extras: { ...extras, ...(this.#data.length > 0 && { data: this.#data }) },
      scene: 0,
      scenes: [nodes.length > 0 ? { nodes: [...nodes.keys()] } : {}],
      nodes,
      meshes: this.#meshes,
      ...this.#materials.json,
    });
  }

  /** A shape's mesh in the world's shared buffer, coarser for each level that the chunk is. */
  #sharedShape(layer: string, art: string, shape: number, chunkLevel: number): Primitive {
    const { buffer, shapes } = this.#storedArt(layer, art);
    const level = Math.min(chunkLevel, shapes[shape].length - 1);
    const { mesh } = ((this.#encoding.layers.get(layer) as EncodedArt).art[art].shapes as InstanceShape[])[shape]
      .levels[level];
    const file = { uri: `../${buffer?.uri}`, byteLength: buffer?.byteLength ?? 0 };
    const accessorOf = (array: string, width: number): number => {
      const [byteOffset, length] = shapes[shape][level].arrays[array];
      const [target, componentType] = array === 'indices' ? [INDEX_TARGET, UNSIGNED_INT] : [VERTEX_TARGET, FLOAT];
      const bufferView = this.#builder.sharedView(file, { byteOffset, byteLength: length * WORD_BYTES, target });
      const extremes = array === 'positions' ? boxOfPositions(mesh.positions) : {};
      return this.#builder.accessor({
        bufferView,
        componentType,
        count: length / width,
        type: typeOf(width),
        ...extremes,
      });
    };
    const attributes = VERTEX_ATTRIBUTES.filter(({ array }) => mesh[array]).map(({ array, attribute, width }) => [
      attribute,
      accessorOf(array, width),
    ]);
    return {
      attributes: Object.fromEntries(attributes),
      indices: accessorOf('indices', 1),
      material: this.#materialOf(layer, art),
    };
  }

  #materialOf(layer: string, art: string): number {
    const { material, kind = 'granite' } = this.#storedArt(layer, art);
    return this.#materials.indexOf(material ?? this.#encoding.standIns[kind]);
  }

  #storedArt(layer: string, art: string): StoredArt {
    return (this.#encoding.layers.get(layer) as EncodedArt).stored[art];
  }

  #addNode(primitive: Primitive, node: Omit<GltfNode, 'mesh' | 'translation'>): void {
    this.#nodes.push({ ...node, mesh: this.#meshes.push({ primitives: [primitive] }) - 1, translation: this.#origin });
  }
}

/** `builders` are those of the chunk's layers, in their order. */
export async function encodeChunk(
  { info, origin, layers }: Chunk,
  { builders, level, encoding }: { builders: readonly LayerBuilder[]; level: number; encoding: Encoding },
): Promise<Uint8Array> {
  await MeshoptEncoder.ready;
  const writer = new ChunkWriter(encoding, origin);
  for (const [index, { name, parts, data }] of layers.entries()) {
    for (const part of parts) {
      if ('mesh' in part) writer.addMesh(name, part.art, part.mesh);
      else writer.addInstances(name, part, level);
    }
    if (data !== undefined) writer.addData(name, builders[index].encode?.(data) ?? packData([data]));
  }
  return writer.pack({ origin, info });
}

export async function encodeGroundPage({ heights, obstructed }: GroundPage, exponent: number): Promise<Uint8Array> {
  await MeshoptEncoder.ready;
  const step = 2 ** exponent;
  const words = new Int32Array(heights.length);
  for (let at = 0; at < words.length; at++) {
    words[at] = 2 * (Number.isNaN(heights[at]) ? VOID_STEPS : Math.round(heights[at] / step)) + obstructed[at];
  }
  return MeshoptEncoder.encodeVertexBuffer(new Uint8Array(words.buffer), words.length, WORD_BYTES);
}
