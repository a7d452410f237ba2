import { CELL_METRES } from '../view.js';

export const MATH_WGSL = /* wgsl */ `
const PI = 3.14159265;
// Just under the largest 16-bit float.
const BRIGHTEST = 60000.0;

fn squared(value: f32) -> f32 { return value * value; }
fn largest(value: vec3f) -> f32 { return max(value.x, max(value.y, value.z)); }
fn smallest(value: vec3f) -> f32 { return min(value.x, min(value.y, value.z)); }

// Shader compilers may assume that there are no NaNs, so only the bits can tell. As integers, NaNs and negative numbers
// both lie above infinity.
fn sanitized(radiance: vec3f) -> vec3f {
  let bits = bitcast<vec3u>(radiance);
  return bitcast<vec3f>(select(min(bits, vec3u(bitcast<u32>(f32(BRIGHTEST)))), vec3u(0u), bits > vec3u(0x7f800000u)));
}

fn unitOr(vector: vec3f, otherwise: vec3f) -> vec3f {
  let lengthSquared = sanitized(vec3f(dot(vector, vector))).x;
  return select(otherwise, vector * inverseSqrt(dot(vector, vector)), lengthSquared > 1e-30);
}

// A mapped normal may face away from the camera. This tips it back into sight.
fn facingNormal(normal: vec3f, toCamera: vec3f) -> vec3f {
  return normalize(normal + toCamera * max(0.01 - dot(normal, toCamera), 0.0));
}

// Interleaved gradient noise (Jimenez 2014): every 3 by 3 block of pixels spans the range evenly.
fn gradientNoise(pixel: vec2f) -> f32 {
  return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// Steps by the golden ratio, so that any run of frames spans the range evenly too.
fn movingNoise(pixel: vec2f, frame: u32) -> f32 {
  return fract(gradientNoise(pixel) + f32((frame * 2654435769u) >> 8u) / 16777216.0);
}

// Columns: two tangents, then the normal (Duff et al. 2017).
fn frameAround(normal: vec3f) -> mat3x3f {
  let side = select(-1.0, 1.0, normal.y >= 0.0);
  let a = -1.0 / (side + normal.y);
  let b = normal.x * normal.z * a;
  return mat3x3f(
    vec3f(1.0 + side * normal.x * normal.x * a, -side * normal.x, side * b),
    vec3f(b, -normal.z, side + normal.z * normal.z * a),
    normal,
  );
}
`;

/** Encodes a colour for the screen. */
export const SRGB_WGSL = /* wgsl */ `
fn toSrgb(linear: vec3f) -> vec3f {
  return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}
`;

/** Needs the uniform `view`. A distance is measured along the line of sight. */
export const VIEW_WGSL = /* wgsl */ `
fn linearDepth(depth: f32) -> f32 {
  return select(mix(view.far, view.near, depth), view.near / max(depth, 1e-12), view.perspective != 0u);
}

fn uvOf(pixel: vec2i) -> vec2f { return (vec2f(pixel) + 0.5) / view.size; }
fn uvOfClip(clip: vec4f) -> vec2f { return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5; }
fn onScreen(uv: vec2f) -> bool { return all(uv >= vec2f(0.0)) && all(uv < vec2f(1.0)); }
fn pixelMetres(distance: f32) -> f32 { return view.pixelMetres.x + view.pixelMetres.y * distance; }

fn positionAt(uv: vec2f, distance: f32) -> vec3f {
  let centred = (uv - view.jitter) * 2.0 - 1.0;
  let sideways = view.spanX * centred.x - view.spanY * centred.y;
  return sideways * select(1.0, distance, view.perspective != 0u) + view.forward * distance;
}

// From a point's uv, without the jitter, to where it was. What was behind the camera leads off the screen.
fn motionFrom(previousClip: vec4f, uv: vec2f) -> vec2f {
  let before = select(vec2f(-1.0), uvOfClip(previousClip), previousClip.w > 0.0);
  return clamp(before - (uv - view.jitter), vec2f(-2.0), vec2f(2.0));
}

fn towardsCamera(position: vec3f) -> vec3f {
  return -select(view.forward, normalize(position), view.perspective != 0u);
}
`;

/** A record of `ObjectTable`. */
export const OBJECT_STRUCT_WGSL = /* wgsl */ `struct Object { rows: mat3x4f, cell: vec3i, state: u32 }`;

/** Places objects, and the instances of `INSTANCE`. Needs the uniform `view`. */
export const OBJECT_WGSL = /* wgsl */ `${OBJECT_STRUCT_WGSL}
fn relativeTo(object: Object, local: vec3f) -> vec3f {
  let offset = vec3f(object.rows[0].w, object.rows[1].w, object.rows[2].w) - view.offset;
  return vec4f(local, 0.0) * object.rows + (vec3f(object.cell - view.cell) * ${CELL_METRES} + offset);
}

fn turnedBy(rotation: vec4f, vector: vec3f) -> vec3f {
  return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}
`;
