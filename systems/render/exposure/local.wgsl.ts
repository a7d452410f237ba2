// A guided filter (He et al. 2010) on a coarse grid finds how bright each pixel's surroundings are, without crossing strong edges.
import type { Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { Struct } from '../../../engine/gpu/uniforms.js';

export const GRID = { columns: 32, rows: 24 } as const;
export const GRID_BYTES = 16 * GRID.columns * GRID.rows;

export const LIFT = new Struct('Lift', { exposure: 'f32', strength: 'f32', mostStops: 'f32' });

const GRID_WGSL = /* wgsl */ `
const GRID = vec2i(${GRID.columns}, ${GRID.rows});
// Exposed luminances. What lies beyond them counts for no more than they do.
const METERED = vec2f(0.002, 1.0);

fn cellAddress(cell: vec2i) -> i32 { return dot(clamp(cell, vec2i(0), GRID - 1), vec2i(1, GRID.x)); }
fn stopsOf(radiance: vec3f) -> f32 { return log2(clamp(lift.exposure * dot(radiance, vec3f(0.2126, 0.7152, 0.0722)), METERED.x, METERED.y)); }
`;

/** Each cell gets the means of its stops, of their squares, and of its luminance squared. */
export const MEASURE = {
  reads: ['color'],
  slots: { lift: slot.uniform(LIFT), moments: slot.write('array<vec4f>') },
  wgsl: /* wgsl */ `${GRID_WGSL}
const TAPS = 6;

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = vec3f(0.0);
  for (var tap = 0; tap < TAPS * TAPS; tap++) {
    let within = (vec2f(vec2i(tap % TAPS, tap / TAPS)) + 0.5) / TAPS;
    let stops = stopsOf(colorAt((vec2f(id.xy) + within) / vec2f(GRID)));
    sum += vec3f(stops, stops * stops, exp2(2.0 * stops));
  }
  moments[cellAddress(vec2i(id.xy))] = vec4f(sum / (TAPS * TAPS), 0.0);
}
`,
} satisfies Shader;

/** Each cell gets the line from a pixel's stops to those of its surroundings, and the stops below which those are lifted. */
export const FIT = {
  slots: { lift: slot.uniform(LIFT), moments: slot.read('array<vec4f>'), lines: slot.write('array<vec4f>') },
  wgsl: /* wgsl */ `${GRID_WGSL}
const RADIUS = 3;
// A variance of this many square stops is half taken for an edge, and half for texture.
const EDGE_VARIANCE = 5.0;
// Shade is lifted towards this exposed luminance, or in a dim picture, towards a multiple of its root mean square. So night stays night.
const READABLE = 0.075;
const OVER_MEAN = 1.6;

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = vec3f(0.0);
  for (var down = -RADIUS; down <= RADIUS; down++) {
    for (var across = -RADIUS; across <= RADIUS; across++) {
      let weight = f32((RADIUS + 1 - abs(across)) * (RADIUS + 1 - abs(down)));
      sum += weight * vec3f(moments[cellAddress(vec2i(id.xy) + vec2i(across, down))].xy, 1.0);
    }
  }
  let mean = sum.x / sum.z;
  let variance = max(sum.y / sum.z - mean * mean, 0.0);
  let slope = variance / (variance + EDGE_VARIANCE);
  var whole = 0.0;
  for (var cell = 0; cell < GRID.x * GRID.y; cell += 3) { whole += moments[cell].z; }
  let pivot = log2(min(READABLE, OVER_MEAN * sqrt(3.0 * whole / f32(GRID.x * GRID.y))));
  lines[cellAddress(vec2i(id.xy))] = vec4f(slope, (1.0 - slope) * mean - pivot, 0.0, 0.0);
}
`,
} satisfies Shader;

export const APPLY = {
  reads: ['color'],
  slots: { lift: slot.uniform(LIFT), lines: slot.read('array<vec4f>') },
  wgsl: /* wgsl */ `${GRID_WGSL}
@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let place = pixel.uv * vec2f(GRID) - 0.5;
  let cell = vec2i(floor(place));
  let share = fract(place);
  let upper = mix(lines[cellAddress(cell)].xy, lines[cellAddress(cell + vec2i(1, 0))].xy, share.x);
  let lower = mix(lines[cellAddress(cell + vec2i(0, 1))].xy, lines[cellAddress(cell + 1)].xy, share.x);
  let radiance = colorAt(pixel.uv);
  let darkness = max(-dot(mix(upper, lower, share.y), vec2f(stopsOf(radiance), 1.0)), 0.0);
  // It sets in gently, and nears its limit gently.
  let wanted = lift.strength * darkness * darkness / (darkness + 0.5);
  return vec4f(radiance * exp2(lift.mostStops * tanh(min(wanted / lift.mostStops, 9.0))), 1.0);
}
`,
} satisfies Shader;
