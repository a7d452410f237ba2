// Which layers show at a point, and their colours from afar. The ground, the rocks and the grass share it, and so agree.
import {
  ATLAS_SIDE,
  FINEST_CELL_METRES,
  FRAYING_TEXELS,
  MARK_FEATHER_METRES,
  MARKS_BIT,
  MOST_WATERS,
  TABLE_SIDE,
  TILE_CELLS,
  TILE_SAMPLES,
} from './layout.js';

/** Needs `COMMON_WGSL`, and the ground's bindings. With `isBeyond`, weights come from `groundOwnWeights`, and there are no marks. */
export const coverWgsl = (pages: number, isBeyond = false): string => /* wgsl */ `
const GROUND_PAGES = ${pages}u;
const GROUND_ATLAS_TEXELS = ${ATLAS_SIDE * TILE_SAMPLES}.0;
const GROUND_FINEST_TILE = ${TILE_CELLS * FINEST_CELL_METRES}.0;
// A level of the quadtree gives way to the next over this share of an octave.
const GROUND_LEVEL_BLEND = 0.35;
const GROUND_WIDE_REPEATS = vec2f(0.59, 0.0);
const GROUND_PATCH_REPEATS = vec2f(6.0, -5.0);
const GROUND_FINE_REPEATS = vec2f(61.0, 47.0);
// From the middle of a lane to a wheel, and half of a rut's width.
const GROUND_WHEEL_METRES = 0.75;
const GROUND_RUT_METRES = 0.3;
// A road with more than this on each side of its middle has two lanes.
const GROUND_LANE_METRES = 2.75;

struct GroundSpot {
  world: vec2f,
  plan: LandPlace,
  // The metres that a pixel covers.
  pixel: f32,
  // Noises with features of about 200 m, 15 m and 1.5 m, and finer.
  wide: vec4f,
  patches: vec4f,
  fine: vec4f,
}

// A crisp mark.
struct GroundMarking {
  layer: u32,
  coverage: f32,
  // How deep in a rut the point is, from 0 to 1, and the slope of its sides.
  rut: f32,
  slope: vec2f,
}

// How much of a point each layer covers, before any lies over another.
var<private> groundCoverage: array<vec4f, GROUND_PAGES>;

// The mip level of an image that repeats so often in a tile of the world. Choosing it by hand spares anisotropic taps.
fn groundMipLevel(spot: GroundSpot, repeats: vec2f, texels: f32) -> f32 {
  return log2(spot.pixel * length(repeats) * texels / LAND_TILE);
}

fn groundNoise(place: LandPlace, repeats: vec2f, spot: GroundSpot) -> vec4f {
  let level = groundMipLevel(spot, repeats, ${FRAYING_TEXELS}.0);
  return (textureSampleLevel(groundFraying, repeatSampler, landTurned(place, repeats).at, level) * 255.0 - 128.0) / 127.0;
}

fn groundSpot(world: vec2f, plan: LandPlace) -> GroundSpot {
  var spot = GroundSpot(world, plan, max(sqrt(length(plan.stepX) * length(plan.stepY)), 1e-5), vec4f(), vec4f(), vec4f());
  spot.wide = groundNoise(LandPlace(world, plan.stepX, plan.stepY), GROUND_WIDE_REPEATS, spot);
  spot.patches = groundNoise(groundWarped(spot), GROUND_PATCH_REPEATS, spot);
  if (spot.pixel < 0.8) { spot.fine = groundNoise(plan, GROUND_FINE_REPEATS, spot) * smoothstep(-0.8, -0.3, -spot.pixel); }
  return spot;
}

// Bent by the wide noise, so that no pattern repeats along a straight line.
fn groundWarped(spot: GroundSpot) -> LandPlace {
  return LandPlace(spot.plan.at + 9.0 * spot.wide.zw, spot.plan.stepX, spot.plan.stepY);
}

// A place in the world times z, plus xy, is a texel of the atlas. The bits of w say which pages the tile has.
fn groundTileAt(world: vec2f, level: f32) -> vec4f {
  let held = min(level, groundTable.topLevel);
  let tile = vec2u(world / (GROUND_FINEST_TILE * exp2(held))) % ${TABLE_SIDE}u;
  return groundTable.tiles[(u32(held) * ${TABLE_SIDE}u + tile.y) * ${TABLE_SIDE}u + tile.x];
}

fn groundWeights(tile: vec4f, world: vec2f, page: u32) -> vec4f {
  if ((u32(tile.w) & (1u << page)) == 0u) { return vec4f(0.0); }
  return textureSampleLevel(groundPages, groundSampler, (world * tile.z + tile.xy) / GROUND_ATLAS_TEXELS, page, 0.0);
}

fn groundMarkingAt(tile: vec4f, world: vec2f, spot: GroundSpot) -> GroundMarking {
  if ((u32(tile.w) & ${MARKS_BIT}u) == 0u) { return GroundMarking(); }
  let texel = world * tile.z + tile.xy;
  let line = textureSampleLevel(groundMarkDistances, groundSampler, texel / GROUND_ATLAS_TEXELS, 0.0);
  let aside = length(line.xy);
  // Midway between two lines, the ways to them cancel. The blended distance is too coarse to draw with, but knows better.
  let beyond = max(aside - line.z, line.w - 0.72 / tile.z);
  if (beyond > ${MARK_FEATHER_METRES} + spot.pixel) { return GroundMarking(); }
  let look = textureLoad(groundMarkLooks, vec2i(texel), 0);
  let feather = ${MARK_FEATHER_METRES} * look.z;
  let fromEdge = beyond + feather * (0.6 * spot.fine.x - 0.5);
  var marking = GroundMarking(u32(255.0 * look.x + 0.5), saturate(0.5 - fromEdge / max(feather, 0.7 * spot.pixel)), 0.0, vec2f());
  let wear = look.y * smoothstep(-0.7, -0.2, -spot.pixel);
  if (wear > 0.0) {
    let hasLanes = line.z > GROUND_LANE_METRES;
    let inLane = aside - select(0.0, 0.5 * line.z, hasLanes) + 0.12 * spot.patches.y;
    let inRut = (abs(inLane) - min(GROUND_WHEEL_METRES, 0.6 * line.z)) / GROUND_RUT_METRES;
    marking.rut = wear * exp(-inRut * inRut) * saturate(0.8 + spot.patches.z);
    marking.slope = line.xy / max(aside, 0.01) * (sign(inLane) * inRut * marking.rut * 0.45);
    let crown = saturate((0.33 + 0.35 * spot.fine.y + 0.3 * spot.patches.x - aside) / 0.3);
    marking.coverage *= 1.0 - select(crown * min(1.2 * wear, 0.9), 0.0, hasLanes);
  }
  return marking;
}

// Fills groundCoverage. \`level\` is the cosine of the slope.
fn groundFindCover(spot: GroundSpot, level: f32, isRock: bool) -> GroundMarking {
  let world = clamp(spot.world, vec2f(0.0), groundTable.extent - 0.02);
  let reached = length(vec3f(world - groundTable.centre.xz, groundTable.centre.y)) / (groundTable.reach * GROUND_FINEST_TILE);
  let octave = log2(max(reached, 0.5));
  let nearLevel = max(ceil(octave), 0.0);
  let onward = smoothstep(-GROUND_LEVEL_BLEND, 0.0, octave - nearLevel);
  let near = groundTileAt(world, nearLevel);
  var far = vec4f(0.0);
  if (onward > 0.0) { far = groundTileAt(world, nearLevel + 1.0); }
  var fray = 0.4 * spot.wide + 0.6 * spot.patches + 0.5 * spot.fine;
  // What is too small to see still mixes.
  let blur = 0.35 * smoothstep(0.1, 12.0, spot.pixel);
  for (var page = 0u; page < GROUND_PAGES; page++) {
    var weights = ${isBeyond ? 'groundOwnWeights(page)' : 'mix(groundWeights(near, world, page), groundWeights(far, world, page), onward)'};
    weights *= saturate(0.5 + (level - groundLayers.steepest[page]) * 5.0);
    if (isRock) { weights *= groundLayers.onRock[page]; }
    let frayed = weights + 2.2 * weights * (1.0 - weights) * fray;
    let edge = mix(vec4f(0.16), vec4f(0.9), max(groundLayers.softness[page], vec4f(blur)));
    groundCoverage[page] = saturate(0.5 + (frayed - 0.5) / edge);
    fray = -fray.yzwx;
  }
  if (isRock || ${isBeyond}) { return GroundMarking(); }
  var marking = groundMarkingAt(near, world, spot);
  marking.coverage *= saturate(0.5 + (level - groundLayers.steepest[marking.layer / 4u][marking.layer % 4u]) * 5.0);
  return marking;
}

fn groundCoverageOf(layer: u32) -> f32 { return groundCoverage[layer / 4u][layer % 4u]; }

// A bit for each layer that covers at least some share.
fn groundLayersOver(share: f32) -> u32 {
  var bits = 0u;
  for (var page = 0u; page < GROUND_PAGES; page++) {
    bits |= dot(vec4u(groundCoverage[page] >= vec4f(share)), vec4u(1u, 2u, 4u, 8u)) << (4u * page);
  }
  return bits;
}

fn groundColorOf(layer: u32, spot: GroundSpot) -> vec3f {
  let second = smoothstep(-0.6, 0.6, 0.9 * spot.wide.x + 0.7 * spot.patches.z + 0.35 * spot.fine.z);
  let blotch = smoothstep(0.3, 0.55, spot.patches.y + 0.7 * spot.fine.x);
  let warmth = vec3f(0.28, 0.04, 0.0) * (spot.patches.x + spot.fine.y);
  let shade = 1.0 + groundLayers.looks[layer].z * (0.25 * spot.wide.y + 0.4 * spot.patches.w + 0.3 * spot.fine.w + warmth - 0.3 * blotch);
  return mix(groundLayers.colors[layer].rgb, groundLayers.patchColors[layer].rgb, second) * shade;
}

fn groundWaterLevelAt(world: vec2f) -> f32 {
  var level = -1e9;
  for (var water = 0u; water < min(groundTable.waterCount, ${MOST_WATERS}u); water++) {
    let region = groundTable.waterRegions[water];
    if (all(world >= region.xy) && all(world <= region.zw)) { level = max(level, groundTable.waterLevels[water].x); }
  }
  return level;
}
`;
