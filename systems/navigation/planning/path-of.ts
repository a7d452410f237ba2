import type { Vec3 } from '../../../engine/math/types.js';
import { traceField } from '../flow/trace.js';
import type { Surface } from '../surface/surface.js';
import type { Route } from './route.js';

/** The corners that an agent at a point has still to pass, on the ground. */
export function cornersAhead(surface: Surface, route: Route, here: Vec3, radius: number): Vec3[] {
  const corners: Vec3[] = [];
  const end = route.endPoint(surface);
  let traced = false;
  for (let corner = route.next; corner <= route.last; corner++) {
    const point = route.point(corner, surface);
    if (route.field && !traced && point[0] === end[0] && point[2] === end[2]) {
      traced = true;
      corners.push(...traceField(surface, route.field, corners.at(-1) ?? here, radius));
    }
    corners.push(point);
  }
  return corners.map(([x, y, z]) => [x, Number.isNaN(y) ? surface.base.heightAt(x, z, here[1]) : y, z]);
}
