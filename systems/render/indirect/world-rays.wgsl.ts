// Carries a reflection ray on from where the screen gives out: across the surround cube, which is sharp but knows only
// what can be seen from the camera, and through the voxels where it passes out of that sight.

import type { LightPart } from '../../../components/render-features.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { Struct, slot } from './api.js';
import { BLOCK } from './layout.js';
import { DISTANT_LIGHT_WGSL } from './probe-trace.wgsl.js';
import { VOXEL_TRACE_WGSL } from './voxels.wgsl.js';

/** Half a face's side, for each metre of distance. The faces overlap, since each is drawn from its own place. */
export const FACE_SLOPE = 1.06;

/** Up and then down each axis. The axes that follow it in turn run across its picture and up it. */
export const FACE_AXES = [0, 1, 2].flatMap((axis) =>
  [1, -1].map((sign) => {
    const unit = (turn: number, length: number): Vec3 => {
      const [x, y, z] = [0, 1, 2].map((other) => (other === (axis + turn) % 3 ? length : 0));
      return [x, y, z];
    };
    return { forward: unit(0, sign), right: unit(1, -sign), up: unit(2, 1) };
  }),
);

export const SURROUND = new Struct('Surround', { origins: ['vec4f', FACE_AXES.length] });

const CUBE_WGSL = /* wgsl */ `
const BISECTIONS = 6u;
// A surface is taken to be solid for this share of its distance behind it.
const SURROUND_THICKNESS = 0.1;
const PAST_SURFACE = 1.04;

// Where a point lies in the cube, and how far behind what is seen there, as a share of its distance.
struct InCube { uv: vec2f, face: u32, behind: f32 }

fn placeInCube(point: vec3f) -> InCube {
  let size = abs(point);
  let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
  let side = select(-1.0, 1.0, point[axis] > 0.0);
  let face = 2u * axis + u32(side < 0.0);
  let offset = point - surround.origins[face].xyz;
  let turned = select(select(offset.zxy, offset.yzx, axis == 1u), offset, axis == 0u);
  let distance = max(turned.x * side, 1e-4);
  let uv = 0.5 - vec2f(side * turned.y, turned.z) * (${0.5 / FACE_SLOPE} / distance);
  let texel = vec2i(clamp(uv, vec2f(0.0), vec2f(0.9999)) * vec2f(textureDimensions(surroundCube)));
  let seen = textureLoad(surroundCube, texel, face, 0).a;
  return InCube(uv, face, select(1.0 - seen / distance, -1e9, seen >= BRIGHTEST || !onScreen(uv)));
}

// Whether the camera sees through a point, as it does where something has moved since its face was drawn.
fn isSeenEmpty(point: vec3f) -> bool {
  let clip = view.clipFromRelative * vec4f(point, 1.0);
  let uv = uvOfClip(clip);
  return clip.w > 0.0 && onScreen(uv) && distanceAt(uv) > (1.0 + 2.0 * SURROUND_THICKNESS) * clip.w;
}

// Its alpha is 1 for a hit, 0 for the sky, and -1 if the ray passed out of sight and met nothing.
fn traceCube(position: vec3f, direction: vec3f, normal: vec3f, noise: f32) -> vec4f {
  let scale = length(position);
  let clearance = ${3 * FACE_SLOPE} * scale / f32(textureDimensions(surroundCube).x);
  let rise = dot(direction, normal);
  let start = position + normal * (clearance * saturate(1.0 - rise / 0.1));
  let approach = dot(start, direction);
  var before = 0.0;
  var travelled = clearance / max(rise, 0.1);
  var wasBehind = false;
  var answer = vec4f(0.0);
  for (var taken = 0u; taken < 3u * SURROUND_STEPS; taken++) {
    let point = start + direction * travelled;
    var found = placeInCube(point);
    let behind = found.behind;
    if (behind > 0.0 && !wasBehind) {
      var span = vec2f(before, travelled);
      for (var halving = 0u; halving < BISECTIONS; halving++) {
        let middle = sqrt((span.x + scale) * (span.y + scale)) - scale;
        let tried = placeInCube(start + direction * middle);
        if (tried.behind > 0.0) { found = tried; }
        span = select(vec2f(middle, span.y), vec2f(span.x, middle), tried.behind > 0.0);
      }
      let thickness = SURROUND_THICKNESS + (span.y - span.x) / (span.y + scale);
      if (found.behind < thickness && !isSeenEmpty(start + direction * span.y)) {
        return vec4f(textureSampleLevel(surroundCube, trilinear, found.uv, found.face, 0.0).rgb, 1.0);
      }
      answer.a = -1.0;
    }
    if (travelled >= BRIGHTEST) { return answer; }
    wasBehind = behind > 0.0;
    before = travelled;
    // Steps are even as the camera sees them, but none goes far past the surface that is seen beyond this point. So a
    // ray cannot step over the top of a ridge.
    let left = scale / (travelled + scale) - select(1.0, noise, taken == 0u) / f32(SURROUND_STEPS);
    let even = scale / max(left, 1e-9) - scale;
    let seen = length(point) * (1.0 - behind) * PAST_SURFACE;
    let atSurface = sqrt(max(approach * approach - dot(start, start) + seen * seen, 0.0)) - approach;
    travelled = min(min(even, BRIGHTEST), select(max(atSurface, travelled * PAST_SURFACE), even, wasBehind));
  }
  return vec4f(-1.0);
}
`;

const VOXEL_RAY_WGSL = /* wgsl */ `${VOXEL_TRACE_WGSL}${DISTANT_LIGHT_WGSL}
// A body that holds the point stops a ray before the world does.
fn voxelRadiance(position: vec3f, direction: vec3f, normal: vec3f) -> vec4f {
  for (var left = grid.spaceCount; left > 0u; left--) {
    let space = left - 1u;
    let surfacePoint = inSpace(space, position);
    if (holdOf(space, surfacePoint) < 0.5) { continue; }
    let turn = grid.spaces[space].turn;
    let level = min(finestLevelAt(space, surfacePoint), grid.spaces[space].end - 1u);
    let origin = surfacePoint + turn * normal * (grid.cascades[level].spacing * ${1.5 / BLOCK});
    let hit = traceVoxels(space, origin, turn * direction, level, 1e30);
    if (!hit.found) { continue; }
    let surface = surfaceOf(hit, turn * direction);
    let facing = unitOr(surface.normal * turn, -direction);
    let clear = position + (hit.clear - surfacePoint) * turn;
    let found = indirectFrom(clear, vec3f(0.0), facing, (origin - hit.clear) * turn);
    let direct = distantIlluminance(clear, facing) * (surface.matt / PI);
    return vec4f(surface.glow + surface.albedo * sanitized(direct + found.rgb + found.a * cubeRadiance(0.0, facing, 1.0)), 1.0);
  }
  return vec4f(0.0);
}

// The cube's faces are drawn in turn, so they disagree on where a body is that carries the camera.
fn ridesWithEye(position: vec3f) -> bool {
  var rides = false;
  for (var space = 1u; space < grid.spaceCount; space++) {
    rides = rides || holdOf(space, inSpace(space, position)) * holdOf(space, inSpace(space, vec3f(0.0))) > 0.5;
  }
  return rides;
}
`;

/** Defines `worldRay`, for the pass "reflection rays". With no `steps`, there is no cube. */
export function worldRayPart(steps: number, hasVoxels: boolean): LightPart {
  const cubeSlots = { surround: slot.uniform(SURROUND), surroundCube: slot.texture('float', '2d-array') };
  return {
    slots: { ...(steps > 0 && cubeSlots), ...(hasVoxels && { voxels: slot.read('array<u32>') }) },
    wgsl: /* wgsl */ `${steps > 0 ? CUBE_WGSL : ''}${hasVoxels ? VOXEL_RAY_WGSL : ''}
const SURROUND_STEPS = ${steps}u;

fn worldRay(position: vec3f, direction: vec3f, normal: vec3f, noise: f32) -> vec4f {
  var found = vec4f(-1.0);
  ${steps > 0 ? `if (${hasVoxels ? '!ridesWithEye(position)' : 'true'}) { found = traceCube(position, direction, normal, noise); }` : ''}
  if (found.a < 0.0) { found = ${hasVoxels ? 'voxelRadiance(position, direction, normal)' : 'vec4f(0.0)'}; }
  return found;
}
`,
  };
}
