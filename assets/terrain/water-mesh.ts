// The mesh of level water: a grid that is fine at the eye and coarse far off. Each view lays it round itself.
import type { Region } from '../../engine/math/types.js';
import type { VertexFunction } from '../geometry/material.js';
import { SURFACE_TILE_METRES } from '../geometry/material.js';
import type { MeshData } from '../geometry/mesh.js';
import { WAVE_REACH, wavesOf } from '../materials/waves.js';

/** The grid reaches this far from the eye. */
const HORIZON_METRES = 2e6;
/** Waves are lifted within so many lines, each this much further from the last than that was from the one before. */
const FINE = { lines: 56, growth: 1.05, firstMetres: 1 } as const;
/** Beyond, each line is this many times as far from the eye as the last. */
const COARSE_RATIO = 3;
/** The finest cells are this share of the longest wave. */
const FINEST_SHARE = 1 / 48;
/** It stands for the depth where nothing is drawn under the water. */
const OPEN_DEPTH_METRES = 1000;

const grids = new Map<boolean, MeshData>();

/** From the eye outwards: each line's distance, and the gap to the next. */
function linesOf(hasWaves: boolean): [distance: number, gap: number][] {
  const lines: [number, number][] = [];
  for (let distance = 0, gap: number = FINE.firstMetres; distance < HORIZON_METRES * COARSE_RATIO; distance += gap) {
    gap = hasWaves && lines.length < FINE.lines ? gap * FINE.growth : Math.max(4, (COARSE_RATIO - 1) * distance);
    lines.push([distance, gap]);
  }
  return lines;
}

function makeGrid(hasWaves: boolean): MeshData {
  const outwards = linesOf(hasWaves);
  const inwards = outwards.slice(1).map(([distance, gap]) => [-distance, gap]);
  const lines = [...inwards.reverse(), ...outwards];
  const side = lines.length;
  const vertices = Array.from({ length: side * side }, (_, at) => [at % side, Math.floor(at / side)]);
  const cells = vertices.filter(([column, row]) => column + 1 < side && row + 1 < side);
  const corners = [0, side, 1, 1, side, side + 1];
  return {
    positions: Float32Array.from(vertices.flatMap(([x, z], at) => [x / (side - 1), at % 2, z / (side - 1)])),
    normals: Float32Array.from(vertices.flatMap(() => [0, 1, 0])),
    uvs: Float32Array.from(vertices.flatMap(([x, z]) => [lines[x][0], lines[z][0]])),
    colors: Float32Array.from(vertices.flatMap(([x, z]) => [Math.max(lines[x][1], lines[z][1]), 1, 1, 1])),
    indices: Uint32Array.from(cells.flatMap(([column, row]) => corners.map((step) => row * side + column + step))),
  };
}

/**
 * Its positions only fill the unit cube, so that its entity's transform gives the box that it is culled by. Its UVs say
 * where each vertex lies from the eye, and its red how far apart they are there.
 */
export function waterGrid(hasWaves: boolean): MeshData {
  if (!grids.has(hasWaves)) grids.set(hasWaves, makeGrid(hasWaves));
  return grids.get(hasWaves) as MeshData;
}

// parameters[0] to [5] the waves, [6] the region, [7] the level and the grid's scale
const LAY_GRID_WGSL = /* wgsl */ `
fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput {
  let tile = vec3f(view.cell) * ${SURFACE_TILE_METRES};
  let scale = parameters[7].y;
  let place = clamp(view.offset.xz + input.uv * scale, parameters[6].xy - tile.xz, parameters[6].zw - tile.xz);
  var height = parameters[7].x - tile.y;
  if (parameters[0].z > 0.0) { height += waterWavesAt(place, input.time, input.color.r * scale).z; }
  return VertexOutput(vec3f(place.x, height, place.y) - input.tiled, vec3f(0.0, 1.0, 0.0), vec2f(${OPEN_DEPTH_METRES}, 0.0), vec4f(1.0));
}
`;

/** Lays `waterGrid` over a region. It shares a module with the water's surface function, which has `WAVES_WGSL`. */
export function layWaterGrid(region: Region, level: number, height: number, bearing: number): VertexFunction {
  const waves = wavesOf(height, bearing);
  const scale = (FINEST_SHARE * 2 * Math.PI) / Math.hypot(waves[0], waves[1]);
  const { minX, minZ, maxX, maxZ } = region;
  return {
    wgsl: LAY_GRID_WGSL,
    reach: WAVE_REACH * height,
    keepsBounds: true,
    animatesShadows: false,
    parameters: [...waves, minX, minZ, maxX, maxZ, level, height > 0 ? scale : 1],
  };
}
