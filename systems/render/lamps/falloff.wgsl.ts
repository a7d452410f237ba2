import { LIGHT_KIND } from './layout.js';

/**
 * Defines a lamp as `Light`, and `facingIlluminance`, which is how its light falls off with distance and direction.
 * @experimental
 */
export const LAMP_WGSL = /* wgsl */ `
// The last two are a spot's scale and offset of the cosine, or an area's radius or half height, and half width.
struct Light { position: vec3f, range: f32, color: vec3f, kind: f32, forward: vec3f, first: f32, right: vec3f, second: f32 }

fn rangeWindow(light: Light, distanceSquared: f32) -> f32 {
  return squared(saturate(1.0 - squared(distanceSquared / squared(light.range))));
}

fn coneShare(light: Light, direction: vec3f) -> f32 {
  return squared(saturate(light.second - dot(direction, light.forward) * light.first));
}

// The area that a lamp shows in a direction, in square metres.
fn shownArea(light: Light, direction: vec3f) -> f32 {
  let oblong = 4.0 * light.first * light.second;
  switch (u32(light.kind)) {
    case ${LIGHT_KIND.sphere}u: { return PI * squared(light.first); }
    case ${LIGHT_KIND.tube}u: { return oblong * length(cross(direction, light.right)); }
    default: { return oblong * saturate(-dot(direction, light.forward)); }
  }
}

// For each unit of its colour, on a surface that faces it.
fn facingIlluminance(light: Light, direction: vec3f, distanceSquared: f32) -> f32 {
  var facing = coneShare(light, direction) / distanceSquared;
  if (light.kind >= ${LIGHT_KIND.sphere}) {
    let area = shownArea(light, direction);
    facing = area / (distanceSquared + area / PI);
  }
  return facing * rangeWindow(light, distanceSquared);
}
`;
