// A path tracer over convex solids, in Scarp's units: what the renderer's light is held against.
//
// A scene is { solids, sky, sun, lamps }. `sky` is a uniform radiance, `sun` is { direction, intensity, color } with the
// direction towards it, and each lamp is { position, intensity, color }. All but `solids` may be left out.
// A solid's surface is { albedo, emissive, mirror }. It is matt, and black unless it says otherwise.
import { vec3 } from 'gl-matrix';

const BLACK = [0, 0, 0];
const WHITE = [1, 1, 1];
/** A path leaves a surface from this far above it, in metres. */
const CLEARANCE = 1e-4;
/** After this many bounces, a path goes on only by chance. */
const SURE_BOUNCES = 3;
const MOST_SURVIVAL = 0.95;

const fresh = () => [0, 0, 0];
const unit = (vector) => vec3.normalize(fresh(), vector);
const moved = (point, direction, distance) => vec3.scaleAndAdd(fresh(), point, direction, distance);

/** What lies behind all the `faces`, each of which is an outward `normal` and a `point` on it. */
export function convexSolid(faces, surface) {
  const planes = faces.map(({ normal, point }) => ({ normal: unit(normal), offset: vec3.dot(unit(normal), point) }));
  return { planes, surface };
}

/** A box along the world's axes, with any further faces cut off it. */
export function box(min, max, surface, cuts = []) {
  const along = (axis, sign) => fresh().with(axis, sign);
  const faces = [0, 1, 2].flatMap((axis) => [
    { normal: along(axis, -1), point: min },
    { normal: along(axis, 1), point: max },
  ]);
  return convexSolid([...faces, ...cuts], surface);
}

/** Where a ray enters a solid from outside, if it does so within `reach`. */
function entryInto({ planes }, origin, direction, reach) {
  let entry = 0;
  let exit = reach;
  let face;
  for (const plane of planes) {
    const height = vec3.dot(plane.normal, origin) - plane.offset;
    const rate = vec3.dot(plane.normal, direction);
    if (height > 0 && rate >= 0) return undefined;
    const crossing = -height / rate;
    if (rate > 0) exit = Math.min(exit, crossing);
    else if (height > 0 && crossing > entry) {
      entry = crossing;
      face = plane;
    }
  }
  return face && entry <= exit ? { distance: entry, face } : undefined;
}

/** The first surface along a unit direction: { distance, point, normal, face, surface }, or undefined. */
export function intersect({ solids }, origin, direction, reach = Infinity) {
  let nearest;
  let surface;
  for (const solid of solids) {
    const entry = entryInto(solid, origin, direction, nearest?.distance ?? reach);
    if (!entry) continue;
    nearest = entry;
    surface = solid.surface;
  }
  if (!nearest) return undefined;
  const { distance, face } = nearest;
  const point = moved(moved(origin, direction, distance), face.normal, CLEARANCE);
  return { distance, point, normal: face.normal, face, surface };
}

/** The sun and the lamps that a point can see, each as a `direction` and the `illuminance` of a surface that faces it. */
export function lightsSeenFrom(scene, point) {
  const seen = [];
  const look = (direction, distance, color, strength) => {
    if (intersect(scene, point, direction, distance)) return;
    seen.push({ direction, illuminance: vec3.scale(fresh(), color ?? WHITE, strength) });
  };
  const { sun, lamps = [] } = scene;
  if (sun) look(unit(sun.direction), Infinity, sun.color, sun.intensity);
  for (const { position, color, intensity } of lamps) {
    const distance = vec3.distance(position, point);
    look(unit(vec3.subtract(fresh(), position, point)), distance, color, intensity / distance ** 2);
  }
  return seen;
}

/** What the sun and the lamps give a surface, with no bounce. */
export function directIlluminance(scene, { point, normal }) {
  const sum = fresh();
  for (const { direction, illuminance } of lightsSeenFrom(scene, point)) {
    vec3.scaleAndAdd(sum, sum, illuminance, Math.max(vec3.dot(normal, direction), 0));
  }
  return sum;
}

export const mirrorDirection = (direction, normal) => moved(direction, normal, -2 * vec3.dot(direction, normal));

/** A point of the unit disc, lifted to the hemisphere (Malley's method), so that its density goes with the cosine. */
function cosineDirection(normal, random) {
  const tangent = unit(vec3.cross(fresh(), normal, Math.abs(normal[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
  const bitangent = vec3.cross(fresh(), normal, tangent);
  const radius = Math.sqrt(random());
  const angle = 2 * Math.PI * random();
  const direction = vec3.scale(fresh(), normal, Math.sqrt(1 - radius * radius));
  vec3.scaleAndAdd(direction, direction, tangent, radius * Math.cos(angle));
  return vec3.scaleAndAdd(direction, direction, bitangent, radius * Math.sin(angle));
}

/** Adds the light of one path to `sum`. */
function addPath(sum, scene, start, heading, random) {
  const throughput = [...WHITE];
  const gather = (light, scale = 1) => vec3.scaleAndAdd(sum, sum, vec3.multiply(fresh(), throughput, light), scale);
  let origin = start;
  let direction = heading;
  for (let bounce = 0; ; bounce++) {
    const hit = intersect(scene, origin, direction);
    if (!hit) return gather(scene.sky ?? BLACK);
    const { mirror, albedo = mirror ? WHITE : BLACK, emissive = BLACK } = hit.surface;
    gather(emissive);
    vec3.multiply(throughput, throughput, albedo);
    if (!mirror) gather(directIlluminance(scene, hit), 1 / Math.PI);
    if (bounce >= SURE_BOUNCES) {
      const survival = Math.min(Math.max(...throughput), MOST_SURVIVAL);
      if (random() >= survival) return sum;
      vec3.scale(throughput, throughput, 1 / survival);
    }
    origin = hit.point;
    direction = mirror ? mirrorDirection(direction, hit.normal) : cosineDirection(hit.normal, random);
  }
}

/** The radiance that reaches `origin` from a direction, after any number of bounces. */
export function traceRadiance(scene, origin, direction, { paths, random }) {
  const sum = fresh();
  for (let path = 0; path < paths; path++) addPath(sum, scene, origin, unit(direction), random);
  return vec3.scale(sum, sum, 1 / paths);
}

/** The direction through a pixel's centre, for a camera that is { eye, target, fieldOfView }. */
export function pixelDirection({ eye, target, fieldOfView }, [width, height], [x, y]) {
  const forward = unit(vec3.subtract(fresh(), target, eye));
  const right = unit(vec3.cross(fresh(), forward, [0, 1, 0]));
  const up = vec3.cross(fresh(), right, forward);
  const pixel = (2 * Math.tan((fieldOfView * Math.PI) / 360)) / height;
  return unit(moved(moved(forward, right, (x + 0.5 - width / 2) * pixel), up, (height / 2 - y - 0.5) * pixel));
}
