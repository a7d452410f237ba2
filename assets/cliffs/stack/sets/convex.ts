import type { Vec3 } from '../../../../engine/math/types.js';
import { along, between, cross, dot, scaled, subtract, unit } from '../vector.js';

/** The solid side is where `dot(normal, point) <= offset`. */
export interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

export interface Solid {
  readonly planes: readonly Plane[];
  /** How light it is, up to 1. */
  readonly shade: number;
}

interface Facet {
  readonly normal: Vec3;
  /** Counter-clockwise from outside. */
  readonly corners: readonly Vec3[];
}

/** Larger than any rock, in a shape's own units. */
const SHEET_RADIUS = 64;
const SAME_POINT = 1e-7;

export function planeThrough(point: Vec3, direction: Vec3): Plane {
  const normal = unit(direction);
  return { normal, offset: dot(normal, point) };
}

export function heightOver({ normal, offset }: Plane, point: Vec3): number {
  return dot(normal, point) - offset;
}

function sheetOn({ normal, offset }: Plane): Vec3[] {
  const first = unit(cross(normal, Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]));
  const second = cross(normal, first);
  const centre = scaled(normal, offset);
  return [first, second, scaled(first, -1), scaled(second, -1)].map((spoke) => along(centre, spoke, SHEET_RADIUS));
}

function clipped(corners: readonly Vec3[], plane: Plane): Vec3[] {
  return corners.flatMap((corner, index) => {
    const next = corners[(index + 1) % corners.length];
    const here = heightOver(plane, corner);
    const there = heightOver(plane, next);
    const kept = here <= 0 ? [corner] : [];
    return here * there < 0 ? [...kept, between(corner, next, here / (here - there))] : kept;
  });
}

function withoutRepeats(corners: readonly Vec3[]): Vec3[] {
  return corners.filter((corner, index) =>
    subtract(corner, corners[(index + 1) % corners.length]).some((gap) => Math.abs(gap) > SAME_POINT),
  );
}

/** The faces of the solid that the planes enclose. */
export function facetsOf(planes: readonly Plane[]): Facet[] {
  return planes
    .map((plane) => ({
      normal: plane.normal,
      corners: withoutRepeats(planes.filter((other) => other !== plane).reduce(clipped, sheetOn(plane))),
    }))
    .filter(({ corners }) => corners.length >= 3);
}

export function cornersOf(planes: readonly Plane[]): Vec3[] {
  return facetsOf(planes).flatMap(({ corners }) => corners);
}

/** The plane that breaks `depth` off a solid's farthest corner or edge in a direction. */
export function chipOff(planes: readonly Plane[], direction: Vec3, depth: number): Plane {
  const normal = unit(direction);
  const heights = cornersOf(planes).map((corner) => dot(corner, normal));
  return { normal, offset: Math.max(...heights) - depth };
}
