import { CLUSTER_CUTS, LIGHT_KIND, SLICES } from './layout.js';

/** The sun's angular radius, in radians. */
export const SUN_RADIUS = 0.00465;

const SHADOW_WGSL = /* wgsl */ `
// The share of a cascade's width over which it gives way to the next.
const CASCADE_BORDER = 0.1;
const NORMAL_OFFSET_TEXELS = 1.5;

// Four bilinear comparisons make a tent three texels wide.
fn filteredShadow(uv: vec2f, layer: i32, depth: f32) -> f32 {
  let half = 0.5 / f32(textureDimensions(shadowMaps).x);
  return 0.25 * (
    textureSampleCompareLevel(shadowMaps, shadowSampler, uv + vec2f(-half, -half), layer, depth) +
    textureSampleCompareLevel(shadowMaps, shadowSampler, uv + vec2f(half, -half), layer, depth) +
    textureSampleCompareLevel(shadowMaps, shadowSampler, uv + vec2f(-half, half), layer, depth) +
    textureSampleCompareLevel(shadowMaps, shadowSampler, uv + vec2f(half, half), layer, depth));
}

// Uses the finest cascade that holds the point.
fn sunlitShare(position: vec3f, normal: vec3f, noise: f32) -> f32 {
  var found = vec4f(0.0);
  var strength = 0.0;
  for (var index = 0u; index < lighting.cascadeCount; index++) {
    let cascade = lighting.cascades[index];
    let offset = (normal * NORMAL_OFFSET_TEXELS + lighting.directions[0].xyz * 0.5) * cascade.x;
    let clip = lighting.shadowClips[index] * vec4f(position + offset, 1.0);
    let inside = (0.995 - max(abs(clip.x), abs(clip.y))) / CASCADE_BORDER;
    let isLast = index + 1u == lighting.cascadeCount;
    if (clip.z > 0.0 && inside > select(noise, 0.0, isLast)) {
      found = vec4f(uvOfClip(clip), clip.z, cascade.y);
      strength = select(1.0, saturate(inside), isLast);
      break;
    }
  }
  if (strength == 0.0) { return 1.0; }
  return mix(1.0, filteredShadow(found.xy, i32(found.w), found.z), strength);
}
`;

const AREA_WGSL = /* wgsl */ `
// A light as one point sees it.
struct Source {
  // The point on the light that is nearest the mirror ray stands for it in the highlight (Karis 2013).
  direction: vec3f,
  // The angles across it along two axes, whose product is its solid angle.
  extent: vec2f,
  // For each unit of its colour: the illuminance on a surface that faces it, and on this one.
  facing: f32,
  received: f32,
}

fn towardsBall(centre: vec3f, radius: f32, mirror: vec3f) -> vec3f {
  let toRay = mirror * dot(centre, mirror) - centre;
  return normalize(centre + toRay * saturate(radius / max(length(toRay), 1e-9)));
}

fn sphereSource(centre: vec3f, radius: f32, point: Point) -> Source {
  let sineSquared = min(radius * radius / dot(centre, centre), 1.0);
  let sine = sqrt(sineSquared);
  // A sphere that is setting behind the surface's horizon still lights it.
  let cosine = dot(point.normal, normalize(centre));
  let wrapped = select(squared(max(cosine + sine, 0.0)) / (4.0 * sine), cosine, cosine > sine);
  let solid = PI * sineSquared;
  return Source(towardsBall(centre, radius, point.mirror), vec2f(sqrt(solid)), solid, solid * wrapped);
}

// One edge's part in Lambert's formula for the light of a polygon.
fn edgeIntegral(start: vec3f, end: vec3f) -> vec3f {
  let across = cross(end, start);
  let sine = max(length(across), 1e-9);
  return across * (0.5 * atan2(sine, dot(start, end)) / sine);
}

// The light of a rectangle, as a vector whose part along a normal is the illuminance there.
fn rectangleFlux(centre: vec3f, halfX: vec3f, halfY: vec3f) -> vec3f {
  let a = normalize(centre - halfX - halfY);
  let b = normalize(centre + halfX - halfY);
  let c = normalize(centre + halfX + halfY);
  let d = normalize(centre - halfX + halfY);
  let flux = edgeIntegral(a, b) + edgeIntegral(b, c) + edgeIntegral(c, d) + edgeIntegral(d, a);
  return flux * sign(dot(flux, centre));
}

fn stripSource(direction: vec3f, flux: vec3f, aspect: f32, normal: vec3f) -> Source {
  let facing = length(flux);
  // The horizon cuts it as it would a sphere of the same light (Hill and Heitz 2016).
  let formFactor = facing / PI;
  let cut = (formFactor * formFactor + dot(flux, normal) / PI) / (formFactor + 1.0);
  let extent = sqrt(facing * vec2f(aspect, 1.0 / aspect));
  return Source(direction, extent, facing, max(PI * max(cut, 0.0), dot(flux, normal)));
}

fn tubeSource(centre: vec3f, light: Light, point: Point) -> Source {
  let radius = light.first;
  let along = dot(light.right, point.mirror);
  let nearest = (dot(centre, point.mirror) * along - dot(centre, light.right)) / max(1.0 - along * along, 1e-6);
  let onAxis = centre + light.right * clamp(nearest, -light.second, light.second);
  // From any side a tube looks like a strip.
  let sideways = unitOr(cross(light.right, centre), light.forward);
  let flux = rectangleFlux(centre, light.right * light.second, sideways * radius);
  let aspect = min(light.second, length(centre)) / radius;
  return stripSource(towardsBall(onAxis, radius, point.mirror), flux, aspect, point.normal);
}

fn rectangleSource(centre: vec3f, light: Light, point: Point) -> Source {
  let height = -dot(centre, light.forward);
  if (height <= 0.0) { return Source(point.normal, vec2f(0.0), 0.0, 0.0); }
  let up = cross(light.right, light.forward);
  let onPlane = point.mirror * (height / max(-dot(point.mirror, light.forward), 1e-3)) - centre;
  let x = clamp(dot(onPlane, light.right), -light.second, light.second);
  let y = clamp(dot(onPlane, up), -light.first, light.first);
  let flux = rectangleFlux(centre, light.right * light.second, up * light.first);
  return stripSource(normalize(centre + light.right * x + up * y), flux, light.second / light.first, point.normal);
}
`;

/** Dynamic lights. Needs `LIGHT_SLOTS` and `Point`. */
export const DIRECT_WGSL = /* wgsl */ `${SHADOW_WGSL}${AREA_WGSL}
// The last two are a spot's scale and offset of the cosine, or an area's radius or half height, and half width.
struct Light { position: vec3f, range: f32, color: vec3f, kind: f32, forward: vec3f, first: f32, right: vec3f, second: f32 }

// Keeps the highlight of a point on a mirror a few pixels wide.
const SHARPEST_ALPHA = 0.004;

fn ggxReflected(point: Point, source: Source) -> vec3f {
  let alpha = max(point.alpha, SHARPEST_ALPHA);
  let half = normalize(source.direction + point.toCamera);
  let cosLight = saturate(dot(point.normal, source.direction));
  // Each point of a wide light is given the lobe's peak, so the peak is lowered to keep the energy.
  let widened = alpha * alpha + source.extent * source.extent / (4.0 * PI * point.cosView);
  let lobe = ggxDistribution(point.normal, half, alpha) * alpha * alpha * inverseSqrt(widened.x * widened.y);
  let fresnel = mix(point.specularColor, vec3f(point.grazing), fresnelRise(saturate(dot(half, point.toCamera))));
  let highlight = lobe * ggxVisibility(point.cosView, cosLight, alpha) * cosLight * source.facing;
  return point.diffuseAlbedo * (source.received / PI) + fresnel * point.bounceGain * highlight;
}

fn distantSource(direction: vec3f, illuminance: f32, normal: vec3f) -> Source {
  return Source(direction, vec2f(0.0), illuminance, illuminance * saturate(dot(normal, direction)));
}

fn lightFrom(light: Light, point: Point) -> vec3f {
  let centre = light.position - point.position;
  let distanceSquared = max(dot(centre, centre), 1e-4);
  let window = squared(saturate(1.0 - squared(distanceSquared / squared(light.range))));
  if (window == 0.0) { return vec3f(0.0); }
  let direction = centre * inverseSqrt(distanceSquared);
  var source: Source;
  switch (u32(light.kind)) {
    case ${LIGHT_KIND.sphere}u: { source = sphereSource(centre, light.first, point); }
    case ${LIGHT_KIND.tube}u: { source = tubeSource(centre, light, point); }
    case ${LIGHT_KIND.rectangle}u: { source = rectangleSource(centre, light, point); }
    default: {
      let cone = squared(saturate(light.second - dot(direction, light.forward) * light.first));
      source = distantSource(direction, cone / distanceSquared, point.normal);
    }
  }
  return reflected(point, source) * light.color * window;
}

// A cluster's lights are those in the masks of its column, its row and its slice.
fn clusteredLight(point: Point, pixel: vec2f) -> vec3f {
  let distance = max(dot(point.position, view.forward), 1e-3);
  let place = vec3f(pixel / view.size * ${CLUSTER_CUTS}, log2(distance / ${SLICES.firstMetres}) * ${SLICES.perDoubling});
  let cuts = vec3u(clamp(place, vec3f(0.0), vec3f(${CLUSTER_CUTS - 1})));
  let masks = (cuts + vec3u(0u, 1u, 2u) * ${CLUSTER_CUTS}u) * lighting.maskWords;
  var sum = vec3f(0.0);
  for (var word = 0u; word < lighting.maskWords; word++) {
    var bits = clusterMasks[masks.x + word] & clusterMasks[masks.y + word] & clusterMasks[masks.z + word];
    for (; bits != 0u; bits &= bits - 1u) { sum += lightFrom(lights[32u * word + firstTrailingBit(bits)], point); }
  }
  return sum;
}

fn directionalLight(point: Point, index: u32) -> vec3f {
  var source = distantSource(lighting.directions[index].xyz, 1.0, point.normal);
  source.extent = vec2f(sqrt(PI) * ${SUN_RADIUS});
  return reflected(point, source) * lighting.colors[index].rgb;
}

fn directLight(point: Point, smoothNormal: vec3f, pixel: vec2f) -> vec3f {
  var sum = vec3f(0.0);
  if (lighting.directionalCount > 0u && dot(point.normal, lighting.directions[0].xyz) > 0.0) {
    sum = directionalLight(point, 0u);
    if (lighting.cascadeCount > 0u) { sum *= sunlitShare(point.position, smoothNormal, movingNoise(pixel, view.frame)); }
  }
  // Mesa's software driver crashes on a loop over uniforms that ends before its first turn.
  if (lighting.directionalCount > 1u) {
    for (var index = 1u; index < lighting.directionalCount; index++) { sum += directionalLight(point, index); }
  }
  if (lighting.maskWords > 0u) { sum += clusteredLight(point, pixel); }
  return sum;
}
`;
