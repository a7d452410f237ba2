/**
 * What the geometry pass leaves for each pixel.
 *
 * `surface`: the shading normal; the motion; the vertex normal, roughness and metalness; base colour and occlusion.
 * `baked`: emitted light; the lightmap's light, or 0 where there is no lightmap.
 */
export const GBUFFER_WGSL = /* wgsl */ `
struct Texel {
  normal: vec3f,
  // The vertices' normal, which offsets rays and shadow lookups.
  smoothNormal: vec3f,
  baseColor: vec3f,
  roughness: f32,
  metallic: f32,
  occlusion: f32,
}

struct GBufferOutput { @location(0) packed: vec4u, @location(1) baked: vec2u }

// The octahedral mapping (Cigolle et al. 2014), about Y, so that level ground is exact.
fn foldNormal(normal: vec3f) -> vec2f {
  let flat = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z));
  return select((1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0)), flat, normal.y >= 0.0);
}

fn unfoldNormal(folded: vec2f) -> vec3f {
  let height = 1.0 - abs(folded.x) - abs(folded.y);
  let flat = folded + select(vec2f(1.0), vec2f(-1.0), folded >= vec2f(0.0)) * max(-height, 0.0);
  return normalize(vec3f(flat.x, height, flat.y));
}

// The motion leads from a pixel's uv to where it was in the previous frame.
fn packTexel(texel: Texel, motion: vec2f) -> vec4u {
  let finish = pack4x8unorm(vec4f(0.0, 0.0, texel.roughness, texel.metallic));
  return vec4u(
    pack2x16snorm(foldNormal(texel.normal)),
    pack2x16float(motion),
    pack4x8snorm(vec4f(foldNormal(texel.smoothNormal), 0.0, 0.0)) | finish,
    pack4x8unorm(vec4f(sqrt(texel.baseColor), texel.occlusion)),
  );
}

fn unpackTexel(words: vec4u) -> Texel {
  let finish = unpack4x8unorm(words.z);
  let color = unpack4x8unorm(words.w);
  let smoothNormal = unfoldNormal(unpack4x8snorm(words.z).xy);
  return Texel(unfoldNormal(unpack2x16snorm(words.x)), smoothNormal, color.rgb * color.rgb, finish.z, finish.w, color.a);
}

fn motionOf(words: vec4u) -> vec2f { return unpack2x16float(words.y); }
fn roughnessOf(words: vec4u) -> f32 { return unpack4x8unorm(words.z).z; }

// A black metal reflects nothing. Unlit materials are stored as one.
fn reflectsLight(words: vec4u) -> bool { return (words.w & 0xffffffu) != 0u || (words.z >> 24u) != 255u; }

// Three 9-bit mantissas that share an exponent.
fn packRadiance(radiance: vec3f) -> u32 {
  let exponent = (bitcast<u32>(max(largest(radiance) * (1.0 + 1.0 / 1023.0), 1.0 / 65536.0)) >> 23u) - 111u;
  let mantissas = min(vec3u(radiance * bitcast<f32>((151u - exponent) << 23u) + 0.5), vec3u(511u));
  return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | (exponent << 27u);
}

fn unpackRadiance(word: u32) -> vec3f {
  let mantissas = vec3u(word, word >> 9u, word >> 18u) & vec3u(511u);
  return vec3f(mantissas) * bitcast<f32>(((word >> 27u) + 103u) << 23u);
}
`;
