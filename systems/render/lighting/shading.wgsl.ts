import { GGX_WGSL } from '../shaders/ggx.wgsl.js';
import { DIRECT_WGSL } from './direct.wgsl.js';
import { ENVIRONMENT_WGSL } from './environment.wgsl.js';
import { REFLECTANCE_SIZE } from './reflectance.js';

/** The light that leaves a point. Needs `LIGHT_SLOTS`, and `reflected`, which gives its answer to one source. */
export const LIGHTING_WGSL = /* wgsl */ `${GGX_WGSL}${ENVIRONMENT_WGSL}${DIRECT_WGSL}
const DIELECTRIC_REFLECTANCE = 0.04;

struct Point {
  position: vec3f,
  normal: vec3f,
  toCamera: vec3f,
  mirror: vec3f,
  cosView: f32,
  alpha: f32,
  // Fresnel reflectance head on, and edge on.
  specularColor: vec3f,
  grazing: f32,
  // The shares of uniform light that the two lobes return. Together they never pass one.
  specularAlbedo: vec3f,
  diffuseAlbedo: vec3f,
  // Restores the light that bounces more than once among the microfacets (Turquin 2019).
  bounceGain: vec3f,
}

// What the screen-space passes found: radiance times the share of the lobe that it answers, with that share in alpha.
// The last is the share of the lobe that is left to rays.
struct Gathered { reflection: vec4f, occlusion: f32, traced: f32 }
const NOT_GATHERED = Gathered(vec4f(0.0), 1.0, 0.0);

// The bounced light on the point that is being shaded, and its share of the sky.
var<private> indirect: vec4f;
// Off, it has been set already.
override LOOKS_UP_INDIRECT = true;

struct Layers {
  diffuse: vec3f,
  direct: vec3f,
  screen: vec3f,
  // The reflection of probes and sky, in the share that the screen left.
  fallback: vec3f,
  probeShare: f32,
}

fn sumOf(layers: Layers) -> vec3f { return layers.diffuse + layers.direct + layers.screen + layers.fallback; }

fn grazingOf(specularColor: vec3f) -> f32 { return saturate(largest(specularColor) / (0.5 * DIELECTRIC_REFLECTANCE)); }

fn setSpecular(point: ptr<function, Point>, color: vec3f, grazing: f32, roughness: f32) {
  let place = (vec2f(sqrt((*point).cosView), roughness) * ${REFLECTANCE_SIZE - 1} + 0.5) / ${REFLECTANCE_SIZE};
  let split = textureSampleLevel(reflectance, trilinear, place, 0.0).xy;
  (*point).specularColor = color;
  (*point).grazing = grazing;
  (*point).bounceGain = 1.0 + color * (1.0 / (split.x + split.y) - 1.0);
  (*point).specularAlbedo = (color * split.x + grazing * split.y) * (*point).bounceGain;
}

fn pointOf(texel: Texel, position: vec3f) -> Point {
  var point: Point;
  point.position = position;
  point.toCamera = towardsCamera(position);
  point.normal = facingNormal(texel.normal, point.toCamera);
  point.mirror = reflect(-point.toCamera, point.normal);
  point.cosView = saturate(dot(point.normal, point.toCamera));
  point.alpha = texel.roughness * texel.roughness;
  let color = mix(vec3f(DIELECTRIC_REFLECTANCE), texel.baseColor, texel.metallic);
  setSpecular(&point, color, grazingOf(color), texel.roughness);
  point.diffuseAlbedo = texel.baseColor * (1.0 - texel.metallic) * (1.0 - point.specularAlbedo);
  return point;
}

fn skyAlone(pixel: vec2f) -> bool { return pixel.x < lighting.splitPixels; }

fn ambientLight(position: vec3f, normal: vec3f, bounced: vec4f) -> vec3f {
  let found = surroundingsAmong(lighting.diffuseProbes, position, normal, 1.0, bounced.a);
  return max(found.radiance + bounced.rgb * (1.0 - found.probeShare), vec3f(0.0));
}

// A pixel is diffuse light, dynamic lights, and one reflection that the three tiers share. The lightmap's alpha is 1
// where there is one.
fn shadePoint(point: Point, texel: Texel, pixel: vec2f, lightmap: vec4f, gathered: Gathered) -> Layers {
  let position = point.position;
  if (LOOKS_UP_INDIRECT) { indirect = indirectAt(position, point.normal); }
  // What fills a crease is darker than the sky that it hides, but not much darker than other walls.
  let occlusion = texel.occlusion * mix(1.0, gathered.occlusion, 0.4 + 0.6 * indirect.a);
  var layers: Layers;
  layers.direct = directLight(point, texel.smoothNormal, pixel);
  if (texel.metallic < 1.0) {
    var irradiance = lightmap.rgb;
    if (lightmap.a == 0.0) { irradiance = ambientLight(position, point.normal, indirect); }
    layers.diffuse = point.diffuseAlbedo * irradiance * occlusion;
  }
  layers.screen = point.specularAlbedo * gathered.reflection.rgb;
  let unanswered = 1.0 - gathered.reflection.a;
  if (unanswered > 0.002) {
    // A rough lobe leans from the mirror direction towards the normal.
    let direction = normalize(mix(point.mirror, point.normal, point.alpha));
    let probes = select(lighting.probeCount, 0u, skyAlone(pixel));
    // Where no ray has looked, what hides the sky takes its place. A narrow lobe is taken to miss the ground.
    let untraced = saturate((1.0 - gathered.traced) / unanswered) * f32(!skyAlone(pixel));
    let hidden = untraced * saturate(1.0 - indirect.a / mix(max(0.5 + 0.5 * point.normal.y, 0.2), 1.0, point.alpha));
    var found = surroundingsAmong(probes, position, direction, texel.roughness, lighting.skyReflects * (1.0 - hidden));
    found.radiance += max(indirect.rgb, vec3f(0.0)) * (lighting.skyReflects * (1.0 - found.probeShare) * hidden / max(1.0 - indirect.a, 0.01));
    let open = specularOcclusion(occlusion, point.cosView, texel.roughness);
    layers.fallback = point.specularAlbedo * found.radiance * (unanswered * open);
    layers.probeShare = found.probeShare;
  }
  return layers;
}

// Air takes more blue than red, so distance turns dark things blue before it turns them pale.
const FOG_EXTINCTION = vec3f(0.7, 1.0, 1.5);
const FOG_BLUR = 0.3;

// The optical depth of the fog before a point. Its density falls exponentially with height.
fn fogDepthTo(position: vec3f) -> f32 {
  let toCamera = towardsCamera(position);
  let path = -dot(position, toCamera);
  let climb = max(-toCamera.y * path / lighting.fogHeight, -60.0);
  return lighting.fogDensity * path * select((1.0 - exp(-climb)) / climb, 1.0, abs(climb) < 1e-3);
}

// The sky gives fog the colour that it has behind it, or just above the horizon.
fn skyInFog(position: vec3f, roughness: f32) -> vec3f {
  let toCamera = towardsCamera(position);
  return cubeRadiance(0.0, vec3f(-toCamera.x, max(-toCamera.y, 0.08), -toCamera.z), roughness);
}
`;

/** Metal-rough shading, for the deferred pass and for blended materials alike. */
export const SHADING_WGSL = /* wgsl */ `${LIGHTING_WGSL}
fn reflected(point: Point, source: Source) -> vec3f { return ggxReflected(point, source); }

fn shade(texel: Texel, position: vec3f, pixel: vec2f, lightmap: vec4f, gathered: Gathered) -> Layers {
  return shadePoint(pointOf(texel, position), texel, pixel, lightmap, gathered);
}
`;
