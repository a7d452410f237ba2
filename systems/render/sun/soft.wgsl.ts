import { samplingWgsl } from '../lighting/sampling.wgsl.js';

/** Penumbras and contact shadows. Needs `LIGHTING_WGSL`, and the constants of a `SunBudget`. */
export const SOFT_SUN_WGSL = /* wgsl */ `${samplingWgsl('sun')}
// A surface may curve away from its own plane by this slope without shading itself.
const CURVE_SLOPE = 0.15;

// However fine a cascade is, a penumbra may have this radius, which is that of a caster 30 m off.
const PENUMBRA_METRES = 0.14;

// What the last call of shadowedSunlight() gave, and the metres across a texel there.
var<private> lastSunlight: vec4f;

// Percentage-closer soft shadows (Fernando 2005): the further off the casters, the wider the filter.
fn softSunShare(place: SunPlace, normal: vec3f, noise: vec2f) -> f32 {
  let cascade = lighting.cascades[place.cascade];
  let layer = i32(cascade.y);
  let size = f32(textureDimensions(shadowMaps).x);
  let texelShape = vec2f(cascade.x / cascade.z, 1.0);
  let depthPerTexel = cascade.x / cascade.w;
  let widest = max(PENUMBRA_TEXELS, PENUMBRA_METRES / cascade.x);
  var heading = vec2f(cos(2.0 * PI * noise.x), sin(2.0 * PI * noise.x));
  // The sum of the casters' penumbras, in texels, and their count.
  var casters = vec2f(0.0);
  for (var index = 0u; index < PENUMBRA_SAMPLES; index++) {
    let reach = widest * max(f32(index) - noise.y, 0.0) / f32(PENUMBRA_SAMPLES - 1u);
    let texel = clamp(place.uv * size + heading * texelShape * reach, vec2f(0.0), vec2f(size - 1.0));
    let penumbra = (textureLoad(shadowMaps, vec2u(texel), layer, 0) - place.depth) * (PENUMBRA_SPREAD / depthPerTexel);
    casters += select(vec2f(0.0), vec2f(min(penumbra, widest), 1.0), penumbra > 0.5 * reach);
    heading = sunNextHeading(heading);
  }
  let penumbra = casters.x / max(casters.y, 1.0);
  if (penumbra <= 1.0) { return filteredShadow(place.uv, layer, place.depth); }
  let kernel = max(texelShape * penumbra, vec2f(1.0)) / size;
  // How the receiver's plane nears the sun along the kernel's axes, so that a slope does not shade itself.
  let turned = (lighting.shadowClips[place.cascade] * vec4f(normal, 0.0)).xy * vec2f(-cascade.z * cascade.z, cascade.x * cascade.x);
  let slant = 1.0 / (cascade.w * max(dot(normal, lighting.directions[0].xyz), 0.05));
  let rise = turned * kernel * (0.5 * size * size * slant);
  let slack = CURVE_SLOPE * penumbra * cascade.x * slant;
  var lit = 0.0;
  for (var index = 0u; index < PENUMBRA_SAMPLES; index++) {
    let reach = sqrt((f32(index) + noise.y) / f32(PENUMBRA_SAMPLES));
    let depth = place.depth + reach * (max(dot(heading, rise), 0.0) + slack);
    lit += textureSampleCompareLevel(shadowMaps, shadowSampler, place.uv + heading * kernel * reach, layer, depth);
    heading = sunNextHeading(heading);
  }
  return lit / f32(PENUMBRA_SAMPLES);
}

fn shadowedSunlight(sunlight: vec3f, position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f {
  let unshadowed = sunlight * sunThroughClouds(position);
  let noise = sunNoise(pixel);
  let place = sunPlace(position, normal, noise.x);
  if (place.strength == 0.0) { return unshadowed; }
  let received = unshadowed * mix(1.0, softSunShare(place, normal, noise), place.strength);
  lastSunlight = vec4f(received, lighting.cascades[place.cascade].x);
  return received;
}

// A shadow map misses casters that rise less than this above a surface.
const MISSED_TEXELS = 3.5;
// A ray shorter than the first is not worth following. The second is a share of the picture's height.
const CONTACT_PIXELS = vec2f(2.0, 0.03);
// What rises less steeply than this above a surface is taken to be its own facets.
const LEAST_RISE = 0.12;

// The part of that sunlight that something on screen hides, within the short way that the shadow map cannot tell.
fn contactShadow(depthMap: texture_depth_2d, position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f {
  let toSun = lighting.directions[0].xyz;
  let pixelSize = pixelMetres(dot(position, view.forward));
  let missed = MISSED_TEXELS * lastSunlight.w / max(dot(normal, toSun), 0.3);
  let reach = min(missed, CONTACT_PIXELS.y * view.size.y * pixelSize);
  if (largest(lastSunlight.rgb) == 0.0 || reach < CONTACT_PIXELS.x * pixelSize) { return vec3f(0.0); }
  let start = view.clipFromRelative * vec4f(position, 1.0);
  let along = view.clipFromRelative * vec4f(toSun * reach, 0.0);
  let noise = sunNoise(pixel).x;
  var hidden = 0.0;
  for (var index = 0u; index < CONTACT_STEPS; index++) {
    let share = (f32(index) + noise) / f32(CONTACT_STEPS);
    let clip = start + along * share;
    let other = vec2i(clamp(uvOfClip(clip) * view.size, vec2f(0.0), view.size - 1.0));
    let distance = linearDepth(textureLoad(depthMap, other, 0));
    let behind = linearDepth(clip.z / clip.w) - distance;
    let offset = positionAt(uvOf(other), distance) - position;
    let rises = dot(offset, normal) > LEAST_RISE * length(offset) + 0.25 * pixelSize;
    if (behind > 0.0 && behind < 0.5 * reach && rises) { hidden = max(hidden, saturate(4.0 - 4.0 * share)); }
  }
  return lastSunlight.rgb * hidden;
}
`;
