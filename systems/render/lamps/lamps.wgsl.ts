import { AREA_WGSL } from './area.wgsl.js';
import { LAMP_WGSL } from './falloff.wgsl.js';
import { CLUSTER_CUTS, LIGHT_KIND, SLICES } from './layout.js';
import { LAMP_SHADOW_WGSL } from './shadows.wgsl.js';

/** Point, spot and area lights. Needs `LIGHTING_WGSL`, and the buffers of `Clusters`. */
export const LAMPS_WGSL = /* wgsl */ `${LAMP_WGSL}${AREA_WGSL}${LAMP_SHADOW_WGSL}
struct Lamp { light: Light, shadow: LampShadow }

// A place among the lamps of one cluster, which are those in the masks of its column, its row and its slice.
struct LampCursor { masks: vec3u, words: u32, word: u32, bits: u32, index: u32 }

// Use it as in: var cursor = lampsAt(position, pixel); while (nextLamp(&cursor)) { ... }
fn lampsAt(position: vec3f, pixel: vec2f) -> LampCursor {
  let distance = max(dot(position, view.forward), 1e-3);
  let place = vec3f(pixel / view.size * ${CLUSTER_CUTS}, log2(distance / ${SLICES.firstMetres}) * ${SLICES.perDoubling});
  let cuts = vec3u(clamp(place, vec3f(0.0), vec3f(${CLUSTER_CUTS - 1})));
  let words = clusterMasks[0];
  return LampCursor(1u + (cuts + vec3u(0u, 1u, 2u) * ${CLUSTER_CUTS}u) * words, words, 0u, 0u, 0u);
}

fn nextLamp(cursor: ptr<function, LampCursor>) -> bool {
  var next = *cursor;
  for (; next.bits == 0u && next.word < next.words; next.word++) {
    let masks = next.masks + next.word;
    next.bits = clusterMasks[masks.x] & clusterMasks[masks.y] & clusterMasks[masks.z];
  }
  let found = next.bits != 0u;
  next.index = 32u * (next.word - 1u) + firstTrailingBit(next.bits);
  next.bits &= next.bits - 1u;
  *cursor = next;
  return found;
}

fn lightFrom(light: Light, point: Point) -> vec3f {
  let centre = light.position - point.position;
  let distanceSquared = max(dot(centre, centre), 1e-4);
  let window = rangeWindow(light, distanceSquared);
  if (window == 0.0) { return vec3f(0.0); }
  let direction = centre * inverseSqrt(distanceSquared);
  var source: Source;
  switch (u32(light.kind)) {
    case ${LIGHT_KIND.sphere}u: { source = sphereSource(centre, light.first, point); }
    case ${LIGHT_KIND.tube}u: { source = tubeSource(centre, light, point); }
    case ${LIGHT_KIND.rectangle}u: { source = rectangleSource(centre, light, point); }
    default: { source = distantSource(direction, coneShare(light, direction) / distanceSquared, point.normal); }
  }
  return reflected(point, source) * light.color * window;
}

fn clusteredLight(point: Point, smoothNormal: vec3f, pixel: vec2f) -> vec3f {
  var sum = vec3f(0.0);
  var cursor = lampsAt(point.position, pixel);
  let noise = lampNoise(pixel);
  while (nextLamp(&cursor)) {
    let light = lights[cursor.index].light;
    let unshadowed = lightFrom(light, point);
    let radiance = largest(unshadowed);
    if (radiance > 0.0) { sum += unshadowed * lampShare(cursor.index, light, radiance, point.position, smoothNormal, noise); }
  }
  return sum;
}

// For a point with no surface. Columns: the direction to the cursor's lamp, and its shadowed illuminance.
fn lampInAir(cursor: LampCursor, position: vec3f) -> mat2x3f {
  let light = lights[cursor.index].light;
  let centre = light.position - position;
  let distanceSquared = max(dot(centre, centre), 1e-4);
  let direction = centre * inverseSqrt(distanceSquared);
  var illuminance = facingIlluminance(light, direction, distanceSquared);
  if (illuminance > 0.0) { illuminance *= lampShareInAir(cursor.index, position); }
  return mat2x3f(direction, light.color * illuminance);
}
`;
