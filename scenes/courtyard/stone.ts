// The courtyard's stone, as surface functions: no image is loaded.
import type { Material, Vec2, Vec3 } from 'scarp';

const BLOCKS_WGSL = /* wgsl */ `
fn stoneHash(cell: vec2f) -> f32 {
  var bits = (u32(i32(cell.x)) * 0x9e3779b1u) ^ (u32(i32(cell.y)) * 0x85ebca77u);
  bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
  return f32(bits >> 8u) / 16777216.0;
}

// Value noise, from -0.5 to 0.5.
fn stoneNoise(place: vec2f) -> f32 {
  let cell = floor(place);
  let share = smoothstep(vec2f(0.0), vec2f(1.0), place - cell);
  let near = mix(stoneHash(cell), stoneHash(cell + vec2f(1, 0)), share.x);
  let far = mix(stoneHash(cell + vec2f(0, 1)), stoneHash(cell + 1.0), share.x);
  return mix(near, far, share.y) - 0.5;
}

// Its tone is from -0.5 to 0.5. Its joint is 1 in the mortar, and its bevel is the slope of its worn edge.
struct StoneBlock { tone: f32, joint: f32, bevel: vec2f }

// Courses of blocks, each shifted by half against the last.
fn stoneBlock(place: vec2f, size: vec2f) -> StoneBlock {
  let course = floor(place.y / size.y);
  let shifted = place / size + vec2f(0.5 * course, 0.0);
  let fromMiddle = fract(shifted) - 0.5;
  let toEdge = (0.5 - abs(fromMiddle)) * size;
  // A joint that is thinner than a pixel widens and fades instead of flickering.
  let width = max(fwidth(place), vec2f(0.012));
  let joints = saturate(1.5 - toEdge / width) * 0.012 / width;
  return StoneBlock(stoneHash(floor(shifted)) - 0.5, max(joints.x, joints.y), sign(fromMiddle) * saturate(1.0 - toEdge / 0.04));
}
`;

const ASHLAR_WGSL = /* wgsl */ `${BLOCKS_WGSL}
fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let across = select(vec3f(1, 0, 0), vec3f(0, 0, 1), abs(input.normal.x) > 0.7);
  let up = select(vec3f(0, 1, 0), vec3f(0, 0, 1), abs(input.normal.y) > 0.9);
  let place = vec2f(dot(input.position, across), dot(input.position, up));
  let block = stoneBlock(place, parameters[0].xy);
  let grain = stoneNoise(place * 9.0);
  let streaks = stoneNoise(place * vec2f(2.3, 0.25));
  // Rain has splashed the foot of every wall.
  let damp = 1.0 - smoothstep(0.1, 0.9, input.position.y + 0.8 * streaks);
  var look = base;
  look.baseColor *= (1.0 + 0.34 * block.tone + 0.16 * grain + 0.36 * streaks) * (1.0 - 0.55 * block.joint) * (1.0 - 0.45 * damp);
  look.normal += 0.3 * (across * block.bevel.x + up * block.bevel.y);
  look.roughness = mix(base.roughness + 0.1 * block.tone, 0.3, damp);
  return look;
}
`;

const PAVING_WGSL = /* wgsl */ `${BLOCKS_WGSL}
fn surface(input: SurfaceInput, base: Surface) -> Surface {
  let place = input.position.xz;
  let block = stoneBlock(place, parameters[0].xy);
  let grain = stoneNoise(place * 11.0 + 90.0 * block.tone);
  let hollow = stoneNoise(place * 0.45) + 0.4 * stoneNoise(place * 1.7) + 0.08 * grain + 0.2 * block.tone;
  let puddle = smoothstep(-0.04, 0.06, hollow);
  let tilt = 0.25 * block.bevel + 0.02 * vec2f(block.tone, grain);
  var look = base;
  look.baseColor *= (1.0 + 0.7 * block.tone + 0.3 * grain) * (1.0 - 0.75 * block.joint) * (1.0 - 0.35 * puddle);
  look.normal += vec3f(tilt.x, 0.0, tilt.y) * (1.0 - puddle);
  look.roughness = mix(base.roughness + 0.1 * grain + 0.1 * block.tone + 0.4 * block.joint, 0.03, puddle);
  return look;
}
`;

/** A wall of dressed blocks, each this many metres wide and high. */
export function ashlar(baseColor: Vec3, blockSize: Vec2, roughness = 0.85): Material {
  return { name: 'ashlar', baseColor, roughness, surface: { wgsl: ASHLAR_WGSL, parameters: blockSize } };
}

/** Flagstones after rain, with puddles. */
export const WET_PAVING: Material = {
  name: 'wet paving',
  baseColor: [0.13, 0.13, 0.14],
  roughness: 0.22,
  surface: { wgsl: PAVING_WGSL, parameters: [1.2, 0.8] },
};
