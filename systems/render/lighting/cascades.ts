import { vec3 } from 'gl-matrix';
import type { Box } from '../../../assets/geometry/bounds.js';
import type { Frustum } from '../view.js';
import type { Directional } from './lights.js';

export interface Sphere {
  readonly centre: Readonly<vec3>;
  readonly radius: number;
}

/** In a large world the finest cascade has this radius, in metres. */
const FINEST_RADIUS = 14;
/** A cascade's centre lies this many radii ahead of the camera. */
const LEAD = 0.6;
/** A cascade moves in steps of this many texels, so that its edges keep still and it can often be reused. */
const SNAP_TEXELS = 64;

/** Rounds up to a power of √2. Sizes that change only in such steps keep the texels where they are. */
export function stepUp(size: number): number {
  return 2 ** (Math.ceil(2 * Math.log2(Math.max(size, 1e-3))) / 2);
}

/** What each cascade must cover, finest first. A small scene gets fewer, and none is larger than the scene. */
export function cascadeSpheres(camera: Frustum, { min, max }: Box, sun: Directional, count: number): Sphere[] {
  const whole = { centre: vec3.lerp([0, 0, 0], min, max, 0.5), radius: stepUp(0.6 * vec3.distance(min, max)) };
  const ahead = (distance: number): vec3 => vec3.scaleAndAdd([0, 0, 0], camera.origin, camera.forward, distance);
  const toCentre = vec3.subtract([0, 0, 0], whole.centre, camera.origin);
  let spheres: Sphere[];
  if (camera.perspective) {
    const largest = stepUp(0.7 * Math.min(sun.shadowDistance, vec3.length(toCentre) + whole.radius));
    const ratio = Math.max(2.5, (largest / FINEST_RADIUS) ** (1 / (count - 1)));
    const radii = Array.from({ length: count }, (_, index) => largest / ratio ** (count - 1 - index));
    spheres = radii.map((radius) => ({ centre: ahead(LEAD * radius), radius }));
  } else {
    // Everything is seen at one scale, round where the line of sight meets the scene's middle height.
    const looksDown = Math.abs(camera.forward[1]) > 0.2;
    const centre = ahead(looksDown ? toCentre[1] / camera.forward[1] : vec3.dot(toCentre, camera.forward));
    const radius = stepUp(1.2 * camera.halfHeight * Math.hypot(1, camera.width / camera.height));
    spheres = Array.from({ length: count }, (_, index) => ({ centre, radius: radius * 3 ** index }));
  }
  const finer = spheres.filter(({ radius }) => radius < 0.7 * whole.radius);
  return finer.length < count ? [...finer, whole] : finer;
}

/** A view from the sun that holds a sphere, and everything in the scene that may shade it. */
export function shadowFrustum(
  { centre, radius }: Sphere,
  toSun: Readonly<vec3>,
  { min, max }: Box,
  size: number,
): Frustum {
  const forward = vec3.negate([0, 0, 0], toSun);
  const right = vec3.normalize(
    [0, 0, 0],
    vec3.cross([0, 0, 0], forward, Math.abs(toSun[1]) > 0.999 ? [0, 0, 1] : [0, 1, 0]),
  );
  const up = vec3.cross([0, 0, 0], right, forward);
  const step = (SNAP_TEXELS * 2 * radius) / size;
  const origin: vec3 = [0, 0, 0];
  for (const axis of [right, up, forward]) {
    vec3.scaleAndAdd(origin, origin, axis, Math.round(vec3.dot(centre, axis) / step) * step);
  }
  let sunward = 0;
  for (let axis = 0; axis < 3; axis++) sunward += toSun[axis] * ((toSun[axis] > 0 ? max : min)[axis] - origin[axis]);
  const near = -stepUp(Math.max(1.01 * sunward, radius));
  return {
    origin,
    right,
    up,
    forward,
    perspective: false,
    halfHeight: radius,
    near,
    far: 2 * radius,
    width: size,
    height: size,
  };
}
