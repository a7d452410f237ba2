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

struct SunPlace { uv: vec2f, depth: f32, cascade: u32, strength: f32 }

// In the finest cascade that holds the point. In none, it has no strength.
fn sunPlace(position: vec3f, normal: vec3f, noise: f32) -> SunPlace {
  var found: SunPlace;
  // Texels may be stretched along the level axis.
  let sideways = abs(cross(normal, lighting.directions[0].xyz).y);
  for (var index = 0u; index < lighting.cascadeCount; index++) {
    let cascade = lighting.cascades[index];
    let texel = max(cascade.x, cascade.z * sideways);
    let offset = (normal * NORMAL_OFFSET_TEXELS + lighting.directions[0].xyz * 0.5) * texel;
    let clip = lighting.shadowClips[index] * vec4f(position + offset, 1.0);
    let inside = (0.995 - max(abs(clip.x), abs(clip.y))) / CASCADE_BORDER;
    let isLast = index + 1u == lighting.cascadeCount;
    if (clip.z > 0.0 && inside > select(noise, 0.0, isLast)) {
      found = SunPlace(uvOfClip(clip), clip.z, index, select(1.0, saturate(inside), isLast));
      break;
    }
  }
  return found;
}

fn sunlitShare(position: vec3f, normal: vec3f, noise: f32) -> f32 {
  let place = sunPlace(position, normal, noise);
  let open = sunThroughClouds(position);
  if (place.strength == 0.0) { return open; }
  return open * mix(1.0, filteredShadow(place.uv, i32(lighting.cascades[place.cascade].y), place.depth), place.strength);
}
`;

/** Dynamic lights. Needs `LIGHT_SLOTS` and `Point`. */
export const DIRECT_WGSL = /* wgsl */ `${SHADOW_WGSL}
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

fn directionalLight(point: Point, index: u32) -> vec3f {
  var source = distantSource(lighting.directions[index].xyz, 1.0, point.normal);
  source.extent = vec2f(sqrt(PI) * ${SUN_RADIUS});
  return reflected(point, source) * lighting.colors[index].rgb;
}

fn directLight(point: Point, smoothNormal: vec3f, pixel: vec2f) -> vec3f {
  var sum = vec3f(0.0);
  if (lighting.directionalCount > 0u && dot(point.normal, lighting.directions[0].xyz) > 0.0) {
    sum = directionalLight(point, 0u);
    if (lighting.cascadeCount > 0u) { sum = shadowedSunlight(sum, point.position, smoothNormal, pixel); } else { sum *= sunThroughClouds(point.position); }
  }
  // Mesa's software driver crashes on a loop over uniforms that ends before its first turn.
  if (lighting.directionalCount > 1u) {
    for (var index = 1u; index < lighting.directionalCount; index++) { sum += directionalLight(point, index); }
  }
  return sum + clusteredLight(point, smoothNormal, pixel);
}
`;
