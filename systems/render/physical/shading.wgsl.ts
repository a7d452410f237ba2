import { lent } from '../lent.js';
import { SHEEN_WGSL } from './sheen.wgsl.js';

const { LIGHTING_WGSL } = lent;

/** Takes the place of `SHADING_WGSL`. Needs a program's `physical` state. */
export const PHYSICAL_SHADING_WGSL = /* wgsl */ `${LIGHTING_WGSL}${SHEEN_WGSL}
// Of red, green and blue, in nanometres.
const WAVELENGTHS = vec3f(610.0, 545.0, 455.0);
// A band of wavelengths washes out the fringes of a path that is this long.
const COHERENCE_NANOMETRES = 1400.0;

// Whether the lights are being summed for the base, rather than for the coat or the other side.
var<private> onBase: bool;
// The share of white that the sheen returns, before it is held to 1.
var<private> sheenShare: f32;

// The reflectance of a film over a base, from Airy's sum of the light that bounces within it.
fn filmReflectance(base: vec3f, cosView: f32) -> vec3f {
  let ior = mix(1.0, physical.iridescenceIor, smoothstep(0.0, 30.0, filmThickness));
  let root = sqrt(min(base, vec3f(0.98)));
  let baseIor = (1.0 + root) / (1.0 - root);
  let outer = (1.0 - ior) / (1.0 + ior);
  let inner = (ior - baseIor) / (ior + baseIor);
  let path = 2.0 * filmThickness * sqrt(ior * ior - 1.0 + cosView * cosView);
  let beat = 2.0 * outer * inner * cos(2.0 * PI * path / WAVELENGTHS) * exp(-squared(path / COHERENCE_NANOMETRES));
  return saturate((outer * outer + inner * inner + beat) / (1.0 + outer * outer * inner * inner + beat));
}

// GGX with its own width along and across the grain. A wide light widens both.
fn stretchedHighlight(point: Point, source: Source) -> vec3f {
  let along = unitOr(grainAxis - point.normal * dot(grainAxis, point.normal), frameAround(point.normal)[0]);
  let frame = mat3x3f(along, cross(point.normal, along), point.normal);
  let alpha = max(point.alpha, SHARPEST_ALPHA);
  let narrow = vec2f(mix(alpha, 1.0, squared(physical.anisotropy)), alpha);
  let widths = sqrt(narrow * narrow + source.extent.x * source.extent.y / (4.0 * PI * point.cosView));
  let toViewer = point.toCamera * frame;
  let toLight = source.direction * frame;
  let half = normalize(toViewer + toLight);
  let scaled = vec3f(half.xy / widths, half.z);
  let lobe = 1.0 / (PI * widths.x * widths.y * squared(dot(scaled, scaled)));
  let cosLight = saturate(toLight.z);
  let masking = cosLight * length(vec3f(toViewer.xy * narrow, toViewer.z)) + point.cosView * length(vec3f(toLight.xy * narrow, toLight.z));
  let fresnel = mix(point.specularColor, vec3f(point.grazing), fresnelRise(saturate(dot(half, toViewer))));
  return fresnel * point.bounceGain * (lobe * 0.5 / max(masking, 1e-7) * cosLight * source.facing);
}

fn underSheen() -> f32 { return 1.0 - saturate(largest(physical.sheenColor)) * saturate(sheenShare); }

fn reflected(point: Point, source: Source) -> vec3f {
  if (!onBase) { return ggxReflected(point, source); }
  var light = ggxReflected(point, source);
  if (ANISOTROPIC) { light = point.diffuseAlbedo * (source.received / PI) + stretchedHighlight(point, source); }
  if (SHEENY) {
    let cosHalf = dot(point.normal, normalize(source.direction + point.toCamera));
    let lobe = sheenLobe(cosHalf, point.cosView, saturate(dot(point.normal, source.direction)), physical.sheenRoughness);
    light = light * underSheen() + saturate(physical.sheenColor) * (lobe * source.received / max(sheenShare, 1.0));
  }
  return light;
}

// The diffuse albedo is all the light that enters, before any of it is sent through.
fn basePoint(texel: Texel, position: vec3f) -> Point {
  var point = pointOf(texel, position);
  let dielectric = min(squared((physical.ior - 1.0) / (physical.ior + 1.0)) * physical.specularColor, vec3f(1.0));
  var color = mix(dielectric * physical.specular, texel.baseColor, texel.metallic);
  var grazing = mix(grazingOf(dielectric) * physical.specular, point.grazing, texel.metallic);
  if (IRIDESCENT) {
    color = mix(color, filmReflectance(color, point.cosView), physical.iridescence);
    grazing = mix(grazing, grazingOf(color), physical.iridescence);
  }
  setSpecular(&point, color, grazing, texel.roughness);
  let reflectedShare = mix(vec3f(largest(point.specularAlbedo)), point.specularAlbedo, texel.metallic);
  point.diffuseAlbedo = (1.0 - texel.metallic) * (1.0 - reflectedShare);
  if (ANISOTROPIC) {
    // A cube map has round lobes, so the normal is bent to smear what it shows along the grain (McAuley 2015).
    let across = unitOr(cross(point.normal, grainAxis), point.normal);
    let bent = unitOr(point.toCamera - across * dot(point.toCamera, across), point.normal);
    let kept = squared(squared(1.0 - physical.anisotropy * (1.0 - texel.roughness)));
    point.mirror = reflect(-point.toCamera, normalize(mix(bent, point.normal, kept)));
  }
  return point;
}

fn coatOf(texel: Texel) -> Texel {
  return Texel(unitOr(coatNormal, texel.smoothNormal), texel.smoothNormal, vec3f(0.0), physical.clearcoatRoughness, 0.0, texel.occlusion);
}

// What a surface sends to the camera, and the shares that it lets through of its own emission and of what is behind it.
struct Shaded { radiance: vec3f, emitted: f32, transmitted: vec3f }

// Each layer passes on only what it does not return, so together they never give more light than they get.
fn shadeLayers(given: Point, texel: Texel, pixel: vec2f, lightmap: vec4f, gathered: Gathered, inCoat: vec4f) -> Shaded {
  var point = given;
  let position = point.position;
  let occlusion = texel.occlusion * gathered.occlusion;
  let scattered = point.diffuseAlbedo * (1.0 - physical.transmission);
  var shaded = Shaded(vec3f(0.0), 1.0, point.diffuseAlbedo * texel.baseColor * physical.transmission);
  point.diffuseAlbedo = scattered * texel.baseColor * (1.0 - physical.diffuseTransmission);
  if (SHEENY) { sheenShare = sheenAlbedo(point.cosView, physical.sheenRoughness); }
  onBase = true;
  let base = shadePoint(point, texel, pixel, lightmap, gathered);
  onBase = false;
  shaded.radiance = base.diffuse + base.screen + base.fallback;
  if (TRANSLUCENT) {
    var back = point;
    back.normal = -point.normal;
    back.toCamera = back.normal;
    back.specularColor = vec3f(0.0);
    back.grazing = 0.0;
    back.diffuseAlbedo = scattered * saturate(physical.diffuseTransmissionColor) * physical.diffuseTransmission;
    let ambient = ambientLight(position, back.normal, indirectAt(position, back.normal)) * occlusion;
    shaded.radiance += back.diffuseAlbedo * ambient + directLight(back, -texel.smoothNormal, pixel);
  }
  if (SHEENY) {
    let ambient = ambientLight(position, point.normal, indirect) * occlusion;
    shaded.radiance = shaded.radiance * underSheen() + saturate(physical.sheenColor) * saturate(sheenShare) * ambient;
    shaded.transmitted *= underSheen();
  }
  shaded.radiance += base.direct;
  if (COATED) {
    let coat = coatOf(texel);
    let top = pointOf(coat, position);
    shaded.emitted = 1.0 - physical.clearcoat * top.specularAlbedo.x;
    let own = sumOf(shadePoint(top, coat, pixel, lightmap, Gathered(inCoat, gathered.occlusion, 0.0)));
    shaded.radiance = shaded.radiance * shaded.emitted + own * physical.clearcoat;
    shaded.transmitted *= shaded.emitted;
  }
  return shaded;
}

// For what is blended, which has no screen-space tier.
fn shade(texel: Texel, position: vec3f, pixel: vec2f, lightmap: vec4f, gathered: Gathered) -> Layers {
  var layers: Layers;
  layers.direct = shadeLayers(basePoint(texel, position), texel, pixel, lightmap, gathered, vec4f(0.0)).radiance;
  return layers;
}
`;
