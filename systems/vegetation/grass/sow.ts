// Finds the tufts that a camera sees. They stand on lattices that are fixed to the world, each twice as wide as the last.
import { coverWgsl } from '../../../assets/ground/cover.wgsl.js';
import {
  GRASS_SAMPLE_WORDS,
  GRASS_TILE_METRES,
  GRASS_TILE_SAMPLES,
  GRASS_TILE_WORDS,
  GRASS_WINDOW_TILES,
  NO_GROUND,
} from '../../../assets/ground/grass-tile.js';
import { TALLEST_GRASS_METRES } from '../../../assets/ground/schema.js';
import { COMMON_WGSL } from '../../../assets/materials/shaders/common.wgsl.js';
import type { Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { COVER_SLOTS } from '../ground/ground-textures.js';
import { BLADE_LEVELS, bladeVerticesOf, GRASS, RANKS, TUFT_BLADES, TUFT_WGSL } from './layout.js';

const counter = slot.write('array<atomic<u32>, 4>');
const SLOTS = {
  ...COVER_SLOTS,
  repeatSampler: slot.sampler(),
  grass: slot.uniform(GRASS),
  lawn: slot.read('array<u32>'),
  tufts: slot.write('array<Tuft>'),
  nearDraw: counter,
  middleDraw: counter,
  farDraw: counter,
};

const [NEAR, MIDDLE, FAR] = BLADE_LEVELS.map(({ segments, within }) => ({
  within: within.toFixed(2),
  vertices: TUFT_BLADES * bladeVerticesOf(segments),
}));

export const sowShader = (pages: number): Shader<typeof SLOTS> => ({
  name: 'sow grass',
  reads: ['view'],
  slots: SLOTS,
  wgsl: /* wgsl */ `${COMMON_WGSL}${coverWgsl(pages)}${TUFT_WGSL}
const GUST_METRES = 128.0;
// A tuft's pixel is taken to be this many times as wide as one that faces the camera, since the ground is seen aslant.
const SLANT = 2.0;

struct Lawn { height: f32, slope: vec2f, weights: array<vec4f, 2> }

fn lawnAt(world: vec2f) -> Lawn {
  let metre = vec2u(world);
  let tile = metre / ${GRASS_TILE_METRES}u % ${GRASS_WINDOW_TILES}u;
  let within = metre % ${GRASS_TILE_METRES}u;
  let first = (tile.y * ${GRASS_WINDOW_TILES}u + tile.x) * ${GRASS_TILE_WORDS}u;
  let share = fract(world);
  var found: Lawn;
  for (var corner = 0u; corner < 4u; corner++) {
    let side = vec2u(corner & 1u, corner >> 1u);
    let at = first + ${GRASS_SAMPLE_WORDS}u * dot(within + side, vec2u(1u, ${GRASS_TILE_SAMPLES}u));
    let parts = select(1.0 - share, share, side == vec2u(1u));
    let height = bitcast<f32>(lawn[at]);
    if (height <= ${NO_GROUND}.0) { return Lawn(); }
    found.height += parts.x * parts.y * height;
    found.slope += (2.0 * vec2f(side) - 1.0) * parts.yx * height;
    found.weights[0] += parts.x * parts.y * unpack4x8unorm(lawn[at + 1u]);
    found.weights[1] += parts.x * parts.y * unpack4x8unorm(lawn[at + 2u]);
  }
  return found;
}

fn isInSight(centre: vec3f, radius: f32) -> bool {
  for (var plane = 0; plane < 4; plane++) {
    if (dot(view.planes[plane], vec4f(centre, 1.0)) < -radius) { return false; }
  }
  return true;
}

// The share of the ground that each kind's layers show over, and their colour.
struct Soil { shares: array<f32, 8>, colors: array<vec3f, 8> }

fn soilAt(spot: GroundSpot, level: f32) -> Soil {
  var soil: Soil;
  let marking = groundFindCover(spot, level, false);
  var waiting = groundLayersOver(0.02) | 1u;
  var layer = marking.layer;
  var coverage = marking.coverage;
  var left = 1.0;
  loop {
    let share = left * smoothstep(0.15, 0.85, coverage);
    left -= share;
    let color = groundColorOf(layer, spot);
    for (var kind = 0u; kind < grass.kindCount; kind++) {
      if ((u32(grass.kinds[kind].w) & (1u << layer)) == 0u) { continue; }
      soil.shares[kind] += share;
      soil.colors[kind] += share * color;
    }
    if (waiting == 0u || left < 0.02) { break; }
    layer = firstLeadingBit(waiting);
    waiting ^= 1u << layer;
    coverage = select(groundCoverageOf(layer), 1.0, layer == 0u);
  }
  return soil;
}

fn windLean(tiled: vec2f, drift: vec2f) -> vec2f {
  let gusts = 2.0 * textureSampleLevel(groundFraying, repeatSampler, (tiled - drift) / GUST_METRES, 1.5).xy - 1.0;
  let force = grass.wind.z * max(0.7 + grass.wind.w * 3.0 * gusts.x, 0.0);
  return (grass.wind.xy + 0.8 * gusts.y * vec2f(-grass.wind.y, grass.wind.x)) * (force / (1.0 + 0.6 * force));
}

// Away from the nearest foot.
fn trodden(root: vec3f, height: f32) -> vec2f {
  var lean = vec2f(0.0);
  for (var index = 0u; index < grass.benderCount; index++) {
    let bender = grass.benders[index];
    let away = root.xz - bender.xz;
    let reach = bender.w + 0.6 * height + 0.15;
    let pressed = grass.presses[index].x * (1.0 - smoothstep(0.35 * reach, reach, length(away)));
    if (abs(bender.y - root.y) > height + bender.w || 2.5 * pressed <= length(lean)) { continue; }
    lean = 2.5 * pressed * away / max(length(away), 1e-3);
  }
  return lean;
}

fn keep(tuft: Tuft, nears: f32) {
  var index: u32;
  if (nears < ${NEAR.within}) {
    index = atomicAdd(&nearDraw[0], ${NEAR.vertices}u) / ${NEAR.vertices}u;
  } else if (nears < ${MIDDLE.within}) {
    index = u32(grass.room.x) + atomicAdd(&middleDraw[0], ${MIDDLE.vertices}u) / ${MIDDLE.vertices}u;
  } else {
    index = u32(grass.room.x + grass.room.y) + atomicAdd(&farDraw[0], ${FAR.vertices}u) / ${FAR.vertices}u;
  }
  tufts[index] = tuft;
}

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let rank = id.z;
  let place = (grass.cell.xz >> vec2u(rank)) + vec2i(id.xy) - i32(grass.side / 2u);
  // One in four belongs to the next lattice, and so is seen from twice as far.
  if (rank < ${RANKS - 1}u && ((place.x | place.y) & 1) == 0) { return; }
  let cell = place << vec2u(rank);
  let seed = grassScrambled(grassScrambled(u32(cell.x)) + u32(cell.y));
  let luck = grassRandom(seed);
  let size = exp2(f32(rank));
  let plan = grass.corner + (vec2f(cell - grass.cell.xz) + luck.xy * size) * grass.spacing;
  let world = worldOf(vec3f(plan.x, 0.0, plan.y));
  let end = grass.near * size * mix(0.72, 1.0, luck.z);
  if (length(plan) > end || any(world.xz < vec2f(0.0))) { return; }

  var ground = lawnAt(world.xz);
  let root = vec3f(plan.x, ground.height - world.y, plan.y);
  let distance = length(root);
  if (distance > end || all(ground.weights[0] + ground.weights[1] == vec4f(0.0))) { return; }
  if (!isInSight(root, ${TALLEST_GRASS_METRES / 2}.0 + grass.spacing * size + 0.2)) { return; }

  let pixel = SLANT * pixelMetres(distance);
  let tiled = plan + view.offset.xz;
  let spot = groundSpot(world.xz, LandPlace(tiled, vec2f(pixel, 0.0), vec2f(0.0, pixel)));
  var soil = soilAt(spot, inverseSqrt(1.0 + dot(ground.slope, ground.slope)));
  // The last kinds choose first, so that flowers take their share from the grass that they stand in.
  var roll = dot(grassRandom(seed + 1u).xy, vec2f(255.0 / 256.0, 1.0 / 257.0));
  for (var kind = grass.kindCount - 1u; kind < grass.kindCount; kind--) {
    let habit = grass.kinds[kind];
    let vigour = soil.shares[kind] * ground.weights[kind / 4u][kind % 4u];
    roll -= habit.z * vigour;
    if (roll >= 0.0) { continue; }
    let growth = saturate(0.42 + 0.75 * spot.fine.x + 0.5 * spot.patches.w + 0.45 * (luck.w - 0.5));
    let height = mix(habit.x, habit.y, growth) * mix(0.55, 1.0, vigour);
    let pressed = trodden(root, height);
    let lean = vec4f(pressed + windLean(tiled, grass.drift.xy), pressed + windLean(tiled, grass.drift.zw));
    let presence = 1.0 - smoothstep(0.72, 1.0, distance / end);
    keep(Tuft(root, height, lean, soil.colors[kind] / soil.shares[kind], seed, ground.slope, kind, presence), distance / grass.near);
    return;
  }
}
`,
});
