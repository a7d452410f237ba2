import { samplingWgsl } from '../lighting/sampling.wgsl.js';
import { BORDER_TEXELS, LIGHT_KIND, NEAR_METRES, STEEP_AXIS, TILE_BITS } from './layout.js';

/** The shadows of lamps. Needs `Light`, the buffer `lights`, and `AREA_SHADOW_SAMPLES`. */
export const LAMP_SHADOW_WGSL = /* wgsl */ `${samplingWgsl('lamp')}
// With no side, there is no shadow. With no axis, it is a cube. The slope is the tangent of half a face's angle.
struct LampShadow { origin: vec3f, side: f32, axis: vec3f, slope: f32, tiles: array<u32, 8> }
struct LampLens { index: u32, side: f32, axis: vec3f, slope: f32 }
struct AtlasPlace { texel: vec2f, layer: u32, depth: f32 }

fn lampLens(index: u32) -> LampLens {
  return LampLens(index, lights[index].shadow.side, lights[index].shadow.axis, lights[index].shadow.slope);
}

// The point lies so far to the right, down and ahead, as the face sees it.
fn placeOnFace(lens: LampLens, face: u32, seen: vec3f) -> AtlasPlace {
  let nearness = 1.0 / max(seen.z, 1e-4);
  let centred = seen.xy * nearness * (0.5 * lens.side / lens.slope);
  let inTile = clamp(centred + 0.5 * lens.side, vec2f(${BORDER_TEXELS}), vec2f(lens.side - ${BORDER_TEXELS}));
  let tile = lights[lens.index].shadow.tiles[face];
  let corner = vec2u(tile, tile >> ${TILE_BITS}u) & vec2u(${2 ** TILE_BITS - 1}u);
  return AtlasPlace(vec2f(corner) + inTile, tile >> ${2 * TILE_BITS}u, ${NEAR_METRES} * nearness);
}

fn placeOnCube(lens: LampLens, fromLamp: vec3f) -> AtlasPlace {
  let lengths = abs(fromLamp);
  let isX = lengths.x >= max(lengths.y, lengths.z);
  let isY = lengths.y >= lengths.z;
  let notX = select(fromLamp * vec3f(-1.0, -1.0, 1.0), fromLamp.xzy * vec3f(1.0, -1.0, 1.0), isY);
  let seen = select(notX, fromLamp.zyx * vec3f(1.0, -1.0, 1.0), isX);
  let face = select(select(4u, 2u, isY), 0u, isX) + u32(seen.z < 0.0);
  return placeOnFace(lens, face, select(seen, seen * vec3f(-1.0, 1.0, -1.0), seen.z < 0.0));
}

fn atlasPlace(lens: LampLens, fromLamp: vec3f) -> AtlasPlace {
  let axis = lens.axis;
  if (dot(axis, axis) == 0.0) { return placeOnCube(lens, fromLamp); }
  let right = normalize(cross(axis, select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(axis.y) > ${STEEP_AXIS})));
  return placeOnFace(lens, 0u, fromLamp * mat3x3f(right, cross(axis, right), axis));
}

fn atlasUv(place: AtlasPlace) -> vec2f { return place.texel / f32(textureDimensions(shadowMaps).x); }

fn atlasTap(place: AtlasPlace) -> f32 {
  return textureSampleCompareLevel(shadowMaps, shadowSampler, atlasUv(place), place.layer, place.depth);
}

// Columns: half of an area light's extent along its two axes, as a point sees it.
fn lampSpan(light: Light, toLamp: vec3f) -> mat2x3f {
  let around = frameAround(toLamp);
  let isSphere = light.kind == ${LIGHT_KIND.sphere};
  let along = select(light.right, around[0], isSphere);
  let across = unitOr(cross(along, select(toLamp, light.forward, light.kind == ${LIGHT_KIND.rectangle})), around[1]);
  // A disc is sampled, and this one spreads as far as a square does.
  let gain = select(1.15, 1.0, isSphere);
  return mat2x3f(along * (light.second * gain), across * (light.first * gain));
}

// A point beside the receiver, moved along the lamp's ray onto the receiver's plane, so that a slope does not shade itself.
fn besideOnPlane(fromLamp: vec3f, normal: vec3f, offset: vec3f) -> vec3f {
  let beside = fromLamp + offset;
  return beside * clamp(dot(fromLamp, normal) / min(dot(beside, normal), -1e-6), 0.5, 1.0);
}

// A penumbra is at most this many times the light's size, and this share of its distance.
const WIDEST_PENUMBRA = vec2f(1.5, 0.35);

const USUAL_PENUMBRA = 0.8;

// Percentage-closer soft shadows (Fernando 2005), with the kernel in the light's own shape.
fn softLampShare(lens: LampLens, span: mat2x3f, fromLamp: vec3f, normal: vec3f, noise: vec2f, samples: u32) -> f32 {
  let size = max(length(span[0]), length(span[1]));
  let widest = min(WIDEST_PENUMBRA.x, WIDEST_PENUMBRA.y * length(fromLamp) / size);
  var heading = vec2f(cos(2.0 * PI * noise.x), sin(2.0 * PI * noise.x));
  // The sum of the casters' distances from the receiver over their distances from the lamp, and their count.
  var casters = vec2f(0.0);
  for (var index = 0u; index < samples; index++) {
    let reach = widest * max(f32(index) - noise.y, 0.0) / f32(samples - 1u);
    let place = placeOnCube(lens, besideOnPlane(fromLamp, normal, span * heading * reach));
    let ratio = textureLoad(shadowMaps, vec2u(place.texel), place.layer, 0) / place.depth - 1.0;
    // One that is further aside than its own penumbra is wide hides nothing.
    casters += select(vec2f(0.0), vec2f(ratio, 1.0), ratio > 0.5 * reach);
    heading = lampNextHeading(heading);
  }
  // So few samples often miss a thin caster. Taking that for full light would leave specks, so a usual penumbra is filtered.
  let isGuess = casters.y == 0.0;
  let penumbra = min(select(casters.x / casters.y, USUAL_PENUMBRA, isGuess), widest);
  let texel = 2.0 * lens.slope * largest(abs(fromLamp)) / lens.side;
  let kernel = mat2x3f(
    span[0] * max(penumbra, texel / length(span[0])),
    span[1] * max(penumbra, texel / length(span[1])),
  );
  var lit = 0.0;
  for (var index = 0u; index < samples; index++) {
    let reach = sqrt((f32(index) + noise.y) / f32(samples));
    var place = placeOnCube(lens, besideOnPlane(fromLamp, normal, kernel * heading * reach));
    place.depth *= select(1.0, 1.0 + 0.5 * reach * penumbra, isGuess);
    lit += atlasTap(place);
    heading = lampNextHeading(heading);
  }
  return lit / f32(samples);
}

// A lamp that adds less than this to a pixel, after exposure, takes fewer samples.
const FAINT_RADIANCE = 0.08;

// The share of a lamp's light that reaches a point on a surface, to which it would add so much radiance.
fn lampShare(index: u32, light: Light, radiance: f32, position: vec3f, normal: vec3f, noise: vec2f) -> f32 {
  let lens = lampLens(index);
  if (lens.side == 0.0) { return 1.0; }
  let exact = position - lights[index].shadow.origin;
  let toLamp = unitOr(-exact, normal);
  let texel = 2.0 * lens.slope * largest(abs(exact)) / lens.side;
  let fromLamp = exact + (normal * NORMAL_OFFSET_TEXELS + toLamp * 0.5) * texel;
  if (AREA_SHADOW_SAMPLES > 0u && light.kind >= ${LIGHT_KIND.sphere}) {
    let samples = mix(2.0, f32(AREA_SHADOW_SAMPLES), saturate(radiance * lighting.exposure / FAINT_RADIANCE));
    return softLampShare(lens, lampSpan(light, toLamp), fromLamp, normal, noise, u32(samples + 0.5));
  }
  let place = atlasPlace(lens, fromLamp);
  return filteredShadow(atlasUv(place), i32(place.layer), place.depth);
}

fn lampShareInAir(index: u32, position: vec3f) -> f32 {
  let lens = lampLens(index);
  if (lens.side == 0.0) { return 1.0; }
  return atlasTap(atlasPlace(lens, position - lights[index].shadow.origin));
}
`;
