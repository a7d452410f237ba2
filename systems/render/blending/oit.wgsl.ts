// Order-independent transparency (OIT), with a k-buffer that atomics keep sorted (after Liu et al. 2010). One pass records the
// depth and opacity of each pixel's nearest layers. A second shades every fragment, and adds the share of it that the
// layers in front let through. Neither result depends on the order in which fragments arrive.
import { lent } from '../lent.js';

const { Bindings, slot } = lent;

/** The layers of a pixel that are kept in order. Any behind the last are mixed with it, each by its opacity. */
const SORTED_LAYERS = 11;
/** A key for each sorted layer, nearest first and 0 if there is none, and then the optical depth of all the rest. */
export const LAYER_WORDS = SORTED_LAYERS + 1;

export const RECORDING_BINDINGS = new Bindings('blended layers', {
  depths: slot.texture('depth'),
  layerWords: slot.write('array<atomic<u32>>'),
});

export const BLENDING_SLOTS = { layerWords: slot.read('array<u32>') };

const LAYERS_WGSL = /* wgsl */ `
const SORTED_LAYERS = ${SORTED_LAYERS}u;
const OPTICAL_DEPTH_STEPS = 4096.0;

// Each layer has a plane of its own, so a picture with few layers touches little memory. A picture that is larger than a
// plane is drawn in bands, which share it.
fn layerAddress(pixel: vec2f, layer: u32) -> u32 {
  let plane = arrayLength(&layerWords) / ${LAYER_WORDS}u;
  return layer * plane + (u32(pixel.y) * u32(view.size.x) + u32(pixel.x)) % plane;
}

// 24 bits that grow with nearness, then 8 of opacity. The 24 are a float's, so they are finest close to the camera.
fn layerKey(depth: f32, alpha: f32) -> u32 {
  let perspective = view.perspective != 0u;
  // Floats from 2^-32 up to 1 differ only in 28 bits.
  let bits = clamp(bitcast<u32>(select(1.0 - depth, depth, perspective)), 0x2f800000u, 0x3f7fffffu) - 0x2f800000u;
  return ((select(~bits, bits, perspective) >> 4u) << 8u) | u32(255.0 * sqrt(alpha) + 0.5);
}

fn layerNearness(key: u32) -> u32 { return key >> 8u; }
fn layerAlpha(key: u32) -> f32 { return squared(f32(key & 255u) / 255.0); }
fn layerOpticalDepth(key: u32) -> f32 { return -log(max(1.0 - layerAlpha(key), 1e-3)); }
`;

/** Its output dims what is opaque. */
export const RECORDING_WGSL = /* wgsl */ `${RECORDING_BINDINGS.wgsl(2)}${LAYERS_WGSL}
@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let alpha = fragmentOf(varyings, front).alpha;
  let pixel = varyings.clip.xy;
  var key = layerKey(varyings.clip.z, alpha);
  // The depth test comes only after a shader that writes to memory.
  if (layerAlpha(key) > 0.0 && varyings.clip.z >= textureLoad(depths, vec2i(pixel), 0)) {
    for (var layer = 0u; layer < SORTED_LAYERS && key != 0u; layer++) {
      key = min(key, atomicMax(&layerWords[layerAddress(pixel, layer)], key));
    }
    if (key != 0u) {
      let steps = u32(layerOpticalDepth(key) * OPTICAL_DEPTH_STEPS + 0.5);
      atomicAdd(&layerWords[layerAddress(pixel, SORTED_LAYERS)], steps);
    }
  }
  return vec4f(0.0, 0.0, 0.0, alpha);
}
`;

/** Its outputs are added up. Needs `shade` and `BLENDING_SLOTS`. */
export const BLENDING_WGSL = /* wgsl */ `${LAYERS_WGSL}
override ADDITIVE: bool;
override PREMULTIPLIED: bool;
// Rasterizers snap vertices to as little as 4 bits, so layers in one plane differ by the depth of this share of a pixel.
const COPLANAR_PIXELS = 1.0 / 16.0;

// The mean share of light that gets out of an even medium, over the places in it.
fn meanTransmittance(opticalDepth: f32) -> f32 {
  return select((1.0 - exp(-opticalDepth)) / opticalDepth, 1.0, opticalDepth < 1e-3);
}

// The share of a layer's light that the others let through. Those at one depth are mixed, as an even medium.
fn layerVisibility(pixel: vec2f, own: u32) -> f32 {
  var transmittance = 1.0;
  var mixedDepth = 0.0;
  var nearness = layerNearness(own);
  let tolerance = 1u + u32(COPLANAR_PIXELS * fwidth(f32(nearness)));
  let last = layerWords[layerAddress(pixel, SORTED_LAYERS - 1u)];
  if (last != 0u && nearness <= layerNearness(last) + tolerance) {
    nearness = layerNearness(last);
    mixedDepth = f32(layerWords[layerAddress(pixel, SORTED_LAYERS)]) / OPTICAL_DEPTH_STEPS;
  }
  for (var layer = 0u; layer < SORTED_LAYERS; layer++) {
    let key = layerWords[layerAddress(pixel, layer)];
    if (key == 0u || layerNearness(key) + tolerance < nearness) { break; }
    if (layerNearness(key) > nearness + tolerance) {
      transmittance *= 1.0 - layerAlpha(key);
    } else {
      mixedDepth += layerOpticalDepth(key);
    }
  }
  let ownDepth = layerOpticalDepth(own);
  return transmittance * meanTransmittance(max(mixedDepth, ownDepth)) / meanTransmittance(ownDepth);
}

struct Outputs { @location(0) radiance: vec4f, @location(1) motion: vec4f }

@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) -> Outputs {
  let fragment = fragmentOf(varyings, front);
  let opacity = select(fragment.alpha, 0.0, ADDITIVE);
  let visibility = layerVisibility(varyings.clip.xy, layerKey(varyings.clip.z, opacity));
  let share = select(fragment.alpha, 1.0, PREMULTIPLIED) * visibility;
  if (share == 0.0) { return Outputs(); }
  let layers = shade(fragment.texel, varyings.relative, varyings.clip.xy, bakedLight, NOT_GATHERED);
  var radiance = sanitized(fogged(fragment.emissive + sumOf(layers), varyings.relative)) * share;
  var followed = share;
  if (ADDITIVE || PREMULTIPLIED) {
    // What lies behind has the fog's own light already, so a layer adds only as much of that as it covers.
    radiance = sanitized(radiance - fogged(vec3f(0.0), varyings.relative) * (share - opacity * visibility));
    // Anti-aliasing follows it as far as it covers the pixel, or outshines white.
    let brightness = largest(radiance) * lighting.exposure;
    followed = max(opacity * visibility, brightness / (1.0 + brightness));
  }
  let distance = clamp(linearDepth(varyings.clip.z), -BRIGHTEST, BRIGHTEST);
  return Outputs(vec4f(radiance, 0.0), vec4f(motionOfFragment(varyings), distance, 1.0) * followed);
}
`;
