import type { Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { blank } from '../../../engine/gpu/stock.js';
import type { Frame } from '../frame.js';
import { GATHERED, SCREEN_WGSL } from './screen.wgsl.js';
import { OCCLUSION } from './ssao.js';
import { RAYS } from './ssr.js';

const GATHER = {
  reads: ['depth', 'gbuffer'],
  slots: { rays: slot.texture('uint'), occlusion: slot.texture(), history: slot.texture('uint') },
  wgsl: /* wgsl */ `${SCREEN_WGSL}
override HAS_RAYS: bool;
override HAS_OCCLUSION: bool;
// The frames that are averaged, at most.
const GLOSSY_FRAMES = 24.0;
const MIRROR_FRAMES = 6.0;
const MOVING_FRAMES = 2.0;
const OCCLUSION_FRAMES = 8.0;
// Remembered occlusion is held within two standard errors of this frame's, and between these bounds.
const OCCLUSION_LEEWAY = vec2f(0.01, 0.15);
// History is held within this many standard deviations of the rays around.
const DEVIATIONS = 1.25;
// Rays are pooled over this many times alpha, and a lobe is twice alpha wide. By this many cells, history is blurred too.
const POOLED_SHARE = 1.5;
const WIDE_CELLS = 5.0;
// Radiance that history may keep though no ray of this frame found any.
const FAINT = 0.04;

struct Neighbourhood { mean: vec4f, low: vec4f, high: vec4f, spread: f32, footprint: vec2f, sawMotion: bool }

fn neighbour(index: i32) -> vec2i { return vec2i(index % 3 - 1, index / 3 - 1); }

// Borrows the rays of the cells around, as far as the lobe's own blur allows: none at contact or on a mirror.
fn poolRays(cell: vec2i, own: Cell, tolerance: f32, blurCells: vec2f) -> Neighbourhood {
  var taps: array<Cell, 9>;
  var spread = vec2f(0.0);
  var moments = mat2x4f();
  var count = 1e-9;
  var sawMotion = false;
  var leastSpread = 1.0;
  for (var index = 0; index < 9; index++) {
    var tap = unpackCell(textureLoad(rays, within(cell + neighbour(index)), 0));
    sawMotion |= tap.reflection.a < 0.0;
    tap.reflection.a = abs(tap.reflection.a);
    let alike = nearness(own.distance, tap.distance, tolerance) * likeness(own.finish, tap.finish);
    tap.extra.x = (tap.extra.x + 1e-3) * alike;
    spread += vec2f(tap.extra.y, 1.0) * tap.extra.x;
    leastSpread = min(leastSpread, mix(1.0, tap.extra.y, alike));
    moments += mat2x4f(tap.reflection, tap.reflection * tap.reflection) * alike;
    count += alike;
    taps[index] = tap;
  }
  let meanSpread = spread.x / max(spread.y, 1e-9);
  // An outline is as sharp as the nearer of the things that meet there.
  let footprint = blurCells * leastSpread + 1e-3;
  let side = max(exp(-0.5 / (footprint * footprint)), vec2f(1e-3));
  var sum = vec4f(0.0);
  var total = 1e-9;
  for (var index = 0; index < 9; index++) {
    let weights = select(side, vec2f(1.0), neighbour(index) == vec2i(0));
    let weight = taps[index].extra.x * weights.x * weights.y;
    sum += taps[index].reflection * weight;
    total += weight;
  }
  let mean = sum / total;
  let centre = moments[0] / count;
  let deviation = DEVIATIONS * sqrt(max(moments[1] / count - centre * centre, vec4f(0.0)));
  return Neighbourhood(mean, min(centre - deviation, mean), max(centre + deviation, mean), meanSpread, footprint, sawMotion);
}

// The mean, and how far from it history may lie.
fn poolOcclusion(cell: vec2i, distance: f32, tolerance: f32) -> vec2f {
  var sum = vec3f(0.0, 0.0, 1e-6);
  for (var index = 0; index < 9; index++) {
    let tap = textureLoad(occlusion, within(cell + neighbour(index)), 0).xy;
    sum += vec3f(tap.x, tap.x * tap.x, 1.0) * nearness(distance, tap.y, tolerance);
  }
  let mean = sum.x / sum.z;
  let deviation = sqrt(max(sum.y / sum.z - mean * mean, 0.0));
  // With few taps on its surface, a cell knows little of either.
  let leeway = OCCLUSION_LEEWAY.x + 2.0 * deviation * inverseSqrt(sum.z) + OCCLUSION_LEEWAY.y * saturate(1.0 - sum.z / 6.0);
  return vec2f(saturate(mean), min(leeway, OCCLUSION_LEEWAY.y));
}

// Bilinear, over the cells that held this same surface. With none, the age is 0.
fn recall(uv: vec2f, own: Cell, distance: f32, tolerance: f32) -> Cell {
  let place = (uv * view.size - 0.5) / f32(STRIDE);
  let first = vec2i(floor(place + 1e-3));
  let share = saturate(place - vec2f(first));
  var sum: Cell;
  var total = 0.0;
  for (var corner = 0; corner < 4; corner++) {
    let offset = vec2i(corner % 2, corner / 2);
    let weights = select(1.0 - share, share, offset == vec2i(1));
    if (weights.x * weights.y < 0.01) { continue; }
    let tap = unpackCell(textureLoad(history, within(first + offset), 0));
    let weight = weights.x * weights.y * nearness(distance, tap.distance, tolerance) * likeness(own.finish, tap.finish);
    sum.reflection += tap.reflection * weight;
    sum.extra += tap.extra * weight;
    total += weight;
  }
  let scale = select(0.0, 1.0 / total, total > 0.02 && onScreen(uv));
  return Cell(sum.reflection * scale, distance, sum.extra * scale, own.finish);
}

@fragment fn main(fragment: Pixel) -> @location(0) vec4u {
  let cell = vec2i(fragment.position.xy);
  let pixel = cell * STRIDE;
  let depth = textureLoad(depths, pixel, 0);
  let words = textureLoad(surfaces, pixel, 0);
  if (depth == 0.0 || !reflectsLight(words)) { return vec4u(0u); }
  let texel = unpackTexel(words);
  var own = Cell(vec4f(0.0), linearDepth(depth), vec2f(0.0), vec4f(texel.normal, texel.roughness));
  let position = positionAt(uvOf(pixel), own.distance);
  let toCamera = towardsCamera(position);
  let tolerance = distanceTolerance(own.distance, dot(texel.smoothNormal, toCamera));
  let clip = view.previousClip * vec4f(position, 1.0);
  var before = uvOf(pixel) + motionOf(words);
  var slack = 2.0 * tolerance + 0.02 * abs(own.distance);

  var found: Neighbourhood;
  let blurCells = texel.roughness * texel.roughness * abs(own.distance) / (f32(STRIDE) * pixelMetres(own.distance));
  if (HAS_RAYS && tracedShare(texel.roughness) > 0.0) {
    // At a slant, a lobe is narrow across the way that the normal points on screen.
    let pointing = abs(vec2f(dot(texel.normal, normalize(view.spanX)), dot(texel.normal, normalize(view.spanY))));
    let shape = mix(vec2f(abs(dot(texel.normal, toCamera))), vec2f(1.0), pointing * pointing);
    found = poolRays(cell, own, tolerance, POOLED_SHARE * blurCells * shape);
    // A reflection moves across the picture as its image does, which lies behind the surface.
    let behind = abs(own.distance) * found.spread / max(1.0 - found.spread, 0.01) * tracedShare(texel.roughness);
    let parallax = uvOfClip(view.previousClip * vec4f(position - toCamera * behind, 1.0)) - uvOfClip(clip);
    // A lobe that is many cells wide blurs its history a little in each frame, and so pools far more rays than nine.
    let drift = saturate(found.footprint / WIDE_CELLS - 0.25) * (f32(view.frame % 2u) - 0.5);
    before += parallax + drift * f32(STRIDE) / view.size;
    slack += tolerance * length(parallax * view.size) / f32(STRIDE);
  }
  var hidden = vec2f(0.0);
  if (HAS_OCCLUSION) { hidden = poolOcclusion(cell, own.distance, tolerance); }

  let past = recall(before, own, linearDepth(clip.z / clip.w), slack);
  let glossiness = saturate(blurCells * found.spread);
  let remembered = min(round(past.extra.y * 255.0), select(GLOSSY_FRAMES, MOVING_FRAMES - 1.0, found.sawMotion));
  // Nine rays may all miss something that is a real part of a wide lobe, so its history may stray a little from them.
  let tail = 0.12 * vec4f(vec3f(largest(found.high.rgb)), found.high.a) + min(past.reflection, vec4f(FAINT));
  let leeway = tail * glossiness * saturate(remembered / 8.0);
  // History that strays further than that is of something that has gone.
  let strayed = abs(past.reflection - clamp(past.reflection, found.low - leeway, found.high + leeway));
  let trust = 1.0 - saturate(largest(strayed.rgb) / (0.5 * largest(leeway.rgb) + FAINT));
  let kept = clamp(past.reflection, found.low - leeway * trust, found.high + leeway * trust);
  let age = mix(min(remembered, MIRROR_FRAMES), remembered, trust) + 1.0;
  own.reflection = mix(kept, found.mean, 1.0 / min(age, mix(MIRROR_FRAMES, GLOSSY_FRAMES, glossiness)));
  own.extra.x = mix(clamp(past.extra.x, hidden.x - hidden.y, hidden.x + hidden.y), hidden.x, 1.0 / min(age, OCCLUSION_FRAMES));
  own.extra.y = min(age, GLOSSY_FRAMES) / 255.0;
  return packCell(own);
}
`,
} satisfies Shader;

/** Averages the results of SSR and SSAO over neighbouring cells and over frames. */
export function denoise(frame: Frame): void {
  const { gpu } = frame;
  const [rays, occlusion] = [RAYS, OCCLUSION].map(({ name }) => frame.find(name)?.view);
  if (!(rays || occlusion)) return;
  const { current, previous, continues } = frame.history(GATHERED);
  const resources = {
    rays: rays ?? blank(gpu, RAYS.format),
    occlusion: occlusion ?? blank(gpu, OCCLUSION.format),
    history: continues ? previous.view : blank(gpu, GATHERED.format),
  };
  const constants = { STRIDE: frame.rayStride, HAS_RAYS: Number(!!rays), HAS_OCCLUSION: Number(!!occlusion) };
  frame.draw(GATHER, resources, { into: current, constants });
}
