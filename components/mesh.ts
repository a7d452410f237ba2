import { isInstanceShape, isInstances, isMaterial, isMesh } from '../assets/geometry/checks.js';
import type { InstanceShape } from '../assets/geometry/instances.js';
import type { Material } from '../assets/geometry/material.js';
import type { MeshData } from '../assets/geometry/mesh.js';
import { is } from '../engine/check/is.js';
import { defineComponent } from '../engine/ecs/component.js';
import { field } from '../engine/ecs/field.js';
import { Transform } from './transform.js';

/**
 * Its size is the share of pixels drawn, by dithering, and its sign says which: `t` and `t - 1` cover each pixel exactly
 * once between them. So as `t` runs from 0 to 1, give `t` to what fades in and `t - 1` to what it replaces.
 */
const fade = field.number(1, { min: -1, max: 1 });

const isFloats = is.where('a Float32Array', (value) => value instanceof Float32Array);

/** Draws a mesh. Entities that hold the same mesh and material objects share their GPU data. */
export const Mesh = defineComponent(
  'Mesh',
  {
    geometry: field.asset<MeshData | null>(null, 'mesh', isMesh),
    material: field.asset<Material>({}, 'material', isMaterial),
    /** A hidden mesh stays on the GPU. */
    visible: field.boolean(true),
    castShadow: field.boolean(true),
    fade,
    /** Four numbers of its own, which its material's functions read as `input.values`. */
    values: field.vec4(),
  },
  { requires: [Transform] },
);

/** Draws many copies of a few shapes, such as one chunk's rocks, without an entity for each. */
export const InstancedMesh = defineComponent(
  'InstancedMesh',
  {
    /** Entities that hold the same array and material are drawn together. */
    shapes: field.asset<readonly InstanceShape[]>([], 'shapes', is.list(isInstanceShape)),
    /** Laid out as `INSTANCE` says. Give a new array to change them. */
    instances: field.object<Float32Array>(new Float32Array(0), isInstances),
    /** None, or four numbers for each instance, which the material's functions read as `input.values`. */
    values: field.object<Float32Array>(new Float32Array(0), isFloats),
    material: field.asset<Material>({}, 'material', isMaterial),
    visible: field.boolean(true),
    castShadow: field.boolean(true),
    fade,
  },
  { requires: [Transform] },
);
