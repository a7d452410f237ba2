// One vertex function and one surface function draw wood, leaves and impostors, so that a plant needs one material.
// A vertex's `uv2.x` is its tile, or for an impostor, -1 less its variant.
import { TILE_TEXELS } from './canvas.js';
import { BEARINGS, ELEVATION_STEP_RADIANS, ELEVATIONS, HEADROOM } from './impostor-layout.js';

/** The G-buffer has no room for a flag, so foliage is known there by exactly this roughness and one of these metalnesses, as bytes. */
export const LEAF_FINISH = { roughness: 233, leaf: 1, impostor: 2 } as const;

/** The most metres that the wind moves a plant. */
export const SWAY_METRES = 0.9;

const SHARED = /* wgsl */ `
// An impostor's uv carries its bearing and elevation in its whole part, in this many steps for each picture.
const PLANT_STEPS = 16.0;
const PLANT_UP = vec3f(0.0, 1.0, 0.0);
`;

// parameters[0]: the wind's x and z, its strength and its gustiness.
const WIND = /* wgsl */ `
// The sun's shadows are of plants at rest, since drawing a forest's again in each frame costs more than all the rest.
// Gusts cross the land as broad waves, and each plant rocks at a rate of its own within them.
fn plantSway(input: VertexInput, height: f32) -> vec3f {
  let wind = parameters[0];
  let downwind = dot(input.origin.xz, wind.xy);
  let wave = sin(0.045 * downwind - 0.55 * input.time + 1.5 * sin(0.021 * dot(input.origin.zx, vec2f(wind.x, -wind.y))));
  let force = wind.z * (1.0 + 0.8 * wind.w * wave);
  let phase = 6.3 * fract(0.37 * input.origin.x + 0.61 * input.origin.z);
  let rocking = vec2f(0.72 + 0.28 * sin(1.3 * input.time + phase), 0.3 * sin(0.9 * input.time + 2.0 * phase));
  let bend = 0.13 * sqrt(height) * force * squared(saturate(input.local.y));
  let leaning = bend * (rocking.x * wind.xy + rocking.y * vec2f(-wind.y, wind.x));
  let flutter = sin(vec3f(3.1, 4.3, 3.7) * input.time + phase + dot(input.local, vec3f(37.0, 23.0, 31.0)));
  let sway = vec3f(leaning.x, 0.0, leaning.y) + flutter * (0.035 * sqrt(height) * force * input.color.a);
  return sway * min(1.0, ${SWAY_METRES} / max(length(sway), 1e-6));
}
`;

// parameters[1].x: the distance at which the plant has shrunk away.
export const plantVertexWgsl = (sways: boolean): string => /* wgsl */ `
${sways ? WIND : ''}
// The card stands before the plant's axis, so that slopes do not cut it.
const PLANT_CARD_AHEAD = 0.3;

// Each corner is given at the plant's top and spread, with its x axis for a normal, which tells its size and its turn.
fn plantCard(input: VertexInput, base: VertexOutput, fromFoot: vec3f) -> VertexOutput {
  let radius = dot(fromFoot, input.normal);
  let stem = fromFoot - radius * input.normal;
  let toCamera = towardsCamera(input.tiled - view.offset - fromFoot + 0.5 * stem);
  let level = unitOr(vec3f(toCamera.x, 0.0, toCamera.z), input.normal);
  let rise = saturate(toCamera.y);
  let run = sqrt(1.0 - rise * rise);
  let corner = 2.0 * input.uv - 1.0;
  let halfHeight = ${0.5 * HEADROOM} * stem.y * run + radius * rise;
  let onCard = cross(PLANT_UP, level) * (corner.x * radius) - (PLANT_UP * run - level * rise) * (corner.y * halfHeight);
  // The card that casts the sun's shadow leans back from near the foot, or it would cut the one that is seen in two.
  let behind = 0.3 * stem.y * rise + radius * run * (0.8 - 0.7 * corner.y);
  let ahead = select(-behind, PLANT_CARD_AHEAD * radius, view.perspective != 0u);
  let bearing = fract(atan2(dot(level, cross(input.normal, PLANT_UP)), dot(level, input.normal)) / (2.0 * PI));
  let picture = vec2f(bearing * ${BEARINGS}, min(asin(rise) / ${ELEVATION_STEP_RADIANS}, ${ELEVATIONS - 1}.0));
  var card = base;
  card.offset = 0.5 * stem + onCard + ahead * toCamera - fromFoot;
  card.uv = round(picture * PLANT_STEPS) + mix(vec2f(0.01), vec2f(0.99), input.uv);
  return card;
}

fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput {
  let fromFoot = input.position - input.origin;
  var moved = base;
  if (input.uv2.x < 0.0) { moved = plantCard(input, base, fromFoot); }
  ${sways ? 'if (view.perspective != 0u && (input.uv2.x >= 0.0 || input.uv.y == 0.0)) { moved.offset += plantSway(input, length(fromFoot) / max(length(input.local), 0.01)); }' : ''}
  let range = parameters[1].x;
  if (range > 0.0 && view.perspective != 0u) {
    let gone = smoothstep(0.65 * range, range, length(input.tiled - view.offset - fromFoot));
    moved.offset = mix(moved.offset, -fromFoot, gone);
  }
  moved.color.a = 1.0;
  return moved;
}
`;

// texture0: the tiles. texture1 and texture2: the impostor's colours and normals.
// parameters[0]: how many tiles there are, how many of them are wood, the number of variants, and the impostor's spread.
export const PLANT_SURFACE_WGSL = /* wgsl */ `${SHARED}
// Coarser mipmaps than these would mix neighbouring pictures.
const PLANT_COARSEST_TILE = 6.0;
const PLANT_COARSEST_CARD = 4.0;
// Two pictures are mixed over this share of the way from one to the next.
const PLANT_PICTURE_BLEND = 0.4;
// Between these distances, impostors take over the casting of shadows, and a mesh stops shading itself.
const PLANT_UNSHADED_METRES = vec2f(30.0, 110.0);
const PLANT_BARK_RELIEF = 0.45;

// Between the two axes of a pixel's footprint, and a little sharp, since anti-aliasing averages.
fn plantMipLevel(alongX: vec2f, alongY: vec2f) -> f32 {
  return max(0.25 * log2(dot(alongX, alongX) * dot(alongY, alongY)) - 0.4, 0.0);
}

// Up close an outline is crisp. Far away alpha is the share that is covered, and a dither turns it into pixels.
fn plantCovers(alpha: f32, level: f32, noise: f32) -> f32 {
  return step(0.47 + (noise - 0.55) * min(0.22 * level, 0.6), alpha);
}

// A leaf that faces away still shows its crown's shape, but must not glint as if it were seen edge on.
fn plantLeaf(base: Surface, normal: vec3f, toCamera: vec3f, code: f32) -> Surface {
  var leaf = base;
  let leastFacing = select(0.35, 0.6, code == ${LEAF_FINISH.impostor});
  leaf.normal = normal + toCamera * max(leastFacing - dot(normal, toCamera), 0.0);
  leaf.roughness = ${LEAF_FINISH.roughness} / 255.0;
  leaf.metallic = code / 255.0;
  return leaf;
}

fn plantHalfHeight(row: f32) -> f32 {
  return ${0.5 * HEADROOM} * cos(row * ${ELEVATION_STEP_RADIANS}) + parameters[0].w * sin(row * ${ELEVATION_STEP_RADIANS});
}

fn plantImpostor(input: SurfaceInput, base: Surface, steps: mat2x2f, noise: f32) -> Surface {
  let pictures = vec2f(${BEARINGS}.0, ${ELEVATIONS}.0 * parameters[0].z);
  let texels = vec2f(textureDimensions(texture1)) / pictures;
  let level = min(plantMipLevel(steps[0] * texels, steps[1] * texels), PLANT_COARSEST_CARD);
  let nearest = round(floor(input.uv) / PLANT_STEPS + PLANT_PICTURE_BLEND * (fract(noise * vec2f(3.0, 5.0)) - 0.5));
  let variant = round(-1.0 - input.uv2.x);
  let inset = 0.4 * exp2(level) / texels;
  // A picture from another elevation holds more or less height than the card does.
  let stretch = plantHalfHeight(floor(input.uv.y) / PLANT_STEPS) / plantHalfHeight(nearest.y);
  let within = 0.5 + (fract(input.uv) - 0.5) * vec2f(1.0, stretch) / 0.98;
  let uv = (nearest + vec2f(0.0, ${ELEVATIONS} * variant) + clamp(within, inset, 1.0 - inset)) / pictures;
  let color = textureSampleLevel(texture1, repeatSampler, uv, level);
  var card = base;
  card.alpha = plantCovers(color.a, level + 1.0, noise) * step(abs(within.y - 0.5), 0.5);
  if (card.alpha == 0.0) { return card; }
  let shape = textureSampleLevel(texture2, repeatSampler, uv, level) / color.a;
  let east = input.normal * input.side;
  card.baseColor *= color.rgb / color.a * plantShade(shape.a);
  card.occlusion = shape.a;
  return plantLeaf(card, normalize(mat3x3f(east, PLANT_UP, cross(east, PLANT_UP)) * (2.0 * shape.xyz - 1.0)), input.view, ${LEAF_FINISH.impostor});
}

// Shadow maps are too coarse for the shade among twigs, so the depth of a crown dims the sun too.
fn plantShade(sky: f32) -> f32 { return 0.36 + 0.74 * sky; }

fn plantTexel(uv: vec2f, tile: f32, level: f32) -> vec4f {
  let inset = exp2(ceil(level)) * ${0.5 / TILE_TEXELS};
  let down = (tile + clamp(fract(uv.y), inset, 1.0 - inset)) / parameters[0].x;
  return textureSampleLevel(texture0, repeatSampler, vec2f(uv.x, down), level);
}

fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let steps = mat2x2f(dpdx(input.uv), dpdy(input.uv));
  let noise = fract(movingNoise(vec2f(fragmentPixel), view.frame) + f32(triangleSeed >> 8u) / 16777216.0);
  if (input.uv2.x < -0.5) { return plantImpostor(input, base, steps, noise); }
  let tile = round(input.uv2.x);
  let level = min(plantMipLevel(steps[0] * ${TILE_TEXELS}, steps[1] * ${TILE_TEXELS}), PLANT_COARSEST_TILE);
  let texel = plantTexel(input.uv, tile, level);
  var part = base;
  part.baseColor *= texel.rgb / max(texel.a, 0.01) * plantShade(input.uv2.y);
  part.occlusion = input.uv2.y;
  if (tile >= parameters[0].y) {
    part.alpha = plantCovers(texel.a, level, noise);
    let unshaded = smoothstep(PLANT_UNSHADED_METRES.x, PLANT_UNSHADED_METRES.y, length(input.relative));
    part.baseColor *= mix(1.0, 0.42 + 0.42 * input.uv2.y, unshaded);
    let code = select(${LEAF_FINISH.leaf}.0, ${LEAF_FINISH.impostor}.0, fract(3.0 * noise) < unshaded);
    return plantLeaf(part, input.normal * input.side, input.view, code);
  }
  // Bark is darker in its cracks, so its brightness stands for its height.
  let beside = plantTexel(input.uv + vec2f(exp2(level) * ${2 / TILE_TEXELS}, 0.0), tile, level);
  part.normal -= cross(PLANT_UP, input.normal) * (PLANT_BARK_RELIEF * clamp(beside.g / max(texel.g, 0.01) - 1.0, -1.0, 1.0));
  return part;
}
`;
