import { LIGHT_KIND } from '../lamps/layout.js';

export const NO_LAMPS_WGSL = /* wgsl */ `
fn lampLightAlong(ray: Ray, start: f32, end: f32) -> vec3f { return vec3f(0.0); }
`;

/** `lampLightAlong` is the mean radiance that lamps give white fog along part of a ray. Needs `LAMPS_WGSL` and `Ray`. */
export const LAMPS_IN_FOG_WGSL = /* wgsl */ `
// A lamp is sampled once for each this many radians that a slice spans, as seen from it.
const RADIANS_PER_SAMPLE = 0.1;
const MOST_LAMP_SAMPLES = 6.0;
// Just short of a right angle, whose tangent is infinite.
const WIDEST_TURN = 1.5705;
const NARROW_BEAM_TILES = 8.0;
// One of four places on a rotated grid, from a tile's centre.
const SUB_RAY_TILES = vec2f(0.5, 0.25);

// The cosine of the angle from its axis at which a spot ends.
fn rimCosine(spot: Light) -> f32 { return -spot.second / spot.first; }

// The part of a ray that a lamp can light, in metres from the ray's closest point. That point lies at miss from the lamp.
fn litChord(light: Light, direction: vec3f, miss: vec3f) -> vec2f {
  let half = sqrt(max(squared(light.range) - dot(miss, miss), 0.0));
  if (light.kind != ${LIGHT_KIND.spot}) { return vec2f(-half, half); }
  // The lamp and the ray lie in a plane, which cuts the cone in a wedge.
  let gap = max(length(miss), 1e-6);
  let axis = vec2f(dot(miss, light.forward) / gap, dot(direction, light.forward));
  if (length(axis) <= max(rimCosine(light), 0.0)) { return vec2f(0.0); }
  let turns = atan2(axis.y, axis.x) + vec2f(-1.0, 1.0) * acos(rimCosine(light) / length(axis));
  return clamp(gap * tan(clamp(turns, vec2f(-WIDEST_TURN), vec2f(WIDEST_TURN))), vec2f(-half), vec2f(half));
}

// A ray stands for a whole tile, so it must not see a peak that the next ray would miss. Within this many metres of a lamp,
// its light stops growing: where its beam is narrower than a tile, or where it is too long to pass for a point.
fn softRadius(light: Light, tileMetres: f32) -> f32 {
  if (light.kind == ${LIGHT_KIND.spot}) { return tileMetres * inverseSqrt(max(1.0 - squared(rimCosine(light)), 1e-3)); }
  return tileMetres + select(0.0, 0.5 * abs(light.second - light.first), light.kind >= ${LIGHT_KIND.tube});
}

// Samples lie at equal angles from the lamp (Kulla and Fajardo 2012), which integrates the inverse square exactly.
fn integratedLamp(cursor: LampCursor, light: Light, soft: f32, ray: Ray, start: f32, end: f32) -> vec3f {
  let closest = dot(light.position - ray.origin, ray.direction);
  let miss = pointOn(ray, closest) - light.position;
  let chord = clamp(litChord(light, ray.direction, miss), vec2f(start - closest), vec2f(end - closest));
  if (chord.x >= chord.y) { return vec3f(0.0); }
  let height = sqrt(dot(miss, miss) + soft * soft + 1e-6);
  let angle = atan2(height * (chord.y - chord.x), height * height + chord.x * chord.y);
  let samples = clamp(ceil(angle / RADIANS_PER_SAMPLE), 1.0, MOST_LAMP_SAMPLES);
  var sum = vec3f(0.0);
  for (var index = 0.0; index < samples; index += 1.0) {
    let turn = angle * (index + ray.offset) / samples;
    let onwards = (height * height + chord.x * chord.x) * sin(turn) / (height * cos(turn) - chord.x * sin(turn));
    let fromLamp = miss + ray.direction * clamp(chord.x + onwards, chord.x, chord.y);
    let seen = lampInAir(cursor, light.position + fromLamp);
    sum += seen[1] * (fogPhase(ray, seen[0]) * max(dot(fromLamp, fromLamp), 1e-4));
  }
  return sum * (angle / (samples * height));
}

// Where a spot's beam is few tiles wide, one ray for each would show its edges as stairs, so four are spread over the tile.
fn filteredLamp(cursor: LampCursor, ray: Ray, start: f32, end: f32) -> vec3f {
  let light = lights[cursor.index].light;
  let tileMetres = f32(froxelGrid.tilePixels) * pixelMetres(dot(light.position, view.forward));
  let soft = softRadius(light, tileMetres);
  let toLamp = light.position - pointOn(ray, clamp(dot(light.position - ray.origin, ray.direction), start, end));
  let rays = select(1, 4, light.kind == ${LIGHT_KIND.spot} && length(toLamp) < NARROW_BEAM_TILES * soft);
  var shift = SUB_RAY_TILES * select(0.0, tileMetres, rays > 1);
  var sum = vec3f(0.0);
  for (var index = 0; index < rays; index++) {
    var shifted = ray;
    shifted.origin += normalize(view.spanX) * shift.x + normalize(view.spanY) * shift.y;
    sum += integratedLamp(cursor, light, soft, shifted, start, end);
    shift = vec2f(-shift.y, shift.x);
  }
  return sum / f32(rays);
}

fn lampLightAlong(ray: Ray, start: f32, end: f32) -> vec3f {
  var sum = vec3f(0.0);
  var cursor = lampsAt(pointOn(ray, 0.5 * (start + end)), ray.pixel);
  while (nextLamp(&cursor)) { sum += filteredLamp(cursor, ray, start, end); }
  return sum / max(end - start, 1e-6);
}
`;
