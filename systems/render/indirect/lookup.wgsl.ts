// Irradiance probes that know what they can see (after DDGI, Majercik et al. 2019).
import { SURFACE_TILE_METRES } from './api.js';
import { BLOCK, BODY_CASCADES, CASCADE_PROBES, MOST_BODIES, MOST_CASCADES, PROBES, REACH } from './layout.js';

const SPACES = 1 + MOST_BODIES;
const LEVELS = MOST_CASCADES + MOST_BODIES * BODY_CASCADES;
/** The words of a `Space` and of a `Cascade`, and where they begin in a `Grid`. */
export const GRID_WORDS = { space: 24, cascade: 8, spaces: 8, cascades: 8 + 24 * SPACES } as const;
export const GRID_HEADER_WORDS = GRID_WORDS.cascades + GRID_WORDS.cascade * LEVELS;
export const PROBE_BYTES = 352;

/** The type of the buffer `grid`. */
export const GRID_WGSL = /* wgsl */ `
// A cascade's probes wrap round, so that those which stay in it as it moves stay in their places.
struct Cascade { corner: vec3f, spacing: f32, wrap: vec3u }

struct Probe {
  // For each octant, a byte for how far it sees in each of 15 directions, and then the least of those.
  visibility: array<vec4u, 8>,
  // Towards each neighbour in a cube of 3³, as half floats: bounced light, and the share of the sky.
  light: array<vec2u, 27>,
  // From 0 in open air, where a coarser cascade will do, up to 1. It is negative inside something.
  presence: f32,
}

// The world, or a body that moves in it, with its cascades from 'first' up to 'end'. 'turn' takes the world's directions
// to its own. Its centre is from the grid's, and its box is from its centre.
struct Space { turn: mat3x3f, centre: vec3f, first: u32, low: vec3f, end: u32, high: vec3f, strength: f32 }

// Its centre is a cell and an offset, as a view's is. The first space is the one whose probes are traced in it. The others are copies, for shading.
struct Grid {
  cell: vec3i,
  count: u32,
  offset: vec3f,
  spaceCount: u32,
  spaces: array<Space, ${SPACES}>,
  cascades: array<Cascade, ${LEVELS}>,
  probes: array<Probe>,
}

// Where a probe lies in its block, in spacings: at the centre of a voxel.
const PROBE_PLACE = ${(BLOCK / 2 + 0.5) / BLOCK};
// Directions are spread over an octant's triangle, with this many steps along a side.
const OCTANT_STEPS = 4u;
// A byte of visibility counts in these shares of a spacing, summed over the axes.
const SIGHT_STEP = 1.0 / 64.0;

fn packLight(light: vec4f) -> vec2u { return vec2u(pack2x16float(light.xy), pack2x16float(light.zw)); }
fn unpackLight(words: vec2u) -> vec4f { return vec4f(unpack2x16float(words.x), unpack2x16float(words.y)); }
fn octantNode(across: u32, up: u32) -> u32 { return up * (2u * OCTANT_STEPS + 3u - up) / 2u + across; }

fn probeIndex(level: u32, wrap: vec3u, place: vec3u) -> u32 {
  let wrapped = (place + wrap) % ${PROBES}u;
  return level * ${CASCADE_PROBES}u + wrapped.x + ${PROBES}u * (wrapped.z + ${PROBES}u * wrapped.y);
}

fn probePlace(index: u32, wrap: vec3u) -> vec3u {
  return (vec3u(index, index / ${PROBES ** 2}u, index / ${PROBES}u) - wrap) % ${PROBES}u;
}
`;

/** Needs `grid`, `storedLight(probe, direction)` and `isWalledOff(level, place, probePlace)`. Positions are from the centre of the space that they lie in. */
export const LOOKUP_WGSL = /* wgsl */ `${GRID_WGSL}
// A surface is looked up this many spacings off it, and towards the eye, to be clear of its own voxels.
const NORMAL_BIAS = 0.25;
const EYE_BIAS = 0.2;
// A point may lie within the voxels of a wall beside it, so it is taken to be a voxel nearer to each probe along each
// axis. That is this far at most, which is less than the thinnest wall that must stop light.
const SIGHT_SLACK_METRES = 0.125;
// With less weight than this in sight, a point is hidden.
const LEAST_SEEN = 0.004;
const MOST_LOOKUPS = 6u;

fn gridOf(relative: vec3f) -> vec3f {
  return relative + (view.offset - grid.offset) + vec3f(view.cell - grid.cell) * ${SURFACE_TILE_METRES};
}

// Above 1 where a distance is beyond what one direction sees. The inverse of distance is linear over a plane, and a power
// of it leans to the nearer side at an outline, so that a probe does not see past a corner.
fn blockage(words: vec4u, node: u32, distance: f32) -> f32 {
  let sight = (words[node / 4u] >> (8u * (node % 4u))) & 255u;
  return squared(squared(distance / (SIGHT_STEP * (0.5 + f32(sight))))) * f32(sight < 255u);
}

fn sightOf(words: vec4u, toPoint: vec3f, slack: f32) -> f32 {
  if ((words.w >> 24u) == 255u) { return 1.0; }
  let offset = max(toPoint - slack, vec3f(0.0));
  let distance = offset.x + offset.y + offset.z + 1e-5;
  let place = offset.xy * (0.9999 * f32(OCTANT_STEPS) / distance);
  let node = vec2u(place);
  let within = fract(place);
  let isUpper = within.x + within.y > 1.0;
  let weights = select(within, 1.0 - within.yx, isUpper);
  let tested = max(distance - 0.5 * slack, 0.0);
  let blocked = weights.x * blockage(words, octantNode(node.x + 1u, node.y), tested) +
    weights.y * blockage(words, octantNode(node.x, node.y + 1u), tested) +
    (1.0 - weights.x - weights.y) * blockage(words, octantNode(node.x + u32(isUpper), node.y + u32(isUpper)), tested);
  return squared(saturate(1.0 - blocked));
}

// The three stored directions that a normal lies between.
struct Taps { directions: vec3u, weights: vec3f }

fn tapsFor(normal: vec3f) -> Taps {
  let size = abs(normal);
  let most = largest(size);
  let least = smallest(size);
  let middle = size.x + size.y + size.z - most - least;
  let steps = sign(normal) * vec3f(1.0, 3.0, 9.0);
  let directions = steps * mat3x3f(vec3f(size >= vec3f(most)), vec3f(size > vec3f(least)), vec3f(1.0));
  let weights = vec3f(most - middle, (middle - least) * sqrt(2.0), least * sqrt(3.0));
  return Taps(vec3u(directions + 13.5), weights / max(weights.x + weights.y + weights.z, 1e-9));
}

// The weighted sum of the probes in sight, their weight, and the weight of those that are in open air.
struct Sampled { light: vec4f, seen: f32, open: f32 }

fn sampleCascade(level: u32, place: vec3f, surface: vec3f, normal: vec3f, taps: Taps) -> Sampled {
  let cascade = grid.cascades[level];
  let slack = min(1.0 / ${BLOCK}, SIGHT_SLACK_METRES / cascade.spacing);
  let first = floor(place);
  var sum: Sampled;
  for (var corner = 0u; corner < 8u; corner++) {
    let at = first + vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    let probe = probeIndex(level, cascade.wrap, vec3u(at));
    let presence = grid.probes[probe].presence;
    let offset = abs(place - at);
    // A probe behind the surface's plane sees the surface itself, where that is convex.
    let before = clamp(0.3 + 2.0 * dot(at - surface, normal), 0.03, 1.0);
    var weight = (1.0 - offset.x) * (1.0 - offset.y) * (1.0 - offset.z) * before * f32(presence >= 0.0);
    if (presence > 0.0) { weight *= sightOf(grid.probes[probe].visibility[corner], offset, slack); }
    if (weight > 0.0 && isWalledOff(level, place, at)) { continue; }
    sum.open += weight * (1.0 - presence);
    weight *= presence;
    if (weight > 0.0) {
      let to = taps.directions;
      sum.light += mat3x4f(storedLight(probe, to.x), storedLight(probe, to.y), storedLight(probe, to.z)) * (taps.weights * weight);
      sum.seen += weight;
    }
  }
  return sum;
}

fn finestLevelAt(space: u32, position: vec3f) -> u32 {
  let first = grid.spaces[space].first;
  return first + u32(max(ceil(log2(max(largest(abs(position)), 1e-3) / (${REACH} * grid.cascades[first].spacing))), 0.0));
}

// Bounced light, and the share of the sky. Nothing lies between the point and the eye, so where no probe can see the
// point, one that is nearer the eye stands for it. A point that is clear of the voxels already has no smooth normal.
// Beyond the cascades, 'open' is the share of the sky.
fn lookUp(space: u32, position: vec3f, smoothNormal: vec3f, normal: vec3f, toEye: vec3f, open: f32) -> vec4f {
  let taps = tapsFor(normal);
  let eyeDistance = length(toEye) + 1e-6;
  let end = grid.spaces[space].end;
  var level = finestLevelAt(space, position);
  var sum = vec4f(0.0);
  var left = 1.0;
  var retreat = 0.0;
  for (var lookups = 0u; lookups < MOST_LOOKUPS && level < end && left > 0.01; lookups++) {
    let cascade = grid.cascades[level];
    let spacing = cascade.spacing;
    let lift = select(NORMAL_BIAS * spacing, 0.0, retreat > spacing);
    let point = position + smoothNormal * lift + toEye * min((retreat + EYE_BIAS * spacing) / eyeDistance, 0.9);
    let place = (point - cascade.corner) / spacing - PROBE_PLACE;
    let centred = select(position, point, retreat > 0.0);
    let inside = saturate(min(${REACH} - largest(abs(centred)) / spacing, 2.0 * smallest(min(place, ${PROBES - 1} - place))));
    var found = Sampled(vec4f(0.0), 0.0, 1.0);
    if (inside > 0.0) {
      found = sampleCascade(level, place, (position - cascade.corner) / spacing - PROBE_PLACE, smoothNormal, taps);
    }
    let total = found.seen + found.open;
    let share = left * inside / max(total, LEAST_SEEN);
    sum += found.light * share;
    left -= found.seen * share;
    if (total >= LEAST_SEEN) {
      level++;
      // Open air is no cause to give up.
      lookups -= u32(found.open > 0.5 * total);
    } else {
      retreat = select(retreat + 0.75 * spacing, mix(retreat, eyeDistance, 0.5), retreat > spacing);
      level = finestLevelAt(space, position + toEye * min(retreat / eyeDistance, 0.9));
    }
  }
  if (level >= end) { return sum + vec4f(0.0, 0.0, 0.0, left * open); }
  return sum / max(1.0 - left, 0.01);
}
`;
