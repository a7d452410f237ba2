import type { Vec3, Vec4 } from '../../../engine/math/types.js';
import type { Material } from '../../geometry/material.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { Clip, ClipTrack } from './clip.js';
import type { Deformation } from './deformation.js';

/** A mesh with its material. */
export interface ModelPart {
  /** In the rest pose, if it has a skin or morph targets. */
  readonly mesh: MeshData;
  readonly material: Material;
  /** The materials that it has in some of the model's `variants`. */
  readonly variants?: readonly { readonly names: readonly string[]; readonly material: Material }[];
  /** @internal */
  readonly deformation?: Deformation;
}

/** A camera in a model. */
export type ModelCamera =
  | { readonly projection: 'perspective'; readonly fieldOfView: number; readonly near: number }
  | { readonly projection: 'orthographic'; readonly viewHeight: number; readonly near: number; readonly far: number };

/** In the units of the light components: lux or candela, metres and degrees. */
export interface ModelLight {
  readonly kind: 'directional' | 'point' | 'spot';
  readonly color: Vec3;
  readonly intensity: number;
  readonly range: number;
  readonly innerAngle: number;
  readonly outerAngle: number;
}

/** A reflection probe in a model. */
export interface ModelProbe {
  readonly size: Vec3;
  readonly blend?: number;
  readonly priority?: number;
}

/** A node's place, relative to its parent. */
export interface Pose {
  readonly position: Vec3;
  readonly rotation: Vec4;
  readonly scale: Vec3;
}

export const NO_POSE: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

/** Its pose is relative to its parent. */
export interface ModelNode extends Pose {
  readonly name: string;
  /** The index of an earlier node. Absent at the top. */
  readonly parent?: number;
  readonly parts: readonly ModelPart[];
  /** If present, the parts are drawn once for each of these, which are laid out as `INSTANCE` says. */
  readonly instances?: Float32Array;
  /** How far each morph target of its mesh applies when nothing plays. */
  readonly weights?: readonly number[];
  /** From `KHR_node_visibility`: the flags of the nodes above it, and its own. Its parts and light show only if all are set. */
  readonly visibility?: readonly boolean[];
  readonly camera?: ModelCamera;
  readonly light?: ModelLight;
  readonly probe?: ModelProbe;
  /** The node's custom properties, as the file has them. */
  readonly extras?: Readonly<Record<string, unknown>>;
}

/** Whether a track of that property means anything to a node. Only its joints place a skinned mesh. */
export function follows({ weights, parts }: ModelNode, property: ClipTrack['property']): boolean {
  return property === 'weights' ? weights !== undefined : !parts[0]?.deformation?.skin;
}

/** A box aligned to the axes. */
export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

/** What a reader makes of a file. */
export interface ModelScene {
  /** Parents come before their children. */
  readonly nodes: readonly ModelNode[];
  /** The index of the node that holds the file's first camera. */
  readonly cameraNode?: number;
  readonly clips?: readonly Clip[];
  /** The names of its sets of materials, for `selectVariant`. */
  readonly variants?: readonly string[];
}

/** A glTF or OBJ file as plain data. Nodes share their meshes, materials and images, so never change one in place. */
export interface Model extends ModelScene {
  /** A box round every mesh, in the model's own space. With no mesh, it is the origin. */
  readonly bounds: Bounds;
  readonly hasCamera: boolean;
  /** What an `Animator` can play on it. */
  readonly clips: readonly Clip[];
  /** What the file holds that was left out, and why. */
  readonly warnings: readonly string[];
}
