import { BLOCK, BRICK, PROBES, VOXEL_WORDS, VOXELS } from './layout.js';

/** Where things lie in the buffer `voxels`. */
export const VOXEL_ADDRESS_WGSL = /* wgsl */ `
fn cascadeStart(level: u32) -> u32 { return level * ${VOXEL_WORDS.all}u; }

fn blockAddress(level: u32, block: vec3i) -> u32 {
  return cascadeStart(level) + ${VOXEL_WORDS.blocks}u + u32(block.x + ${PROBES} * (block.z + ${PROBES} * block.y));
}

// Add the start of a mask to it.
fn maskAddress(level: u32, voxel: vec3i) -> u32 {
  return cascadeStart(level) + u32((voxel.x >> 2u) + ${VOXELS / 4} * ((voxel.z >> 2u) + ${VOXELS / 4} * (voxel.y >> 1u)));
}

fn maskBit(voxel: vec3i) -> u32 { return 1u << u32((voxel.x & 3) + 4 * (voxel.z & 3) + 16 * (voxel.y & 1)); }

fn brickAddress(level: u32, voxel: vec3i) -> u32 {
  let brick = vec3u(voxel) >> vec3u(2u);
  let index = brick.x + ${VOXELS / 4}u * (brick.z + ${VOXELS / 4}u * brick.y);
  return cascadeStart(level) + ${VOXEL_WORDS.bricks}u + ${BRICK.words}u * index;
}
`;

/** How a brick's words are packed. Of all the fragments in a brick, the one with the greatest word is kept. */
const BRICK_WGSL = /* wgsl */ `
// Matt is the share of direct light that is scattered, rather than sent one way as by a mirror.
struct VoxelSurface { normal: vec3f, albedo: vec3f, matt: f32, glow: vec3f }

const ALBEDO_STEPS = vec3f(31.0, 63.0, 31.0);

// From the top: 4 bits of rank, 16 of albedo, 2 of mattness and 10 of normal. It is never 0.
fn packSurface(surface: VoxelSurface, rank: u32) -> u32 {
  let albedo = vec3u(sqrt(surface.albedo) * ALBEDO_STEPS + 0.5);
  let normal = vec2u(foldNormal(surface.normal) * 15.0 + 16.5);
  let matt = u32(3.0 * surface.matt + 0.5);
  return (rank << 28u) | (albedo.r << 23u) | (albedo.g << 17u) | (albedo.b << 12u) | (matt << 10u) | (normal.x << 5u) | normal.y;
}

fn unpackSurface(word: u32) -> VoxelSurface {
  let root = vec3f((vec3u(word) >> vec3u(23u, 17u, 12u)) & vec3u(ALBEDO_STEPS)) / ALBEDO_STEPS;
  let normal = unfoldNormal((vec2f(vec2u(word >> 5u, word) & vec2u(31u)) - 16.0) / 15.0);
  return VoxelSurface(normal, root * root, f32((word >> 10u) & 3u) / 3.0, vec3f(0.0));
}

// 6 bits of rank, and then as packRadiance, with mantissas of 7 bits.
fn packGlow(radiance: vec3f, rank: u32) -> u32 {
  let word = packRadiance(radiance);
  let mantissas = (vec3u(word) >> vec3u(2u, 11u, 20u)) & vec3u(127u);
  return (rank << 26u) | ((word >> 27u) << 21u) | (mantissas.b << 14u) | (mantissas.g << 7u) | mantissas.r;
}

fn unpackGlow(word: u32) -> vec3f {
  let mantissas = ((vec3u(word) >> vec3u(0u, 7u, 14u)) & vec3u(127u)) << vec3u(2u, 11u, 20u);
  return unpackRadiance(mantissas.r | mantissas.g | mantissas.b | ((word >> 21u) << 27u));
}

fn faceOf(axis: u32, isPositive: bool) -> u32 { return 2u * axis + u32(isPositive); }
`;

/**
 * The fragment stage of a mesh that is drawn along one axis of a cascade. Each line through
 * voxel centres marks the voxel in which it meets a surface. Over three axes that makes a shell which no walk from face
 * to face can cross (Laine 2013).
 */
export const VOXELIZE_WGSL = /* wgsl */ `${VOXEL_ADDRESS_WGSL}${BRICK_WGSL}
// From the world's axes to the cascade's.
fn turned(direction: vec3f) -> vec3f { return mat3x3f(drawing.turn[0].xyz, drawing.turn[1].xyz, drawing.turn[2].xyz) * direction; }

fn isDrawn(entity: u32) -> bool {
  let isListed = entity / 32u < drawing.listedWords && ((listed[entity / 32u] >> (entity % 32u)) & 1u) != 0u;
  return isListed == (drawing.drawsListed != 0u);
}

fn storeSide(fragment: Fragment, voxel: vec3i, axis: u32, isPositive: bool) {
  let texel = fragment.texel;
  let brick = brickAddress(drawing.level, voxel);
  let face = faceOf(axis, isPositive);
  let within = vec3u(voxel & vec3i(3));
  let outwards = select(3u - within[axis], within[axis], isPositive);
  let facing = turned(texel.smoothNormal);
  let normal = select(-facing, facing, (facing[axis] > 0.0) == isPositive);
  let surface = VoxelSurface(normal, texel.baseColor, 1.0 - texel.metallic * (1.0 - texel.roughness), vec3f(0.0));
  // The rank leaves few ties, which the brightest would win.
  let scramble = within.x + 2u * within.y + 3u * within.z;
  atomicMax(&voxels[brick + face], packSurface(surface, 4u * outwards + (scramble & 3u)));
  if (largest(fragment.emissive) > 0.0) {
    atomicOr(&voxels[maskAddress(drawing.level, voxel) + ${VOXEL_WORDS.glowing}u], maskBit(voxel));
    atomicMax(&voxels[brick + ${BRICK.glow}u], packGlow(fragment.emissive, (37u * (within.x + 4u * within.y + 16u * within.z)) & 63u));
    atomicOr(&voxels[brick + ${BRICK.glowingFaces}u], 1u << face);
  }
}

@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool) {
  let fragment = fragmentOf(varyings, front);
  if (!isDrawn(varyings.item.x)) { return; }
  let voxel = clamp(vec3i(floor(turned(varyings.relative) / view.pixelMetres.x + ${VOXELS / 2})), vec3i(0), vec3i(${VOXELS - 1}));
  atomicOr(&voxels[maskAddress(drawing.level, voxel) + ${VOXEL_WORDS.solid}u], maskBit(voxel));
  // The view looks down its axis, so it sees the fronts of what faces up it.
  let axis = u32(dot(abs(turned(view.forward)), vec3f(0.0, 1.0, 2.0)) + 0.5);
  storeSide(fragment, voxel, axis, front);
  if (DOUBLE_SIDED) { storeSide(fragment, voxel, axis, !front); }
}
`;

/** Needs `voxels`, and `grid` for the places of the cascades. Positions are from the centre of the space that they lie in. */
export const VOXEL_TRACE_WGSL = /* wgsl */ `${VOXEL_ADDRESS_WGSL}${BRICK_WGSL}
const MOST_VOXEL_STEPS = 400u;

struct VoxelHit {
  found: bool,
  level: u32,
  voxel: vec3i,
  // The axis of the face that the ray came in by.
  axis: u32,
  distance: f32,
  // A point just before the hit that is sure to be on the ray's side of the surface.
  clear: vec3f,
}

fn axisOfLeast(values: vec3f) -> u32 {
  return select(select(2u, 1u, values.y <= values.z), 0u, values.x <= min(values.y, values.z));
}

// The size of the empty box round a voxel: a block, a word, the voxel alone, or 0 if it is solid.
fn emptyAround(level: u32, voxel: vec3i) -> vec3i {
  let word = voxels[maskAddress(level, voxel) + ${VOXEL_WORDS.solid}u];
  let isBlockEmpty = voxels[blockAddress(level, voxel / ${BLOCK})] == 0u;
  let wide = select(vec3i(4, 2, 4), vec3i(${BLOCK}), isBlockEmpty);
  return select(vec3i(i32((word & maskBit(voxel)) == 0u)), wide, word == 0u);
}

// Walks from box to box (after Amanatides and Woo 1987), and on into coarser cascades.
fn traceVoxels(space: u32, origin: vec3f, direction: vec3f, firstLevel: u32, limit: f32) -> VoxelHit {
  let heading = select(direction, vec3f(1e-6), abs(direction) < vec3f(1e-6));
  let ahead = vec3i(heading > vec3f(0.0));
  var reached = 0.0;
  var steps = 0u;
  for (var level = firstLevel; level < grid.spaces[space].end && reached < limit; level++) {
    let cascade = grid.cascades[level];
    let side = cascade.spacing / ${BLOCK};
    let start = (origin - cascade.corner) / side;
    let slope = heading / side;
    let inverse = 1.0 / slope;
    // It goes back a voxel, so as not to begin in one whose centre is beyond a wall.
    let resumed = max(reached - side, 0.0);
    if (largest(abs(start + slope * resumed - ${VOXELS / 2})) >= ${VOXELS / 2}) { continue; }
    reached = smallest((vec3f(ahead * ${VOXELS}) - start) * inverse);

    let slabs = vec3u(voxels[cascadeStart(level)], voxels[cascadeStart(level) + 1u], voxels[cascadeStart(level) + 2u]);
    if (slabs.x == 0u) { continue; }
    let low = vec3i(firstTrailingBit(slabs)) * ${BLOCK};
    let high = vec3i(firstLeadingBit(slabs) + 1u) * ${BLOCK};
    let entries = (vec3f(high - (high - low) * ahead) - start) * inverse;
    let end = min(smallest((vec3f(low + (high - low) * ahead) - start) * inverse), limit);
    var travelled = max(largest(entries), resumed);
    var axis = axisOfLeast(-entries);
    var voxel = clamp(vec3i(floor(start + slope * travelled)), low, high - 1);
    for (; travelled < end; steps++) {
      let size = emptyAround(level, voxel);
      let crossed = vec3u(axis) == vec3u(0u, 1u, 2u);
      // A ray that runs out of steps has hit, so that it brings no light from beyond.
      if (size.x == 0 || steps >= MOST_VOXEL_STEPS) {
        let before = vec3f(select(voxel, voxel + 1 - 2 * ahead, crossed)) + 0.5;
        let clear = select(cascade.corner + before * side, origin + heading * travelled, travelled <= resumed);
        return VoxelHit(true, level, voxel, axis, travelled, clear);
      }
      let corner = voxel & -size;
      let walls = corner + size * ahead;
      let exits = (vec3f(walls) - start) * inverse;
      axis = axisOfLeast(exits);
      travelled = max(smallest(exits), travelled);
      let inBox = clamp(vec3i(floor(start + slope * travelled)), corner, corner + size - 1);
      voxel = select(inBox, walls + ahead - 1, vec3u(axis) == vec3u(0u, 1u, 2u));
    }
  }
  return VoxelHit();
}

// Whether the brick's surfaces that face up and down the hit's axis lie in one layer of voxels.
fn isSheet(hit: VoxelHit) -> bool {
  let first = brickAddress(hit.level, hit.voxel) + faceOf(hit.axis, false);
  let words = vec2u(voxels[first], voxels[first + 1u]);
  return all(words != vec2u(0u)) && (words.x >> 30u) + (words.y >> 30u) <= 3u;
}

// The back of a surface is black, and has no normal.
fn surfaceOf(hit: VoxelHit, direction: vec3f) -> VoxelSurface {
  let brick = brickAddress(hit.level, hit.voxel);
  var face = 0u;
  var word = 0u;
  // A slope is a staircase of voxels, some of whose sides it does not face.
  for (var turn = 0u; turn < 3u && word == 0u; turn++) {
    let axis = (hit.axis + turn) % 3u;
    face = faceOf(axis, direction[axis] < 0.0);
    word = voxels[brick + face];
  }
  if (word == 0u) { return VoxelSurface(); }
  var surface = unpackSurface(word);
  let glows = (voxels[maskAddress(hit.level, hit.voxel) + ${VOXEL_WORDS.glowing}u] & maskBit(hit.voxel)) != 0u;
  if (glows && ((voxels[brick + ${BRICK.glowingFaces}u] >> face) & 1u) != 0u) {
    surface.glow = unpackGlow(voxels[brick + ${BRICK.glow}u]);
  }
  return surface;
}
`;
