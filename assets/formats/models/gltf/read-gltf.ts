import type * as gltf from '@gltf-transform/core';
import type { MappingList, Variant, Visibility } from '@gltf-transform/extensions';
import { messageOf, ScarpError } from '../../../../engine/errors.js';
import { INSTANCE } from '../../../geometry/instances.js';
import { coarserLevels } from '../../../geometry/levels.js';
import type { Material } from '../../../geometry/material.js';
import type { MeshData } from '../../../geometry/mesh.js';
import { badFile, damaged, pastLimit, quoted } from '../../refusals.js';
import type { Deformation, Skin } from '../deformation.js';
import { MAX_MORPHED_VERTICES } from '../limits.js';
import { type ModelNode, type ModelPart, type ModelScene, NO_POSE, type Pose } from '../model.js';
import type { ModelSource } from '../model-source.js';
import { instancePose } from '../placements.js';
import { attachmentsOf } from './attachments.js';
import { readClips } from './clips.js';
import { influencesOf, inverseBindsOf, targetsOf } from './deformation.js';
import { cornersOf, geometryOf, isDrawn, topologyOf } from './geometry.js';
import { instancesOf } from './instancing.js';
import { storedLevels } from './levels.js';
import { DEFAULT_MATERIAL, readMaterials } from './materials.js';
import { openDocument } from './open-document.js';
import { inRestPose, restMatrices } from './rest-pose.js';

/** Reads the default scene of a glTF or glb file. */
export async function readGltf(bytes: Uint8Array<ArrayBuffer>, source: ModelSource): Promise<ModelScene> {
  try {
    const file = await openDocument(bytes, source);
    const root = file.document.getRoot();
    checkNoLoops(file.json, source.name);
    const nodes = sceneNodes(root);
    const primitives = nodes.flatMap((node) => node.getMesh()?.listPrimitives() ?? []);
    const used = new Set(
      primitives.flatMap((primitive) =>
        [primitive, ...mappingsOf(primitive)].flatMap((user) => user.getMaterial() ?? []),
      ),
    );
    const builder = new SceneBuilder(await readMaterials([...used], file, source), root.listAccessors(), source);
    for (const node of nodes) builder.add(node);
    builder.findJoints();
    const clips = readClips(file, builder, source);
    const cameraNodes = root.listCameras().flatMap((camera) => nodes.filter((node) => node.getCamera() === camera));
    const { variants } = (file.json.extensions?.KHR_materials_variants ?? {}) as { variants?: { name?: string }[] };
    const scene = { nodes: builder.nodes, clips, cameraNode: builder.indices.get(cameraNodes[0]) };
    return variants ? { ...scene, variants: variants.map(({ name = '' }) => name) } : scene;
  } catch (cause) {
    throw damaged(source.name, 'glTF', cause);
  }
}

/** Nodes are peeled off from the top. Any that remain lie on a loop, or below one. */
function checkNoLoops({ nodes = [] }: gltf.GLTF.IGLTF, name: string): void {
  const children = nodes.flatMap((node) => node.children ?? []);
  const hasParent = new Set(children);
  if (hasParent.size < children.length) throw badFile(name, 'a node has two parents, which glTF forbids.');
  const reached = new Set([...nodes.keys()].filter((node) => !hasParent.has(node)));
  for (const node of reached) for (const child of nodes[node].children ?? []) reached.add(child);
  if (reached.size < nodes.length) throw badFile(name, 'a node is its own ancestor, which glTF forbids.');
}

/** Parents first. A file with no scene shows all its nodes. */
function sceneNodes(root: gltf.Root): gltf.Node[] {
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  const nodes = new Set(scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode()));
  for (const node of nodes) for (const child of node.listChildren()) nodes.add(child);
  return [...nodes];
}

class SceneBuilder {
  readonly nodes: ModelNode[] = [];
  readonly indices = new Map<gltf.Node | null, number>();
  /** The parts that have each material. */
  readonly users = new Map<gltf.Material | null, { node: number; part: number }[]>();
  /** Wherever each node's own visibility is listed. */
  readonly flags = new Map<gltf.Node, { node: number; path: string }[]>();
  /** For each node, those at or above it that state their visibility. */
  readonly #flagged = new Map<gltf.Node | null, readonly gltf.Node[]>();
  readonly #materials: ReadonlyMap<gltf.Material | null, Material>;
  /** Its own, since a material keeps its model in memory. */
  readonly #defaultMaterial = { ...DEFAULT_MATERIAL };
  readonly #unlit = new Map<Material, Material>();
  readonly #accessors: readonly gltf.Accessor[];
  readonly #source: ModelSource;
  readonly #accessorIds = new Map<gltf.Accessor | gltf.PrimitiveTarget | null, number>();
  /** Primitives that differ only in their material have one geometry. */
  readonly #geometries = new Map<string, MeshData>();
  readonly #skins = new Map<gltf.Skin, Skin & { joints: number[] }>();

  constructor(
    materials: ReadonlyMap<gltf.Material, Material>,
    accessors: readonly gltf.Accessor[],
    source: ModelSource,
  ) {
    this.#accessors = accessors;
    this.#materials = materials;
    this.#source = source;
  }

  add(node: gltf.Node): void {
    const index = this.nodes.length;
    const name = node.getName() || (node.getMesh()?.getName() ?? '');
    const weights = weightsOf(node);
    const primitives = drawnPrimitives(node);
    const parts = this.#partsOf(node, primitives, name, weights);
    const skinned = node.getSkin() !== null;
    const instances = skinned ? undefined : instancesOf(node);
    // Only its joints place a skinned mesh, so it lies unposed at the top: in a second node, if its own is needed.
    const split = skinned && placesOthers(node);
    const place = skinned && !split ? NO_POSE : { parent: this.indices.get(node.getParentNode()), ...poseOf(node) };
    const flagged = [...(this.#flagged.get(node.getParentNode()) ?? []), ...(flagOf(node) === undefined ? [] : [node])];
    this.#flagged.set(node, flagged);
    const flags = flagged.length > 0 ? { visibility: flagged.map((one) => flagOf(one) as boolean) } : {};
    this.indices.set(node, index);
    this.nodes.push({
      name,
      ...place,
      parts: split ? [] : parts,
      ...(weights.length > 0 && { weights }),
      ...(instances && { instances: instances.upright }),
      ...attachmentsOf(node, this.#source),
      ...flags,
    });
    if (split) this.nodes.push({ name, ...NO_POSE, parts, ...flags });
    for (let at = 0; instances && at < instances.mirrored.length; at += INSTANCE.stride) {
      this.nodes.push({ name, parent: index, ...instancePose(instances.mirrored, at), parts, ...flags });
    }
    for (let holder = index; holder < this.nodes.length; holder++) {
      for (const [place, owner] of flagged.entries()) {
        const flag = { node: holder, path: `visibility.${place}` };
        if (!this.flags.get(owner)?.push(flag)) this.flags.set(owner, [flag]);
      }
    }
    for (let holder = index + Number(split); holder < this.nodes.length; holder++) {
      for (const [part, primitive] of primitives.entries()) {
        const users = this.users.get(primitive.getMaterial()) ?? [];
        users.push({ node: holder, part });
        this.users.set(primitive.getMaterial(), users);
      }
    }
  }

  /** Once every node has its index. */
  findJoints(): void {
    for (const [given, skin] of this.#skins) {
      skin.joints = given.listJoints().map((joint) => this.indices.get(joint) ?? -1);
      if (skin.joints.includes(-1)) throw new Error('a skin has a joint that is not in its scene');
    }
  }

  #partsOf(
    node: gltf.Node,
    primitives: readonly gltf.Primitive[],
    name: string,
    weights: readonly number[],
  ): ModelPart[] {
    if (!node.getMesh()) return [];
    const skin = node.getSkin();
    const matrices = skin && restMatrices(skin.listJoints(), this.#skin(skin).inverseBinds);
    return primitives.map((primitive) => {
      const variants = mappingsOf(primitive).map((mapping) => ({
        names: mapping.listVariants().map((variant: Variant) => variant.getName()),
        material: this.#material(mapping.getMaterial(), primitive),
      }));
      const looks = {
        material: this.#material(primitive.getMaterial(), primitive),
        ...(variants.length > 0 && { variants }),
      };
      const isRigid = !skin && (primitive.listTargets().length === 0 || node.getExtension('EXT_mesh_gpu_instancing'));
      const deformation = isRigid ? undefined : this.#deformation(primitive, skin, name);
      const geometry = this.#geometry(primitive, weights.some(Boolean) ? weights : [], name);
      const hasOwnVertices = !deformation && primitive.getAttribute('NORMAL') && !coarserLevels.has(geometry);
      const known = hasOwnVertices && storedLevels(primitive.getExtras(), this.#accessors, geometry);
      if (known) coarserLevels.set(geometry, { known, async make() {} });
      if (!deformation) return { mesh: geometry, ...looks };
      return { mesh: matrices ? inRestPose(geometry, deformation, matrices) : geometry, ...looks, deformation };
    });
  }

  /** Points and lines that have no normals are not lit, as glTF advises. */
  #material(given: gltf.Material | null, primitive: gltf.Primitive): Material {
    const material = this.#materials.get(given) ?? this.#defaultMaterial;
    if (!topologyOf(primitive) || primitive.getAttribute('NORMAL')) return material;
    const [r, g, b, alpha = 1] = material.baseColor ?? [1, 1, 1];
    const [red, green, blue] = material.emissive ?? [0, 0, 0];
    const unlit = this.#unlit.get(material) ?? {
      ...material,
      unlit: true,
      baseColor: [r + red, g + green, b + blue, alpha],
    };
    this.#unlit.set(material, unlit);
    return unlit;
  }

  /** For the node that is about to be added. */
  #deformation(primitive: gltf.Primitive, skin: gltf.Skin | null, name: string): Deformation {
    const base = this.#geometry(primitive, [], name);
    if ((primitive.listTargets().length * base.positions.length) / 3 > MAX_MORPHED_VERTICES) {
      const excess = `the morph targets of node ${quoted(name)} have over ${MAX_MORPHED_VERTICES} vertices in all`;
      throw pastLimit(this.#source.name, `${excess}. Export fewer.`);
    }
    return {
      base,
      fileVertices: primitive.getAttribute('NORMAL') || base.topology ? undefined : cornersOf(primitive),
      skin: skin ? this.#skin(skin) : undefined,
      influences: skin ? influencesOf(primitive, skin) : [],
      targets: targetsOf(primitive),
      node: this.nodes.length,
    };
  }

  #skin(given: gltf.Skin): Skin {
    const skin = this.#skins.get(given) ?? { joints: [], inverseBinds: inverseBindsOf(given) };
    this.#skins.set(given, skin);
    return skin;
  }

  #geometry(primitive: gltf.Primitive, weights: readonly number[], name: string): MeshData {
    const ids = [primitive.getIndices(), ...primitive.listAttributes(), ...primitive.listTargets()].map((data) => {
      if (!this.#accessorIds.has(data)) this.#accessorIds.set(data, this.#accessorIds.size);
      return this.#accessorIds.get(data);
    });
    const key = JSON.stringify([primitive.getMode(), primitive.listSemantics(), ids, weights]);
    try {
      const geometry = this.#geometries.get(key) ?? geometryOf(primitive, weights);
      this.#geometries.set(key, geometry);
      return geometry;
    } catch (error) {
      throw error instanceof ScarpError
        ? badFile(this.#source.name, `node ${quoted(name)}: ${messageOf(error)}`)
        : error;
    }
  }
}

/** Saves name parts by their places, and those of 0.1.0 knew only the triangles, so those come first. */
function drawnPrimitives(node: gltf.Node): gltf.Primitive[] {
  const rank = (primitive: gltf.Primitive): number => Number(topologyOf(primitive) !== undefined);
  return (node.getMesh()?.listPrimitives() ?? []).filter(isDrawn).sort((a, b) => rank(a) - rank(b));
}

function flagOf(node: gltf.Node): boolean | undefined {
  const extension = node.getExtension<Visibility>('KHR_node_visibility');
  return extension ? extension.getVisible() !== false : undefined;
}

function mappingsOf(primitive: gltf.Primitive): ReturnType<MappingList['listMappings']> {
  return primitive.getExtension<MappingList>('KHR_materials_variants')?.listMappings() ?? [];
}

/** Whether anything but its mesh depends on where a node is. */
function placesOthers(node: gltf.Node): boolean {
  const isJoint = node.listParents().some(({ propertyType }) => propertyType === 'Skin');
  const attached = node.getCamera() ?? node.getExtension('KHR_lights_punctual') ?? node.getExtras().reflectionProbe;
  return isJoint || node.listChildren().length > 0 || Boolean(attached);
}

/** One for each morph target of its mesh. */
function weightsOf(node: gltf.Node): number[] {
  const mesh = node.getMesh();
  if (!mesh) return [];
  const given = node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights();
  const length = mesh.listPrimitives().reduce((most, primitive) => Math.max(most, primitive.listTargets().length), 0);
  return Array.from({ length }, (_, target) => given[target] ?? 0);
}

function poseOf(node: gltf.Node): Pose {
  const [x, y, z, w] = node.getRotation();
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  // A matrix that scales to nothing has no rotation to recover.
  const rotation =
    length > 0 && length < Infinity ? ([x / length, y / length, z / length, w / length] as const) : NO_POSE.rotation;
  if (!node.getScale().every(Number.isFinite)) throw new Error("a node's matrix is too large");
  return { position: node.getTranslation(), rotation, scale: node.getScale() };
}
