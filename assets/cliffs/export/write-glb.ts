import type { Node } from '@gltf-transform/core';
import {
  Document,
  EXTMeshGPUInstancing,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRTextureTransform,
  VertexLayout,
  WebIO,
} from '../../formats/models/gltf-transform.js';
import { GltfWriter } from '../../formats/models/gltf-writer.js';
import { gather } from '../../geometry/gather.js';
import { INSTANCE, INSTANCE_ATTRIBUTES, instanceCount } from '../../geometry/instances.js';
import type { Material } from '../../geometry/material.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { Dressing } from '../dress.js';
import { cliffMaterials } from '../style/materials.js';
import { type CliffStyle, cliffRocks } from '../style/style.js';

/** Those that this file and `GltfWriter` create. */
const EXTENSIONS = [EXTMeshGPUInstancing, KHRMaterialsEmissiveStrength, KHRMaterialsUnlit, KHRTextureTransform];

/** A mesh of the surface that is exported under the cliffs. */
export interface SurfacePart {
  readonly mesh: MeshData;
  readonly material?: Material;
}

function meshNode(document: Document, writer: GltfWriter, name: string, parts: readonly SurfacePart[]): Node {
  const mesh = document.createMesh(name);
  for (const part of parts) mesh.addPrimitive(writer.primitive(part.mesh, part.material));
  return document.createNode(name).setMesh(mesh);
}

function rocksNode(document: Document, writer: GltfWriter, rocks: Float32Array, shapes: readonly SurfacePart[]): Node {
  const extension = document.createExtension(EXTMeshGPUInstancing).setRequired(true);
  const all = Array.from({ length: instanceCount(rocks) }, (_, rock) => rock);
  const group = document.createNode('rocks');
  shapes.forEach((part, shape) => {
    const own = all.filter((rock) => rocks[rock * INSTANCE.stride + INSTANCE.shape] === shape);
    if (own.length === 0) return;
    const batch = extension.createInstancedMesh();
    for (const { attribute, offset, width } of INSTANCE_ATTRIBUTES) {
      const values = gather(rocks, own, { width, offset, stride: INSTANCE.stride });
      batch.setAttribute(attribute, writer.accessor(`VEC${width}`, values));
    }
    group.addChild(
      meshNode(document, writer, `rock ${shape + 1}`, [part]).setExtension(extension.extensionName, batch),
    );
  });
  return group;
}

/** A plain float glb whose top-level nodes are `terrain`, and `cliff` and `rocks` where there are any. */
export function writeGlb(
  surface: readonly SurfacePart[],
  { meshes, rocks }: Dressing,
  style: CliffStyle,
): Promise<Uint8Array> {
  const document = new Document();
  const writer = new GltfWriter(document);
  const materials = cliffMaterials(style);
  const scene = document.createScene().addChild(meshNode(document, writer, 'terrain', surface));
  if (meshes.length > 0) {
    const parts = meshes.map(({ mesh, material }) => ({ mesh, material: materials.meshes[material] }));
    scene.addChild(meshNode(document, writer, 'cliff', parts));
  }
  if (rocks.length > 0) {
    const shapes = cliffRocks(style).map(({ levels }, shape) => ({
      mesh: levels[0].mesh,
      material: materials.rocks[shape],
    }));
    scene.addChild(rocksNode(document, writer, rocks, shapes));
  }
  document.getRoot().setDefaultScene(scene);
  // Interleaving would copy every number by itself, for a file that is imported and not drawn.
  return new WebIO().registerExtensions(EXTENSIONS).setVertexLayout(VertexLayout.SEPARATE).writeBinary(document);
}
