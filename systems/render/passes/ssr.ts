import type { RenderTarget, Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { pipelineVariant } from '../../../engine/gpu/passes.js';
import type { Frame } from '../frame.js';
import type { LightPart } from '../lighting/light-parts.js';
import { PRESETS } from '../quality.js';
import { NEEDS } from '../scene/materials.js';
import { RADIANCE } from '../targets.js';
import { shadeGBuffer } from './deferred.js';
import { buildHiZ, HI_Z_LEVELS, PICK_WGSL } from './hi-z.js';
import { SCREEN_WGSL } from './screen.wgsl.js';

/**
 * One `Cell` for each ray. Its extras are the ray's weight, and how far it went as a share of the whole light path. Its
 * answered share is negative when it hit something that moves.
 */
export const RAYS: RenderTarget = { name: 'rays', format: 'rgba32uint', coarse: true };

/** Needs `STRIDE` and the texture `hiZ`. */
export const MARCH_WGSL = /* wgsl */ `${PICK_WGSL}
override STEPS: i32;
// What is seen is taken to be solid for this share of the picture's height behind its surface.
const THICKNESS = 0.04;

// Cells across, cells down, and depth. A straight ray is straight in this space too.
fn cellSpace(clip: vec4f) -> vec3f {
  let pixel = uvOfClip(clip) * view.size - 0.5;
  return vec3f((pixel - vec2f(pickedPixel())) / f32(STRIDE) + 0.5, clip.z / clip.w);
}

struct Hit { found: bool, place: vec3f }

// Walks the depth pyramid (after Uludag 2014). A ray that crosses a texel wholly in front of it or wholly behind it
// moves on and tries a coarser level; otherwise it looks closer.
fn march(origin: vec3f, direction: vec3f) -> Hit {
  let clip = view.clipFromRelative * vec4f(origin, 1.0);
  let clipHeading = view.clipFromRelative * vec4f(direction, 0.0);
  let start = cellSpace(clip);
  let slope = (clipHeading.xyz - clip.xyz * (clipHeading.w / clip.w)) * vec3f(vec2f(0.5, -0.5) * view.size / f32(STRIDE), 1.0);
  // One unit along the heading crosses about one cell.
  let scaled = slope / max(max(abs(slope.x), abs(slope.y)), 1e-6);
  let heading = select(scaled, vec3f(1e-12), abs(scaled) < vec3f(1e-12));
  let inverse = 1.0 / heading;
  let ahead = step(vec3f(0.0), heading);
  let end = smallest((ahead * vec3f(ceil(view.size / f32(STRIDE)), 1.0) - start) * inverse) - 0.01;
  let perspective = view.perspective != 0u;
  let thickness = THICKNESS * view.size.y * view.pixelMetres;
  let backScale = 1.0 / (1.0 + thickness.y);
  let backShift = select(thickness.x / (view.far - view.near), 0.0, perspective);

  var level = 0u;
  var travelled = 0.0;
  for (var taken = 0; taken < STEPS && travelled < end && clip.w > 0.0; taken++) {
    let here = start + heading * travelled;
    let texel = vec2u(here.xy) >> vec2u(level);
    let range = textureLoad(hiZ, texel, level).xy;
    let walls = ((vec2f(texel) + ahead.xy) * f32(1u << level) - start.xy) * inverse.xy;
    let leaving = min(min(walls.x, walls.y), end);
    let depthLeaving = start.z + heading.z * leaving;
    let back = select(range.y, range.x, level == 0u) * backScale - backShift;
    if (min(here.z, depthLeaving) < range.x && max(here.z, depthLeaving) > back) {
      if (level == 0u) { return Hit(true, vec3f(here.xy, range.x)); }
      if (here.z > range.x) { travelled = (range.x - start.z) * inverse.z; }
      level--;
    } else {
      travelled = max(leaving, travelled) + 0.01;
      let next = vec2u(start.xy + heading.xy * travelled) >> vec2u(level + 1u);
      if (any(next != texel >> vec2u(1u))) { level = min(level + 1u, ${HI_Z_LEVELS - 1}u); }
    }
  }
  return Hit(false, start);
}
`;

const TRACE = {
  reads: ['depth', 'gbuffer', 'lights'],
  slots: { hiZ: slot.texture('unfilterable-float'), previous: slot.texture() },
  wgsl: /* wgsl */ `${SCREEN_WGSL}${MARCH_WGSL}
// Off, a ray that misses answers nothing, so that the share which is answered is the coverage.
override MISSES_LOOK_UP = true;
// On, a ray brings back green if the world answered it, in place of light.
override SHOWS_TIER = false;
// A hit fades out over this share of the picture at its edges.
const EDGE_FADE = 0.04;
// A missed ray reads a probe this much sharper than the surface's own roughness. The rays make up the rest of the lobe.
const RAY_BLUR = 0.15;

// Two lattices over the cells and one over the frames, so that a few neighbours over a few frames cover the lobe evenly.
fn lobePoint(cell: vec2u) -> vec2f {
  let index = (cell.x + 3u * cell.y + 9u * view.frame) * vec2u(3242174889u, 2447445414u);
  return vec2f(index >> vec2u(8u)) / 16777216.0;
}

// An object that crosses this many pixels in a frame, beyond what the camera accounts for, is moving.
const MOVING_PIXELS = 0.5;

struct Seen { radiance: vec3f, trust: f32, moving: bool }

// Looks a hit up in the previous frame, whose alpha, a distance, shows whether the point could be seen then.
fn seenAt(pixel: vec2i, position: vec3f, startUv: vec2f) -> Seen {
  let uv = uvOf(pixel);
  let before = uv - view.jitter + motionOf(textureLoad(surfaces, pixel, 0)) + view.previousJitter;
  let clip = view.previousClip * vec4f(position, 1.0);
  let moving = length((before - view.previousJitter - uvOfClip(clip)) * view.size) > MOVING_PIXELS;
  let expected = linearDepth(clip.z / clip.w);
  let place = before * view.size;
  var seen = textureLoad(previous, vec2i(place), 0);
  // On an outline, the jitter may have given the nearest texel to the other side.
  let slack = 0.1 * abs(expected) + 8.0 * pixelMetres(expected);
  if (abs(seen.a - expected) > slack) { seen = textureLoad(previous, vec2i(place + round(fract(place)) * 2.0 - 1.0), 0); }
  if (!onScreen(before) || abs(seen.a - expected) > slack) { return Seen(); }
  // A ray that runs along an edge is in no danger of crossing it.
  let fade = min(uv, 1.0 - uv) / clamp(0.5 * abs(uv - startUv), vec2f(1e-5), vec2f(EDGE_FADE));
  return Seen(seen.rgb, saturate(min(fade.x, fade.y)), moving);
}

@fragment fn main(cell: Pixel) -> @location(0) vec4u {
  let pixel = vec2i(cell.position.xy) * STRIDE;
  let depth = textureLoad(depths, pixel, 0);
  let words = textureLoad(surfaces, pixel, 0);
  if (depth == 0.0 || !reflectsLight(words) || tracedShare(roughnessOf(words)) == 0.0) { return vec4u(0u); }
  let texel = unpackTexel(words);
  let distance = linearDepth(depth);
  let position = positionAt(uvOf(pixel), distance);
  let toCamera = towardsCamera(position);
  let frame = frameAround(facingNormal(texel.normal, toCamera));
  let alpha = texel.roughness * texel.roughness;
  let toViewer = toCamera * frame;
  let local = reflect(-toViewer, visibleFacet(toViewer, alpha, lobePoint(vec2u(cell.position.xy))));
  let weight = escapingShare(toViewer.z, local.z, alpha);
  // A bump may send a ray into the surface that it lies on.
  let drawn = frame * local;
  let direction = normalize(drawn + texel.smoothNormal * max(-2.0 * dot(drawn, texel.smoothNormal), 0.0));

  // The ray starts where it has risen clear of its own cell, so that it needs no offset that would shift the picture.
  let clearance = 0.8 * f32(STRIDE) * pixelMetres(distance);
  let rise = dot(direction, texel.smoothNormal);
  let origin = position + direction * (clearance / max(rise, 0.15)) + texel.smoothNormal * (clearance * saturate(1.0 - rise / 0.15));
  let hit = march(origin, direction);
  var seen: Seen;
  var spread = 1.0;
  if (hit.found) {
    let hitPixel = min(vec2i(hit.place.xy) * STRIDE + pickedPixel(), vec2i(view.size) - 1);
    let hitPosition = positionAt(uvOf(hitPixel), linearDepth(hit.place.z));
    seen = seenAt(hitPixel, hitPosition, uvOf(pixel));
    let travelled = length(hitPosition - position);
    spread = travelled / (travelled + abs(distance));
  }
  var answer = vec4f(seen.radiance * f32(!SHOWS_TIER), 1.0) * seen.trust;
  if (seen.trust < 1.0) {
    let around = surroundings(position, direction, RAY_BLUR * texel.roughness, lighting.skyReflects);
    if (around.probeShare < 1.0) {
      let world = worldRay(position, direction, texel.smoothNormal, movingNoise(cell.position.xy, view.frame));
      answer += select(world, vec4f(0.0, world.a, 0.0, world.a), SHOWS_TIER) * ((1.0 - seen.trust) * (1.0 - around.probeShare));
    }
    // A mirror is better served by one lookup for each pixel, in the lighting pass.
    let lookedUp = (1.0 - answer.a) * smoothstep(0.08, 0.16, texel.roughness) * f32(MISSES_LOOK_UP);
    answer += vec4f(around.radiance * specularOcclusion(texel.occlusion, toViewer.z, texel.roughness), 1.0) * lookedUp;
  }
  // One ray of a wide lobe that finds something very bright would sparkle for many frames.
  let brightest = (4.0 + 0.5 / (alpha + 1e-4)) / select(lighting.exposure, 1.0, SHOWS_TIER);
  let limited = answer.rgb * min(1.0, brightest / max(largest(answer.rgb), 1e-9));
  let share = select(answer.a, -answer.a, seen.moving);
  return packCell(Cell(vec4f(limited, share), distance, vec2f(weight, spread), vec4f(texel.normal, texel.roughness)));
}
`,
} satisfies Shader;

const NO_WORLD: LightPart = {
  slots: {},
  wgsl: 'fn worldRay(position: vec3f, direction: vec3f, normal: vec3f, noise: f32) -> vec4f { return vec4f(); }',
};

/** Screen-space reflections, the first tier: one ray from each glossy cell, drawn from its GGX lobe. */
export function ssr(frame: Frame): void {
  const { screenSpace, quality, view } = frame.settings;
  if (!(screenSpace && frame.needs & NEEDS.ssr)) return;
  const { previous, continues } = frame.history(RADIANCE);
  // With no previous frame, this one stands in for it, so that reflections are there from the first.
  if (!continues) shadeGBuffer(frame, previous, 'final', true);
  const constants = {
    STRIDE: frame.rayStride,
    STEPS: PRESETS[quality].raySteps,
    MISSES_LOOK_UP: Number(view === 'final'),
    SHOWS_TIER: Number(view === 'tier'),
  };
  const part = frame.supplied.worldRays ?? NO_WORLD;
  const join = (): Shader => ({ ...TRACE, slots: { ...TRACE.slots, ...part.slots }, wgsl: TRACE.wgsl + part.wgsl });
  const resources = { hiZ: buildHiZ(frame), previous: previous.view };
  frame.draw(pipelineVariant(frame.gpu, TRACE, part, join), resources, { into: frame.target(RAYS), constants });
}
