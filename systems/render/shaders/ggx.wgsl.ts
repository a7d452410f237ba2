/** The GGX microfacet model. `alpha` is roughness squared. Local directions have the normal along Z. */
export const GGX_WGSL = /* wgsl */ `
// Written with the sine, which keeps its precision in the narrow peak of a near-mirror.
fn ggxDistribution(normal: vec3f, half: vec3f, alpha: f32) -> f32 {
  let sine = cross(normal, half);
  return squared(alpha / (dot(sine, sine) + squared(alpha * dot(normal, half)))) / PI;
}

fn smithRoot(cosine: f32, alpha: f32) -> f32 { return sqrt(mix(cosine * cosine, 1.0, alpha * alpha)); }

// Height-correlated masking and shadowing, over 4 cos cos (Heitz 2014).
fn ggxVisibility(cosView: f32, cosLight: f32, alpha: f32) -> f32 {
  return 0.5 / max(cosLight * smithRoot(cosView, alpha) + cosView * smithRoot(cosLight, alpha), 1e-7);
}

// A microfacet's normal, as often as the viewer sees it (Dupuy and Benyoub 2023).
fn visibleFacet(toViewer: vec3f, alpha: f32, random: vec2f) -> vec3f {
  let stretched = normalize(vec3f(toViewer.xy * alpha, toViewer.z));
  let height = mix(1.0, -stretched.z, random.x);
  let angle = 2.0 * PI * random.y;
  let half = vec3f(sqrt(saturate(1.0 - height * height)) * vec2f(cos(angle), sin(angle)), height) + stretched;
  return normalize(vec3f(half.xy * alpha, max(half.z, 1e-6)));
}

// The share of a ray that was drawn by visibleFacet which leaves the surface.
fn escapingShare(cosView: f32, cosLight: f32, alpha: f32) -> f32 {
  let lit = max(cosLight, 0.0);
  return 2.0 * lit * ggxVisibility(cosView, lit, alpha) * (cosView + smithRoot(cosView, alpha));
}

fn fresnelRise(cosine: f32) -> f32 {
  let rest = 1.0 - cosine;
  return squared(squared(rest)) * rest;
}

// A point of the Fibonacci lattice on the unit square.
fn latticePoint(index: u32, count: u32) -> vec2f {
  return vec2f((f32(index) + 0.5) / f32(count), fract(f32(index) * 0.61803399));
}
`;
