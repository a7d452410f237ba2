// A site is where the ground cuts the centre line of a block of the rock mass. The blocks are fixed in the world, and
// a site depends on one triangle alone, so any region finds the same sites.
import { hash, hashUnit } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { holds } from '../../terrain/regions.js';
import { BOUNDARY_STRAY, type Geology, type Layer, stray } from './geology.js';
import type { StackSurface } from './surface.js';
import { areaNormal, type Triangle } from './triangles.js';
import { between, dot, scaled, subtract, unit } from './vector.js';

export interface Site {
  /** A hash from which everything about its rock follows. */
  readonly id: number;
  /** A hash that it shares with the sites above and below it, between the same joints. */
  readonly column: number;
  readonly point: Vec3;
  readonly normal: Vec3;
  /** The direction in which the block leaves the ground, square to its joints. */
  readonly outward: Vec3;
  readonly layer: Layer;
  /** The distance between its joints. */
  readonly width: number;
}

interface Jointing {
  readonly rank: number;
  readonly seed: number;
  readonly spacing: number;
  /** The chance that a joint is missing from a layer, which makes a slab of twice the length. */
  readonly missingChance: number;
}

/** How much of a joint's stray is its own in each layer. The rest runs on through the layers above and below. */
const OWN_STRAY = 0.45;
/** The widest block, as a multiple of the spacing. */
export const WIDEST_BLOCK = 2.7;

/** Where the middle of a layer crosses a triangle. */
function contourOf(triangle: Triangle, heights: Vec3, level: number): Vec3[] {
  const ends: Vec3[] = [];
  for (let corner = 0; corner < 3; corner++) {
    const next = (corner + 1) % 3;
    if (heights[corner] <= level === heights[next] <= level) continue;
    ends.push(between(triangle[corner], triangle[next], (level - heights[corner]) / (heights[next] - heights[corner])));
  }
  return ends;
}

/** Finds the sites of one rank of layers. */
export function findSites(surface: StackSurface, region: Region, geology: Geology, jointing: Jointing): Site[] {
  const { rank, spacing, missingChance } = jointing;
  const [dipward, up, strike] = geology.frame;
  const sites: Site[] = [];

  function alongContour(triangle: Triangle, [start, end]: Vec3[], layer: Layer, set: number): void {
    const [axis, facing] = set === 0 ? [dipward, strike] : [strike, dipward];
    const from = dot(start, axis) / spacing;
    const to = dot(end, axis) / spacing;
    const setSeed = hash(jointing.seed, set);
    const layerSeed = hash(setSeed, layer.id);
    const joint = (index: number) => index + mix(stray(setSeed, index), stray(layerSeed, index), OWN_STRAY);
    const isMissing = (index: number) =>
      ((index + layer.id) & 1) === 0 && hashUnit(layerSeed, index, 1) < missingChance;
    for (let index = Math.floor(Math.min(from, to) - 1 - BOUNDARY_STRAY); index <= Math.max(from, to); index++) {
      if (isMissing(index)) continue;
      const first = joint(index);
      const second = joint(index + (isMissing(index + 1) ? 2 : 1));
      const share = ((first + second) / 2 - from) / (to - from);
      if (!(share >= 0 && share < 1)) continue;
      const point = between(start, end, share);
      if (!holds(region, point[0], point[2])) continue;
      const normal = unit(areaNormal(triangle));
      const side = dot(normal, facing) < 0 ? -1 : 1;
      const id = hash(layerSeed, index, Math.floor(dot(point, facing) / spacing), side);
      const column = hash(setSeed, index, side);
      sites.push({
        id,
        column,
        point,
        normal,
        outward: scaled(facing, side),
        layer,
        width: (second - first) * spacing,
      });
    }
  }

  surface.eachTriangle(region, (triangle) => {
    const heights: Vec3 = [dot(triangle[0], up), dot(triangle[1], up), dot(triangle[2], up)];
    const low = Math.min(heights[0], heights[1], heights[2]);
    const high = Math.max(heights[0], heights[1], heights[2]);
    geology.eachLayer(rank, low, high, (layer) => {
      const contour = contourOf(triangle, heights, (layer.low + layer.high) / 2);
      const run = subtract(contour[1], contour[0]);
      alongContour(triangle, contour, layer, Math.abs(dot(run, dipward)) > Math.abs(dot(run, strike)) ? 0 : 1);
    });
  });
  return sites;
}
