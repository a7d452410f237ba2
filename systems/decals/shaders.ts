// The G-buffer's packed words cannot be blended. So decals are blended with each other first, and laid on it in one go.
import type { RenderTarget, Shader } from '../../components/render-features.js';
import { slot } from '../../engine/gpu/bindings.js';

/** Each is premultiplied, with the share that is covered in alpha. */
export const BLENDED_DECALS: readonly RenderTarget[] = [
  { name: 'decal colours', format: 'rgba16float' },
  { name: 'decal normals', format: 'rgba16float' },
  { name: 'decal finishes', format: 'rgba8unorm' },
];

export const DECAL_FLOATS = 24;
export const BOX_VERTICES = 36;

const BLEND_SLOTS = {
  decals: slot.read('array<Decal>'),
  colorImage: slot.texture(),
  normalImage: slot.texture(),
  imageSampler: slot.sampler(),
};

export const BLEND_DECALS: Shader<typeof BLEND_SLOTS> = {
  reads: ['depth', 'gbuffer'],
  slots: BLEND_SLOTS,
  blend: 'premultiplied',
  // The far faces are drawn, so that a box shows from inside too.
  primitive: { cullMode: 'front' },
  wgsl: /* wgsl */ `
struct Decal {
  // The box's edges, and its middle from the camera.
  alongX: vec3f, roughness: f32,
  alongY: vec3f, metallic: f32,
  alongZ: vec3f, steepestCosine: f32,
  middle: vec3f, normalScale: f32,
  color: vec4f,
  // In x, 1 if it has a normal texture.
  flags: vec4f,
}

struct Box { @builtin(position) clip: vec4f, @location(0) @interpolate(flat, either) index: u32 }
struct Blended { @location(0) color: vec4f, @location(1) normal: vec4f, @location(2) finish: vec4f }

// It fades over this share of the box's height at each end, and over this much of the cosine of the slope.
const END_FADE = 0.1;
const SLOPE_FADE = 0.15;

@vertex fn corner(@builtin(vertex_index) index: u32) -> Box {
  let decal = decals[index / ${BOX_VERTICES}u];
  let face = index / 6u % 6u;
  let side = f32(face & 1u) * 2.0 - 1.0;
  var square = array(vec2f(-1.0, -1.0), vec2f(1.0, -1.0), vec2f(1.0, 1.0), vec2f(-1.0, -1.0), vec2f(1.0, 1.0), vec2f(-1.0, 1.0));
  let onFace = vec3f(square[index % 6u] * vec2f(side, 1.0), side);
  let local = select(select(onFace, onFace.zxy, face / 2u == 1u), onFace.yzx, face / 2u == 2u);
  let edges = mat3x3f(decal.alongX, decal.alongY, decal.alongZ);
  return Box(clipOf(decal.middle + edges * local * (0.5 * sign(determinant(edges)))), index / ${BOX_VERTICES}u);
}

// Where the line of sight through a uv meets the plane of a surface.
fn onPlane(uv: vec2f, distance: f32, position: vec3f, normal: vec3f) -> vec3f {
  let beside = positionAt(uv, distance);
  let sight = towardsCamera(beside);
  return beside + sight * dot(position - beside, normal) / max(dot(sight, normal), 0.05);
}

@fragment fn main(box: Box) -> Blended {
  let decal = decals[box.index];
  let uv = box.clip.xy / view.size;
  let distance = distanceAt(uv);
  let position = positionAt(uv, distance);
  let cofactors = mat3x3f(cross(decal.alongY, decal.alongZ), cross(decal.alongZ, decal.alongX), cross(decal.alongX, decal.alongY));
  let intoBox = cofactors * (1.0 / dot(decal.alongX, cofactors[0]));
  let local = (position - decal.middle) * intoBox;
  if (depthAt(uv) == 0.0 || any(abs(local) > vec3f(0.5))) { discard; }

  let normal = texelAt(uv).smoothNormal;
  let stepX = ((onPlane(uv + vec2f(1.0, 0.0) / view.size, distance, position, normal) - position) * intoBox).xz;
  let stepY = ((onPlane(uv + vec2f(0.0, 1.0) / view.size, distance, position, normal) - position) * intoBox).xz;
  let facing = saturate(1.0 + (dot(normal, normalize(decal.alongY)) - decal.steepestCosine) / SLOPE_FADE);
  let strength = decal.color.a * facing * saturate((0.5 - abs(local.y)) / END_FADE);
  let color = textureSampleGrad(colorImage, imageSampler, local.xz + 0.5, stepX, stepY) * vec4f(decal.color.rgb, 1.0) * strength;
  let bump = 2.0 * textureSampleGrad(normalImage, imageSampler, local.xz + 0.5, stepX, stepY).xyz - 1.0;
  let tilt = (normalize(decal.alongX) * bump.x - normalize(decal.alongZ) * bump.y) * decal.normalScale;
  let bumped = unitOr(tilt - normal * dot(tilt, normal) + normal * bump.z, normal);
  return Blended(color, vec4f(bumped, 1.0) * color.a * decal.flags.x, vec4f(decal.roughness, decal.metallic, 0.0, 1.0) * color.a);
}
`,
};

const LAY_SLOTS = {
  before: slot.texture('uint'),
  decalColors: slot.texture(),
  decalNormals: slot.texture(),
  decalFinishes: slot.texture(),
};

export const LAY_DECALS: Shader<typeof LAY_SLOTS> = {
  reads: ['view'],
  slots: LAY_SLOTS,
  wgsl: /* wgsl */ `
@fragment fn main(pixel: Pixel) -> @location(0) vec4u {
  let at = vec2i(pixel.position.xy);
  let words = textureLoad(before, at, 0);
  let color = textureLoad(decalColors, at, 0);
  if (color.a == 0.0 || !reflectsLight(words)) { return words; }
  let normal = textureLoad(decalNormals, at, 0);
  let finish = textureLoad(decalFinishes, at, 0);
  var texel = unpackTexel(words);
  texel.baseColor = saturate(texel.baseColor * (1.0 - color.a) + color.rgb);
  texel.normal = unitOr(texel.normal * (1.0 - normal.a) + normal.xyz, texel.normal);
  texel.roughness = texel.roughness * (1.0 - finish.a) + finish.x;
  texel.metallic = texel.metallic * (1.0 - finish.a) + finish.y;
  return packTexel(texel, motionOf(words));
}
`,
};
