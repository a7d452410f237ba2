import type { Shader } from '../../../components/render-features.js';
import { lent } from '../lent.js';
import { COLUMN_WGSL } from './fit-columns.js';
import { FROXEL_GRID } from './layout.js';
import { GRID_WGSL } from './lit-fog.wgsl.js';

const { slot } = lent;

/** At each corner between tiles, averages the four columns around it, and adds their fog up from front to back. */
export const TOTAL_FROXELS = {
  name: 'fog',
  slots: {
    froxelGrid: slot.uniform(FROXEL_GRID),
    columns: slot.read('array<Column>'),
    froxels: slot.read('array<Froxel>'),
    froxelTotals: slot.write('array<vec2u>'),
  },
  wgsl: /* wgsl */ `${GRID_WGSL}${COLUMN_WGSL}
// Keeps the optical depth of volumes within a half.
const DEEPEST = 1000.0;

// Radiance times optical depth, the two optical depths, and the warped distance that they were gathered over.
struct Stretch { light: vec3f, depths: vec2f, covered: f32 }

// Adds what a column holds between two warped distances, as far as it goes.
fn addStretch(sum: ptr<function, Stretch>, tile: vec2u, step: f32, start: f32, end: f32) {
  let first = start / step;
  let last = min(end / step, f32(froxelGrid.slices));
  for (var slice = floor(first); slice < last; slice += 1.0) {
    let share = max(min(last, slice + 1.0) - max(first, slice), 0.0);
    let froxel = froxels[froxelAddress(tile, u32(slice))];
    (*sum).light += unpackHalves(froxel.light).rgb * (share * (froxel.depths.x + froxel.depths.y));
    (*sum).depths += froxel.depths * share;
    (*sum).covered += share * step;
  }
}

// At the picture's edge it takes the four nearest, whose offsets still differ.
fn tileAround(corner: vec2u, index: u32) -> vec2u {
  let last = vec2u(froxelGrid.columns, froxelGrid.rows) - 1u;
  let first = max(min(corner, last), vec2u(1u)) - 1u;
  return min(first + vec2u(index & 1u, index >> 1u), last);
}

fn opacityOf(depth: f32) -> f32 { return select(1.0 - exp(-depth), depth, depth < 1e-3); }

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let corner = id.xy + vec2u(0u, froxelGrid.firstRow);
  if (corner.x > froxelGrid.columns || corner.y > froxelGrid.endRow) { return; }
  var steps = vec4f(0.0);
  var step = 0.0;
  for (var index = 0u; index < 4u; index++) {
    let column = columns[columnAddress(tileAround(corner, index))];
    steps[index] = warpedDistance(column.clear) / f32(froxelGrid.slices);
    step = max(step, warpedDistance(column.farthest) / f32(froxelGrid.slices));
  }
  froxelTotals[totalsAddress(corner, 0u)] = vec2u(bitcast<u32>(1.0 / step), 0u);

  var light = vec3f(0.0);
  var sliceDepths = vec2f(0.0);
  var depths = vec2f(0.0);
  var seen = vec4f(0.0);
  for (var slice = 0u; slice < froxelGrid.slices; slice++) {
    var sum = Stretch();
    for (var index = 0u; index < 4u; index++) {
      addStretch(&sum, tileAround(corner, index), steps[index], f32(slice) * step, f32(slice + 1u) * step);
    }
    // Past the end of all four, the fog goes on as it was.
    if (sum.covered > 0.0) {
      light = sum.light / max(sum.depths.x + sum.depths.y, 1e-30);
      sliceDepths = sum.depths * (step / sum.covered);
    }
    seen += vec4f(light, 1.0) * (exp(-depths.x - depths.y) * opacityOf(sliceDepths.x + sliceDepths.y));
    depths += sliceDepths;
    froxelTotals[totalsAddress(corner, slice + 1u)] = packHalves(vec4f(seen.rgb / max(seen.a, 1e-30), min(depths.y, DEEPEST)));
  }
}
`,
} satisfies Shader;
