// How the probes' light reaches what is drawn.
import type { LightPart, RenderTarget, Shader } from '../../../components/render-features.js';
import { slot } from './api.js';
import { PROBES, REACH } from './layout.js';
import { LOOKUP_WGSL } from './lookup.wgsl.js';

/** The light is smooth and costly to look up, so deferred shading takes it from one pixel in each 2 by 2. */
export const INDIRECT_CELLS: RenderTarget = {
  name: 'bounced light',
  format: 'rgba32uint',
  shape: (width, height) => ({ width: Math.ceil(width / 2), height: Math.ceil(height / 2) }),
};

export const INDIRECT_PART: LightPart = {
  slots: { grid: slot.read('Grid') },
  wgsl: /* wgsl */ `${LOOKUP_WGSL}
const OPEN_SKY_LIGHT = vec4f(0.0, 0.0, 0.0, 1.0);
// In place of a cell's normal, where placed probes give all the light.
const PLACED = 0x80808080u;
const BODY_MARGIN_METRES = 0.25;

fn storedLight(probe: u32, direction: u32) -> vec4f { return unpackLight(grid.probes[probe].light[direction]); }
fn isWalledOff(level: u32, place: vec3f, probePlace: vec3f) -> bool { return false; }

fn inSpace(space: u32, position: vec3f) -> vec3f { return grid.spaces[space].turn * (gridOf(position) - grid.spaces[space].centre); }

// How much a space has to say at a point in it.
fn holdOf(space: u32, point: vec3f) -> f32 {
  let beyond = largest(max(grid.spaces[space].low - point, point - grid.spaces[space].high));
  return grid.spaces[space].strength * saturate(1.0 - beyond / BODY_MARGIN_METRES);
}

// A body's probes know nothing of the world. They hold its own light, and the share of the light round it that gets in.
// Beyond the world's cascades, the whole sky is seen.
fn indirectFrom(position: vec3f, smoothNormal: vec3f, normal: vec3f, toEye: vec3f) -> vec4f {
  var light = OPEN_SKY_LIGHT;
  for (var left = grid.spaceCount; left > 0u; left--) {
    let space = left - 1u;
    let point = inSpace(space, position);
    let hold = holdOf(space, point);
    if (hold == 0.0) { continue; }
    let turn = grid.spaces[space].turn;
    let found = mix(OPEN_SKY_LIGHT, lookUp(space, point, turn * smoothNormal, turn * normal, turn * toEye, 1.0), hold);
    light = vec4f(light.rgb, 0.0) + min(light.a, 1.0) * found;
  }
  return light;
}

fn indirectOn(position: vec3f, smoothNormal: vec3f, normal: vec3f) -> vec4f {
  let fromEye = select(view.forward * dot(position, view.forward), position, view.perspective != 0u);
  return indirectFrom(position, smoothNormal, normal, -fromEye);
}

fn indirectAt(position: vec3f, normal: vec3f) -> vec4f { return indirectOn(position, normal, normal); }

// Bilinear, over the cells that lie on this pixel's own surface, or else the most alike.
fn upsampleIndirect(cells: texture_2d<u32>, pixel: vec2i, normal: vec3f, distance: f32) -> vec4f {
  let last = vec2i(textureDimensions(cells)) - 1;
  let share = vec2f(pixel & vec2i(1)) * 0.5;
  var sum = vec4f(0.0);
  var total = 0.0;
  for (var corner = 0; corner < 4; corner++) {
    let offset = vec2i(corner % 2, corner / 2);
    let words = textureLoad(cells, min(pixel / 2 + offset, last), 0);
    if (corner == 0 && words.w == PLACED && abs(bitcast<f32>(words.z) - distance) < 0.1 * distance) { return OPEN_SKY_LIGHT; }
    let weights = select(1.0 - share, share, offset == vec2i(1));
    let apart = (bitcast<f32>(words.z) - distance) / (8.0 * pixelMetres(distance));
    let alike = squared(squared(squared(saturate(0.5 + 0.5 * dot(unpack4x8snorm(words.w).xyz, normal)))));
    let weight = (weights.x * weights.y + 0.01) * (alike * alike + 1e-6) / squared(1.0 + apart * apart) * f32(words.w != 0u);
    sum += unpackLight(words.xy) * weight;
    total += weight;
  }
  return select(OPEN_SKY_LIGHT, sum / total, total > 0.0);
}
`,
};

export const GATHER_INDIRECT = {
  reads: ['depth', 'gbuffer', 'lights'],
  wgsl: /* wgsl */ `
// With less than this share of the sky overhead, the eye is indoors.
const INDOOR_SKY = 0.05;
// Within this distance, the cascades are fine enough for any passage.
const FINE_METRES = 10.0;

fn isEyeIndoors() -> bool {
  const UP = vec3f(0.0, 1.0, 0.0);
  let cascade = grid.cascades[0];
  let place = (gridOf(vec3f(0.0)) - cascade.corner) / cascade.spacing - PROBE_PLACE;
  let found = sampleCascade(0u, clamp(place, vec3f(0.0), vec3f(${PROBES - 1.01})), place, UP, tapsFor(UP));
  return found.light.a <= INDOOR_SKY * found.seen && found.open < 0.9;
}

// Far down a passage, the cascades are so coarse that a point is looked up outside it. The picture shows how far the
// passage goes before it is narrower than their spacing: this is the distance of the nearer pair of opposite sides.
fn passageLength(uv: vec2f) -> f32 {
  let apart = ${1 / REACH} / (view.pixelMetres.y * view.size);
  let across = max(distanceAt(uv - vec2f(apart.x, 0.0)), distanceAt(uv + vec2f(apart.x, 0.0)));
  let down = max(distanceAt(uv - vec2f(0.0, apart.y)), distanceAt(uv + vec2f(0.0, apart.y)));
  return max(min(across, down), FINE_METRES);
}

@fragment fn main(cell: Pixel) -> @location(0) vec4u {
  let pixel = 2 * vec2i(cell.position.xy);
  let depth = textureLoad(depths, pixel, 0);
  let words = textureLoad(surfaces, pixel, 0);
  if (depth == 0.0 || !reflectsLight(words)) { return vec4u(0u); }
  let texel = unpackTexel(words);
  let distance = linearDepth(depth);
  let position = positionAt(uvOf(pixel), distance);
  if (surroundingsAmong(lighting.diffuseProbes, position, texel.normal, 1.0, 0.0).probeShare == 1.0) {
    return vec4u(packLight(OPEN_SKY_LIGHT), bitcast<u32>(distance), PLACED);
  }
  var share = 1.0;
  if (distance > FINE_METRES && view.perspective != 0u) { share = passageLength(uvOf(pixel)) / distance; }
  if (share > 0.9 || !isEyeIndoors()) { share = 1.0; }
  let light = indirectOn(position * share, texel.smoothNormal, texel.normal);
  return vec4u(packLight(light), bitcast<u32>(distance), pack4x8snorm(vec4f(texel.normal, 0.0)));
}
`,
} satisfies Shader;

/** Blurs the cells along one direction of the surface that they lie on, which hides where a probe passes out of sight. */
export const FILTER_INDIRECT = {
  name: 'bounced light filter',
  reads: ['gbuffer', 'lights'],
  slots: { cells: slot.texture('uint') },
  wgsl: /* wgsl */ `
override TANGENT: u32;
const TAPS_EACH_WAY = 3;
const OWN_WEIGHT = 0.25;
const MOST_CONTRAST = 3.0;
const STEP_SPACINGS = 0.22;

@fragment fn main(fragment: Pixel) -> @location(0) vec4u {
  let cell = vec2i(fragment.position.xy);
  let own = textureLoad(cells, cell, 0);
  if (own.w == 0u || own.w == PLACED) { return own; }
  let texel = unpackTexel(textureLoad(surfaces, 2 * cell, 0));
  let position = positionAt(uvOf(2 * cell), bitcast<f32>(own.z));
  let spacing = max(grid.cascades[0].spacing, largest(abs(gridOf(position))) * ${1.5 / REACH});
  let step = frameAround(texel.smoothNormal)[TANGENT] * (STEP_SPACINGS * spacing);
  // Taps at fixed places would leave bands beside every outline. The noise moves only where anti-aliasing averages it.
  let noise = movingNoise(fragment.position.xy + f32(5u * TANGENT), view.frame * u32(any(view.jitter != vec2f(0.0))));
  var sum = unpackLight(own.xy) * OWN_WEIGHT;
  var total = OWN_WEIGHT;
  let toBrightness = vec4f(1.0, 1.0, 1.0, dot(cubeRadiance(0.0, texel.normal, 1.0), vec3f(1.0)));
  let brightness = max(dot(unpackLight(own.xy), toBrightness), 1e-9);
  for (var tap = 0; tap < 2 * TAPS_EACH_WAY; tap++) {
    let steps = (f32(tap / 2) + noise) * f32(tap % 2 * 2 - 1);
    let clip = clipOf(position + step * steps);
    let uv = uvOfClip(clip);
    let other = pixelAt(uv) / 2;
    let words = textureLoad(cells, other, 0);
    let height = dot(positionAt(uvOf(2 * other), bitcast<f32>(words.z)) - position, texel.smoothNormal);
    let alike = saturate(8.0 * dot(unpack4x8snorm(words.w).xyz, texel.normal) - 7.0);
    let isFound = clip.w > 0.0 && onScreen(uv) && words.w != PLACED;
    let weight = (1.0 - abs(steps) / TAPS_EACH_WAY) * alike * saturate(1.0 - abs(height) / (STEP_SPACINGS * spacing)) * f32(isFound);
    // Light that is far brighter or darker is beyond something that stands on the surface.
    let light = unpackLight(words.xy);
    let ratio = max(dot(light, toBrightness), 1e-9) / brightness;
    let kept = weight * saturate(MOST_CONTRAST * min(ratio, 1.0 / ratio) - 1.0);
    sum += light * kept;
    total += kept;
  }
  return vec4u(packLight(sum / total), own.zw);
}
`,
} satisfies Shader;
