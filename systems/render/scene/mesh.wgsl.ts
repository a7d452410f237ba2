import { INSTANCE, INSTANCE_VALUES } from '../../../assets/geometry/instances.js';
import { SURFACE_WGSL } from '../../../assets/geometry/material.js';
import { vertexFunctions } from '../on-demand.js';
import { MATH_WGSL, OBJECT_WGSL, VIEW_WGSL } from '../shaders/common.wgsl.js';
import { GBUFFER_WGSL } from '../shaders/gbuffer.wgsl.js';
import { CELL_METRES } from '../view.js';
import { ATTRIBUTES, hasAttribute } from './geometry.js';
import { FADE_STEPS } from './objects.js';
import type { Program } from './program.js';

/** The floats of an instance on the GPU, where its values follow it if its material reads them. */
export function instanceStride({ readsValues }: Program): number {
  return INSTANCE.stride + (readsValues ? INSTANCE_VALUES : 0);
}

/** An instance's index in a list has this many bits. Those above say how far it has faded, as a signed share of `LEVEL_FADE_STEPS`. */
export const INDEX_BITS = 26;
export const LEVEL_FADE_STEPS = 32;

/** Needs the storage buffer `instances`, and `INSTANCE_STRIDE`. */
export const INSTANCE_WGSL = /* wgsl */ `
struct Instance { position: vec3f, rotation: vec4f, scale: vec3f, tint: vec3f, shape: u32 }

fn instanceVector(at: u32) -> vec3f { return vec3f(instances[at], instances[at + 1u], instances[at + 2u]); }

fn instanceStart(index: u32) -> u32 { return index % ${2 ** INDEX_BITS}u * INSTANCE_STRIDE; }

fn instanceAt(index: u32) -> Instance {
  let at = instanceStart(index);
  return Instance(
    instanceVector(at + ${INSTANCE.position}u),
    vec4f(instanceVector(at + ${INSTANCE.rotation}u), instances[at + ${INSTANCE.rotation + 3}u]),
    instanceVector(at + ${INSTANCE.scale}u),
    instanceVector(at + ${INSTANCE.tint}u),
    u32(instances[at + ${INSTANCE.shape}u]),
  );
}
`;

/** The location of what names the object, and with `instanced`, the instance. */
export const ITEM_LOCATION = ATTRIBUTES.length;

/**
 * Defines `Vertex`, `readVertex`, which gives it in the space of its entity, `positionBefore`, for a frame ago, `originOf`
 * and `valuesOf`. `deforming` is the code of a `VertexProgram`, or empty. For a `Mesh`, `instances` holds the values.
 */
export function vertexInputWgsl(attributes: number, instanced: boolean, deforming: string, stride: number): string {
  const members = ATTRIBUTES.map(({ name, width }, location) =>
    hasAttribute(attributes, location) ? `@location(${location}) ${name}: vec${width}f,` : '',
  );
  const values = ATTRIBUTES.map(({ name, width, absent }, location) =>
    hasAttribute(attributes, location) ? `given.${name}` : absent || `vec${width}f()`,
  );
  const placeInstance = /* wgsl */ `
  let instance = instanceAt(given.item.y);
  vertex.position = instance.position + turnedBy(instance.rotation, vertex.position * instance.scale);
  vertex.normal = turnedBy(instance.rotation, vertex.normal / instance.scale);
  vertex.tangent = vec4f(turnedBy(instance.rotation, vertex.tangent.xyz * instance.scale), vertex.tangent.w);
  vertex.color *= vec4f(instance.tint, 1.0);`;
  return /* wgsl */ `${MATH_WGSL}${VIEW_WGSL}${OBJECT_WGSL}${INSTANCE_WGSL}${deforming}
const INSTANCE_STRIDE = ${stride}u;
const INSTANCED = ${instanced};
struct GivenVertex { @builtin(vertex_index) index: u32, ${members.join(' ')} @location(${ITEM_LOCATION}) item: vec2u }
struct Vertex { position: vec3f, normal: vec3f, uv: vec2f, uv2: vec2f, color: vec4f, tangent: vec4f }

fn readVertex(given: GivenVertex) -> Vertex {
  var vertex = Vertex(${values.join(', ')});
  ${instanced ? placeInstance : ''}
  return ${deforming ? 'deformed(vertex, given.index, given.item.x)' : 'vertex'};
}

fn positionBefore(given: GivenVertex, vertex: Vertex) -> vec3f {
  return ${deforming ? 'deformedBefore(given.positions, given.index, given.item.x)' : 'vertex.position'};
}

fn originOf(given: GivenVertex) -> vec3f { return ${instanced ? 'instanceAt(given.item.y).position' : 'vec3f(0.0)'}; }

fn valuesOf(given: GivenVertex) -> vec4f {
  let at = ${instanced ? `instanceStart(given.item.y) + ${INSTANCE.stride}u` : `given.item.x * ${INSTANCE_VALUES}u`};
  return ${stride > INSTANCE.stride ? 'vec4f(instanceVector(at), instances[at + 3u])' : 'vec4f(0.0)'};
}
`;
}

export const DEPTH_ONLY_WGSL = /* wgsl */ `
@vertex fn vertexMain(given: GivenVertex) -> @builtin(position) vec4f {
  return view.clipFromRelative * vec4f(relativeTo(objects[given.item.x], readVertex(given).position), 1.0);
}
`;

/** Defines the vertex stage, and `fragmentOf`. Needs a program's `lookOf`. */
export const meshWgsl = (
  { hasVertexFunction, readsValues }: Program,
  readsItem: boolean,
): string => /* wgsl */ `${SURFACE_WGSL}${GBUFFER_WGSL}
${hasVertexFunction ? vertexFunctions.need().VERTEX_FUNCTION_WGSL : ''}
override CUT_OUT = false;
override FADING = false;

struct Varyings {
  // The two passes over what is blended must agree on its depth.
  @builtin(position) @invariant clip: vec4f,
  @location(0) relative: vec3f,
  @location(1) previousClip: vec4f,
  @location(2) normal: vec3f,
  @location(3) uvs: vec4f,
  @location(4) color: vec4f,
  @location(5) tangent: vec4f,
  @location(6) @interpolate(flat, either) fade: vec2f,
  @location(7) @interpolate(flat, either) seed: u32,
  ${readsValues ? '@location(8) @interpolate(flat, either) values: vec4f,' : ''}
  ${readsItem ? '@location(9) @interpolate(flat, either) item: vec2u,' : ''}
}

// Random bits, which differ between the triangles of a mesh, between its instances and between entities.
var<private> triangleSeed: u32;
var<private> fragmentPixel: vec2u;

fn scrambled(bits: u32) -> u32 {
  let spread = (bits ^ (bits >> 16u)) * 2654435769u;
  return (spread ^ (spread >> 15u)) * 3242174889u;
}

@vertex fn vertexMain(given: GivenVertex) -> Varyings {
  var vertex = readVertex(given);
  let object = objects[given.item.x];
  let hasMoved = previousObjects[given.item.x].state == view.update;
  var relative = relativeTo(object, vertex.position);
  var before = relative;
  if (hasMoved) { before = relativeTo(previousObjects[given.item.x], positionBefore(given, vertex)); }

  // Normals go through the cofactors, which is right under any scale.
  let rows = mat3x3f(object.rows[0].xyz, object.rows[1].xyz, object.rows[2].xyz);
  let cofactors = mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  let handedness = select(1.0, -1.0, dot(rows[0], cofactors[0]) < 0.0);
  var normal = normalize(vertex.normal * cofactors) * handedness;
  ${hasVertexFunction ? vertexFunctions.need().MOVE_VERTEX_WGSL : ''}
  return Varyings(
    view.clipFromRelative * vec4f(relative, 1.0),
    relative,
    view.previousClip * vec4f(before, 1.0),
    normal,
    vec4f(vertex.uv, vertex.uv2),
    vertex.color,
    vec4f(vertex.tangent.xyz * rows, vertex.tangent.w * handedness),
    vec2f(f32(object.state % ${4 * FADE_STEPS}u) / ${FADE_STEPS} - 1.0, f32(i32(given.item.y) >> ${INDEX_BITS}u) / ${LEVEL_FADE_STEPS}),
    scrambled(scrambled(scrambled(given.item.x) + instanceStart(given.item.y)) + given.index),
    ${readsValues ? 'valuesOf(given),' : ''}
    ${readsItem ? 'given.item,' : ''}
  );
}

// Without tangents, the frame comes from how position and uv change across the screen (Schüler 2013).
fn mappedNormal(input: SurfaceInput, tangent: vec4f, side: f32, uv: vec2f, texel: vec3f, scale: f32) -> vec3f {
  let normal = input.normal * side;
  let acrossX = cross(dpdy(input.relative), normal);
  let acrossY = cross(normal, dpdx(input.relative));
  let facing = sign(dot(acrossX, dpdx(input.relative)));
  var alongU = (acrossX * dpdx(uv.x) + acrossY * dpdy(uv.x)) * facing;
  // In glTF, v runs down the image and a normal map's green points up it.
  var alongV = -(acrossX * dpdx(uv.y) + acrossY * dpdy(uv.y)) * facing;
  if (tangent.w != 0.0) {
    alongU = tangent.xyz - normal * dot(normal, tangent.xyz);
    alongV = cross(normal, alongU) * tangent.w;
  }
  let bump = texel * 2.0 - 1.0;
  let tilt = unitOr(alongU, vec3f(0.0)) * bump.x + unitOr(alongV, vec3f(0.0)) * bump.y;
  return (tilt * scale + normal * bump.z) * side;
}

fn motionOfFragment(varyings: Varyings) -> vec2f {
  return motionFrom(varyings.previousClip, varyings.clip.xy / view.size);
}

struct Fragment { texel: Texel, emissive: vec3f, alpha: f32 }

fn fragmentOf(varyings: Varyings, front: bool) -> Fragment {
  let side = select(-1.0, 1.0, front);
  let toCamera = towardsCamera(varyings.relative);
  let normal = unitOr(varyings.normal * side, toCamera);
  let tiled = varyings.relative + view.offset;
  let position = tiled + vec3f(view.cell) * ${CELL_METRES};
  let uvs = varyings.uvs;
  let values = ${readsValues ? 'varyings.values' : 'vec4f(0.0)'};
  let input = SurfaceInput(position, tiled, varyings.relative, toCamera, normal, uvs.xy, uvs.zw, varyings.color, view.time, values, side);
  triangleSeed = varyings.seed;
  fragmentPixel = vec2u(varyings.clip.xy);
  let look = lookOf(input, varyings.tangent, side);

  if (CUT_OUT && look.alpha < material.alphaCutoff) { discard; }
  if (FADING) {
    let noise = movingNoise(varyings.clip.xy, view.frame);
    // The entity's fade, then that of the instance's level, which is 0 while it has none.
    let fade = select(varyings.fade, vec2f(1.0), vec2(false, varyings.fade.y == 0.0));
    let noises = fract(noise * vec2f(1.0, 7.0));
    if (any(select(noises >= fade, noises < 1.0 + fade, fade < vec2f(0.0)))) { discard; }
  }
  let baseColor = saturate(sanitized(look.baseColor));
  let finish = saturate(sanitized(vec3f(look.roughness, look.metallic, look.occlusion)));
  let texel = Texel(unitOr(look.normal, normal), normal, baseColor, finish.x, finish.y, finish.z);
  return Fragment(texel, sanitized(look.emissive), saturate(sanitized(vec3f(look.alpha)).x));
}
`;

export const CUT_OUT_SHADOW_WGSL = /* wgsl */ `
@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) { _ = fragmentOf(varyings, front); }
`;

export const OPAQUE_WGSL = /* wgsl */ `
@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) -> GBufferOutput {
  let fragment = fragmentOf(varyings, front);
  let baked = select(0u, max(packRadiance(sanitized(bakedLight.rgb)), 1u), bakedLight.a > 0.0);
  return GBufferOutput(packTexel(fragment.texel, motionOfFragment(varyings)), vec2u(packRadiance(fragment.emissive), baked));
}
`;
