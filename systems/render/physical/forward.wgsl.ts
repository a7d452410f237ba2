import { lent } from '../lent.js';
import { PHYSICAL_SHADING_WGSL } from './shading.wgsl.js';

const { UPSAMPLE_WGSL, SCREEN_WGSL, MARCH_WGSL } = lent;

/** Shades a physical material's fragment. `backdrop` is the lit picture and its mip levels, with the distance in alpha. */
export const FORWARD_WGSL = /* wgsl */ `${PHYSICAL_SHADING_WGSL}${SCREEN_WGSL}${MARCH_WGSL}${UPSAMPLE_WGSL}
// What is seen fades out over this share of the picture at its edges.
const EDGE_FADE = 0.04;
const BLUR_TAPS = 8u;

fn edgeFade(uv: vec2f, startUv: vec2f) -> f32 {
  let fade = min(uv, 1.0 - uv) / clamp(0.5 * abs(uv - startUv), vec2f(1e-5), vec2f(EDGE_FADE));
  return saturate(min(fade.x, fade.y));
}

fn backdropDistance(uv: vec2f) -> f32 {
  return textureLoad(backdrop, vec2i(clamp(uv * view.size, vec2f(0.0), view.size - 1.0)), 0).a;
}

// The mean over a disc, of what lies beyond a distance. Its alpha is 0 where nothing does.
fn blurredBackdrop(uv: vec2f, radiusPixels: f32, beyond: f32, pixel: vec2f) -> vec4f {
  let taps = select(BLUR_TAPS, 1u, radiusPixels < 0.5);
  // A coarser level would bring more of what stands in front.
  let level = log2(max(0.3 * radiusPixels, 1.0));
  let turn = 2.0 * PI * movingNoise(pixel, view.frame);
  var sum = vec4f(0.0);
  for (var index = 0u; index < taps; index++) {
    let spot = latticePoint(index, taps);
    let angle = turn + 2.0 * PI * spot.y;
    let place = uv + vec2f(cos(angle), sin(angle)) * (sqrt(spot.x) * radiusPixels) / view.size;
    sum += vec4f(textureSampleLevel(backdrop, trilinear, place, level).rgb, 1.0) * f32(backdropDistance(place) >= beyond);
  }
  return sum / max(sum.a, 1.0);
}

// The first tier, for a lobe that is not in the G-buffer: one ray, and a blur that grows with its length.
fn traced(position: vec3f, direction: vec3f, normal: vec3f, roughness: f32, pixel: vec2f) -> vec4f {
  let weight = tracedShare(roughness);
  if (STEPS == 0 || weight == 0.0 || skyAlone(pixel)) { return vec4f(0.0); }
  let clearance = 1.5 * f32(STRIDE) * pixelMetres(dot(position, view.forward));
  let hit = march(position + (normal + direction) * clearance, direction);
  if (!hit.found) { return vec4f(0.0); }
  let uv = uvOf(vec2i(hit.place.xy) * STRIDE + pickedPixel());
  let distance = linearDepth(hit.place.z);
  let radius = 2.0 * roughness * roughness * length(positionAt(uv, distance) - position) / pixelMetres(distance);
  let seen = blurredBackdrop(uv, min(radius, 0.2 * view.size.y), -BRIGHTEST, pixel);
  return seen * (weight * edgeFade(uv, pixel / view.size));
}

// What is seen through a surface, less the fog in front of it. Off the screen, probes and the sky answer.
fn refracted(point: Point, ior: f32, thickness: f32, pixel: vec2f) -> vec3f {
  let ownUv = pixel / view.size;
  let inside = refract(-point.toCamera, point.normal, 1.0 / ior);
  let clip = view.clipFromRelative * vec4f(point.position + inside * thickness, 1.0);
  let uv = select(ownUv, uvOfClip(clip), thickness > 0.0 && clip.w > 0.0);
  let distance = dot(point.position, view.forward);
  // A facet turns a ray by its slope times this, and the ray spreads over the way to what is behind.
  let spread = point.alpha * min(2.0 * (ior - 1.0), 1.0);
  let behind = max(backdropDistance(uv), backdropDistance(ownUv));
  let radius = min(spread * (behind - distance + thickness) / pixelMetres(behind), 0.3 * view.size.y);
  var seen = blurredBackdrop(uv, radius, distance, pixel);
  if (seen.a == 0.0) { seen = textureLoad(backdrop, vec2i(pixel), 0); }
  let heading = select(-point.toCamera, inside, thickness > 0.0);
  let around = surroundings(point.position, heading, sqrt(spread), 1.0).radiance;
  return mix(around, max(seen.rgb - fogged(vec3f(0.0), point.position), vec3f(0.0)), edgeFade(uv, ownUv));
}

fn transmittedLight(point: Point, item: vec2u, pixel: vec2f) -> vec3f {
  let axes = transpose(objects[item.x].rows);
  var scale = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
  if (INSTANCED) { scale *= instanceAt(item.y).scale; }
  let thickness = physical.thickness * dot(scale, vec3f(1.0 / 3.0));
  let ior = max(physical.ior, 1.0);
  var light = refracted(point, ior, thickness, pixel);
  if (DISPERSES) {
    let parting = (ior - 1.0) * physical.dispersion / 40.0;
    light.r = refracted(point, max(ior - parting, 1.0), thickness, pixel).r;
    light.b = refracted(point, ior + parting, thickness, pixel).b;
  }
  return light * pow(clamp(physical.attenuationColor, vec3f(1e-6), vec3f(1.0)), vec3f(thickness / physical.attenuationDistance));
}

struct Outputs { @location(0) radiance: vec4f, @location(1) packed: vec4u }

@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) -> Outputs {
  let fragment = fragmentOf(varyings, front);
  let texel = fragment.texel;
  let position = varyings.relative;
  let pixel = varyings.clip.xy;
  let distance = linearDepth(varyings.clip.z);
  let point = basePoint(texel, position);
  var found = NOT_GATHERED;
  if (!TRANSMITS) { found = upsample(vec2i(pixel), texel, position, distance); }
  if (TRANSMITS || ANISOTROPIC) { found.reflection = traced(position, point.mirror, texel.smoothNormal, texel.roughness, pixel); }
  if (skyAlone(pixel)) { found.reflection = vec4f(0.0); }
  var inCoat = vec4f(0.0);
  if (COATED) {
    let coat = coatOf(texel);
    inCoat = traced(position, pointOf(coat, position).mirror, texel.smoothNormal, coat.roughness, pixel);
  }
  let shaded = shadeLayers(point, texel, pixel, bakedLight, found, inCoat);
  var radiance = fogged(fragment.emissive * shaded.emitted + shaded.radiance, position);
  if (TRANSMITS) {
    radiance += shaded.transmitted * transmittedLight(point, varyings.item, pixel);
    if (SEE_THROUGH) { radiance = mix(textureLoad(backdrop, vec2i(pixel), 0).rgb, radiance, fragment.alpha); }
  }
  return Outputs(vec4f(sanitized(radiance), clamp(distance, -BRIGHTEST, BRIGHTEST)), packTexel(texel, motionOfFragment(varyings)));
}
`;
