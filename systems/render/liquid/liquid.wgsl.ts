import { LIQUID_OPTICS_WGSL } from '../../../assets/geometry/liquid.js';
import { lent } from '../lent.js';

// material.extension[0] holds the clarity, the strength of caustics, and the floor.

const COMMON_WGSL = /* wgsl */ `${lent.SHADING_WGSL}${LIQUID_OPTICS_WGSL}
const LIQUID_BOTTOMLESS = 1e6;
// At this many times its clarity, a hundredth of the bed's light is left.
const OUT_OF_SIGHT = 4.6;
// The way back up from the bed is taken to be at most this many times its depth, since refraction steepens it.
const STEEPEST_SLANT = 2.0;

// For a surface function to set: the share of the surface that is white with foam.
var<private> liquidFoam: f32;
// And the velocity of what it draws there, for anti-aliasing to follow.
var<private> liquidVelocity: vec3f;

fn bedPixel(uv: vec2f) -> vec2i { return vec2i(clamp(uv * view.size, vec2f(0.0), view.size - 1.0)); }

// Its w is 0 where nothing opaque is there.
fn bedPosition(uv: vec2f) -> vec4f {
  let depth = textureLoad(bedDepths, bedPixel(uv), 0);
  return vec4f(positionAt(uvOf(bedPixel(uv)), linearDepth(depth)), f32(depth > 0.0));
}

fn uvOfPosition(position: vec3f) -> vec2f { return uvOfClip(view.clipFromRelative * vec4f(position, 1.0)); }

fn depthBelow(position: vec3f, normal: vec3f, uv: vec2f) -> f32 {
  let found = bedPosition(uv);
  return select(dot(position - found.xyz, normal), LIQUID_BOTTOMLESS, found.w == 0.0);
}

// For a surface function: how far below a point of the surface lies the opaque thing that is seen through it. It is
// negative where that stands above the surface.
fn liquidDepthAt(relative: vec3f, normal: vec3f) -> f32 { return depthBelow(relative, normal, uvOfPosition(relative)); }

// A floor stands for water that has no bottom, so depths are stretched without limit as they near it.
fn apparentDepth(depth: f32) -> f32 {
  let bottom = material.extension[0].z;
  return select(depth, depth / max(1.0 - depth / bottom, 1e-4), bottom > 0.0);
}
`;

/** Lights what lies behind a liquid's surface, from the G-buffer. */
export const BED_WGSL = /* wgsl */ `${COMMON_WGSL}
// Nothing glints under a liquid, whose index of refraction is too near its own.
const DROWNED_ROUGHNESS = 0.9;

@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let pixel = varyings.clip.xy;
  let found = bedPosition(pixel / view.size);
  let depth = dot(varyings.relative - found.xyz, normalize(varyings.normal));
  if (found.w == 0.0 || apparentDepth(depth) > OUT_OF_SIGHT * material.extension[0].x) { return vec4f(0.0); }
  let words = textureLoad(bedSurfaces, vec2i(pixel), 0);
  let light = textureLoad(bedBaked, vec2i(pixel), 0);
  var radiance = unpackRadiance(light.x);
  if (reflectsLight(words)) {
    var texel = unpackTexel(words);
    if (front && texel.metallic < 0.5) { texel.roughness = max(texel.roughness, DROWNED_ROUGHNESS); }
    var layers = shade(texel, found.xyz, pixel, vec4f(unpackRadiance(light.y), f32(light.y != 0u)), NOT_GATHERED);
    layers.direct *= causticGain(found.xyz, depth, material.extension[0].y);
    radiance += sumOf(layers);
  }
  return vec4f(sanitized(radiance), 1.0);
}
`;

/** Puts a liquid's surface in the G-buffer, with the light that comes through it. */
export const LIQUID_SURFACE_WGSL = /* wgsl */ `${COMMON_WGSL}
const FOAM_COLOR = vec3f(0.7);
const FOAM_ROUGHNESS = 0.7;
// Ripples bend the view as if nothing lay deeper than this, in metres.
const DEEPEST_BEND = 2.0;
// The share of the mirror under the surface that is as bright as the murk seen level.
const MURK_IN_MIRROR = 1.3;

struct Behind { radiance: vec3f, uv: vec2f }

// Only the bend that the ripples add is shown: that of a level surface would often lead off the screen.
fn seenThrough(texel: Texel, position: vec3f, uv: vec2f, depth: f32) -> Behind {
  let heading = -towardsCamera(position);
  let bend = refract(heading, texel.normal, 1.0 / LIQUID_INDEX) - refract(heading, texel.smoothNormal, 1.0 / LIQUID_INDEX);
  let bent = uv + uvOfPosition(position + bend * clamp(depth, 0.0, DEEPEST_BEND)) - uvOfPosition(position);
  let seen = textureSampleLevel(bed, trilinear, bent, 0.0);
  // What stands in front of the surface must not be drawn into it.
  if (seen.a > 0.99) { return Behind(seen.rgb / seen.a, bent); }
  return Behind(textureLoad(bed, bedPixel(uv), 0).rgb, uv);
}

fn fromAbove(fragment: ptr<function, Fragment>, position: vec3f, uv: vec2f) {
  var texel = (*fragment).texel;
  let behind = seenThrough(texel, position, uv, depthBelow(position, texel.smoothNormal, uv));
  let depth = apparentDepth(max(depthBelow(position, texel.smoothNormal, behind.uv), 0.0));
  let slant = min(1.0 / max(dot(towardsCamera(position), texel.smoothNormal), 1e-3), STEEPEST_SLANT);
  let passed = exp(-liquidExtinction(material.baseColor.rgb, material.extension[0].x) * depth * (1.0 + slant));
  // The last of it fades, so that no line shows where the bed is no longer shaded.
  let kept = passed * (1.0 - texel.metallic) * smoothstep(1.0, 0.6, depth / (OUT_OF_SIGHT * material.extension[0].x));
  let foam = saturate(liquidFoam);
  let mirrored = pointOf(texel, position).specularAlbedo;
  (*fragment).emissive += behind.radiance * kept * (1.0 - mirrored) * (1.0 - foam);
  texel.baseColor = mix(texel.baseColor * (1.0 - kept), FOAM_COLOR, foam);
  texel.roughness = mix(texel.roughness, FOAM_ROUGHNESS, foam);
  (*fragment).texel = texel;
}

// The world above shows within Snell's window, and beyond it the surface mirrors the murk.
fn fromBelow(fragment: ptr<function, Fragment>, position: vec3f, uv: vec2f) {
  let texel = (*fragment).texel;
  let heading = -towardsCamera(position);
  let escaping = refract(heading, texel.normal, LIQUID_INDEX);
  let passed = (1.0 - DIELECTRIC_REFLECTANCE) * (1.0 - fresnelRise(saturate(-dot(escaping, texel.normal))));
  var above = vec3f(0.0);
  if (bedPosition(uv).w > 0.0) {
    above = seenThrough(texel, position, uv, DEEPEST_BEND).radiance;
  } else if (passed > 0.0) {
    let glare = pow(saturate(dot(escaping, lighting.directions[0].xyz)), 200.0) * f32(lighting.directionalCount > 0u);
    above = cubeRadiance(0.0, escaping, 0.0) + lighting.colors[0].rgb * glare;
  }
  let light = lightOnLiquid(1.0);
  // Facets that mirror the way ahead are brighter than those that mirror the depths.
  let murk = texel.baseColor * light * MURK_IN_MIRROR * exp(2.0 * reflect(heading, texel.normal).y + 0.6);
  (*fragment).emissive += mix(mix(murk, above, passed), 0.3 * FOAM_COLOR * light, saturate(liquidFoam));
  (*fragment).texel = Texel(texel.normal, texel.smoothNormal, vec3f(0.0), 1.0, 1.0, 1.0);
}

@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) -> GBufferOutput {
  var fragment = fragmentOf(varyings, front);
  let uv = varyings.clip.xy / view.size;
  if (front) { fromAbove(&fragment, varyings.relative, uv); } else { fromBelow(&fragment, varyings.relative, uv); }
  let emitted = packRadiance(sanitized(fragment.emissive));
  let carried = view.previousClip * vec4f(liquidVelocity * (view.time - view.previousTime), 0.0);
  return GBufferOutput(packTexel(fragment.texel, motionFrom(varyings.previousClip - carried, uv)), vec2u(emitted, 0u));
}
`;
