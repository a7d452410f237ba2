import type { Vec3 } from '../../../engine/math/types.js';
import type { Surface } from './surface.js';
import { mapOf, Walker } from './walker.js';

/** A point is moved this much further out than it need be, so that an agent does not turn aside just before it. */
const SPARE_METRES = 0.1;

const walker = new Walker();

/** The point itself, or if an agent there would overlap a post, the nearest at which it does not. A y of NaN stays so. */
export function offPosts(surface: Surface, point: Vec3, radius: number): Vec3 {
  if (!isInPost(surface, point, radius)) return point;
  walker.radius = radius + SPARE_METRES;
  walker.slide(surface);
  const { floor, x, z } = walker;
  return [x, Number.isNaN(point[1]) ? point[1] : mapOf(surface, floor).heightAt(x, z, point[1]), z];
}

export function isInPost(surface: Surface, [x, y, z]: Vec3, radius: number): boolean {
  if (!surface.posts) return false;
  walker.floor = surface.floorAt(x, y, z, radius);
  walker.toX = walker.x = x;
  walker.toZ = walker.z = z;
  walker.radius = radius;
  return !walker.missesPosts(surface);
}
