// Culling by frustum and size on the main thread, of a BVH's leaves and of single entities.
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Frustum, View } from '../view.js';
import { BOUNDS, type BvhNode } from './bvh.js';
import type { GpuMaterial } from './materials.js';

// An entity's flags. The lowest two are those of VARIANT.
export const SHOWN = 8;
/** Shadow casters that have never moved, those that have, and both. */
export const CASTS = { still: 16, moving: 32, any: 48 } as const;

export type Casters = 'still' | 'moving';
export type Selection = keyof typeof CASTS | 'shown';

/** What a search of a BVH needs of a view. */
export interface Region extends Pick<View, 'planes' | 'pixelMetres'> {
  readonly frustum: Pick<Frustum, 'origin' | 'forward'>;
}

/** A leaf that a view may see. */
export interface VisibleLeaf<Owner> {
  readonly leaf: BvhNode<Owner>;
  /** Of its nearest point, along the line of sight. */
  readonly distance: number;
}

export function halfSize(boxes: Float64Array, entity: Entity): number {
  return Math.max(boxes[6 * entity + 3], boxes[6 * entity + 4], boxes[6 * entity + 5]);
}

/** A shadow map leaves out what is under a texel across. This is that size, halved. */
export function smallestCaster({ halfHeight, height }: Frustum): number {
  return halfHeight / height;
}

/** The half size, in pixels, below which a mesh is left out. What glows shows however small it is. */
export function smallestPixels(selection: Selection, { glows }: GpuMaterial): number {
  if (selection !== 'shown') return 0.5;
  return glows ? 0 : 0.25;
}

/** What glows round a lamp is its globe or its flame, and may be this many times the size of another fitting. */
export const fittingScale = ({ glows }: GpuMaterial): number => (glows ? 3 : 1);

/** Adds the leaves under a node that are in view, and whose largest member has a half size of `pixels` or more. */
export function findLeaves<Owner>(
  node: BvhNode<Owner>,
  view: Region,
  pixels: number,
  found: VisibleLeaf<Owner>[],
): void {
  const { bounds, children } = node;
  const { planes } = view;
  const { origin, forward } = view.frustum;
  const minX = bounds[BOUNDS.min] - origin[0];
  const minY = bounds[BOUNDS.min + 1] - origin[1];
  const minZ = bounds[BOUNDS.min + 2] - origin[2];
  const maxX = bounds[BOUNDS.max] - origin[0];
  const maxY = bounds[BOUNDS.max + 1] - origin[1];
  const maxZ = bounds[BOUNDS.max + 2] - origin[2];
  for (let plane = 0; plane < planes.length; plane += 4) {
    const a = planes[plane];
    const b = planes[plane + 1];
    const c = planes[plane + 2];
    const inmost = a * (a > 0 ? maxX : minX) + b * (b > 0 ? maxY : minY) + c * (c > 0 ? maxZ : minZ);
    if (!(inmost + planes[plane + 3] >= 0)) return;
  }
  const x = forward[0];
  const y = forward[1];
  const z = forward[2];
  const distance = x * (x > 0 ? minX : maxX) + y * (y > 0 ? minY : maxY) + z * (z > 0 ? minZ : maxZ);
  if (bounds[BOUNDS.largest] < pixels * view.pixelMetres(distance)) return;
  if (!children) found.push({ leaf: node, distance });
  else for (const child of children) findLeaves(child, view, pixels, found);
}

/** The metres that a pixel covers at an entity's nearest point, or -1 if it is out of view or too small. */
export function pixelAt(
  boxes: Float64Array,
  entity: Entity,
  view: View,
  pixels: number,
  material: GpuMaterial,
): number {
  if (!view.sees(boxes, 6 * entity, material)) return -1;
  const pixel = view.pixelMetres(view.distanceTo(boxes, 6 * entity));
  return halfSize(boxes, entity) < pixels * pixel ? -1 : pixel;
}
