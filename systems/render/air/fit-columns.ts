// A column of froxels follows a ray that the camera really sees along, and ends where that ray does. So no froxel lies
// behind a wall, and a small room has as many slices as a valley.
import type { Shader } from '../../../components/render-features.js';
import { lent } from '../lent.js';
import { FROXEL_GRID } from './layout.js';

const { slot } = lent;

/** Needs `froxelGrid`. */
export const COLUMN_WGSL = /* wgsl */ `
// Its ray, the distance to which that is clear, and the distance of the farthest pixel of its tile.
struct Column { uv: vec2f, clear: f32, farthest: f32 }

// The mean radiance of its fog, as halves, and the optical depths of the height fog and of the volumes.
struct Froxel { light: vec2u, depths: vec2f }

fn columnAddress(tile: vec2u) -> u32 { return tile.y * froxelGrid.columns + tile.x; }
fn froxelAddress(tile: vec2u, slice: u32) -> u32 { return slice * froxelGrid.rows * froxelGrid.columns + columnAddress(tile); }
`;

export const FIT_COLUMNS = {
  name: 'fog',
  reads: ['depth', 'lights'],
  slots: { froxelGrid: slot.uniform(FROXEL_GRID), columns: slot.write('array<Column>') },
  wgsl: /* wgsl */ `${COLUMN_WGSL}
// A ray stands for its tile if it gets this share of the way to the tile's farthest pixel.
const NEARLY_FARTHEST = 0.8;
// Height fog ends once a ray has climbed this many times its height.
const CLIMBED_OUT = 6.0;
// Distances that differ by less than this may be of one surface under the picture's jitter.
const JITTER_RATIO = 1.02;
const SHORTEST_METRES = 0.01;

fn pixelDistance(pixel: vec2u, reach: f32) -> f32 {
  let depth = textureLoad(depths, min(pixel, vec2u(view.size) - 1u), 0);
  return clamp(select(linearDepth(depth), reach, depth == 0.0), SHORTEST_METRES, reach);
}

fn reachAlong(uv: vec2f) -> f32 {
  let rise = positionAt(uv, 1.0).y - positionAt(uv, 0.0).y;
  let fogReach = min(froxelGrid.fogReach, CLIMBED_OUT * lighting.fogHeight / max(rise, 1e-4));
  return max(max(fogReach, froxelGrid.volumeReach), SHORTEST_METRES);
}

fn pixelOfTile(tile: vec2u, index: u32) -> vec2u {
  let side = froxelGrid.tilePixels;
  return min(tile * side + vec2u(index % side, index / side), vec2u(view.size) - 1u);
}

// The picture's jitter moves outlines by a pixel. If columns followed that, the fog would flicker.
fn stillFits(column: Column, farthest: f32, reach: f32) -> bool {
  var clear = 0.0;
  for (var index = 0; index < 9; index++) {
    let pixel = vec2i(column.uv * view.size) + vec2i(index % 3, index / 3) - 1;
    clear = max(clear, pixelDistance(vec2u(max(pixel, vec2i(0))), reach));
  }
  return farthest < column.farthest * JITTER_RATIO && column.clear < clear * JITTER_RATIO;
}

// The ray nearest to the tile's centre of those that go nearly as far as any.
fn columnOf(tile: vec2u, centre: vec2f, farthest: f32, reach: f32) -> Column {
  var column = Column(centre / view.size, pixelDistance(vec2u(centre), reach), farthest);
  if (column.clear >= NEARLY_FARTHEST * farthest) { return column; }
  var leastOffset = 1e9;
  for (var index = 0u; index < froxelGrid.tilePixels * froxelGrid.tilePixels; index++) {
    let pixel = pixelOfTile(tile, index);
    let clear = pixelDistance(pixel, reach);
    let offset = distance(vec2f(pixel) + 0.5, centre);
    if (clear >= NEARLY_FARTHEST * farthest && offset < leastOffset) {
      leastOffset = offset;
      column = Column(uvOf(vec2i(pixel)), clear, farthest);
    }
  }
  return column;
}

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let tile = id.xy + vec2u(0u, froxelGrid.firstRow);
  if (tile.x >= froxelGrid.columns || tile.y >= froxelGrid.endRow) { return; }
  let centre = min((vec2f(tile) + 0.5) * f32(froxelGrid.tilePixels), view.size - 0.5);
  let reach = reachAlong(centre / view.size + view.jitter);
  var farthest = 0.0;
  for (var index = 0u; index < froxelGrid.tilePixels * froxelGrid.tilePixels; index++) {
    farthest = max(farthest, pixelDistance(pixelOfTile(tile, index), reach));
  }
  if (froxelGrid.isSameView == 1u && stillFits(columns[columnAddress(tile)], farthest, reach)) { return; }
  columns[columnAddress(tile)] = columnOf(tile, centre, farthest, reach);
}
`,
} satisfies Shader;
