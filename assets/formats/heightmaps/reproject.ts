// One cell size cannot serve a map that is sheared, or whose scale changes across it. Such a map is drawn again in the
// azimuthal equidistant projection about its middle, which is true to within 1% for 1,500 km.
import { vec2, vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../../engine/math/types.js';
import type { HeightField } from '../../terrain/height-field.js';
import { MAX_SIDE } from '../refusals.js';
import { setThe } from './advice.js';
import type { GeographicCrs, PlanarCrs } from './crs/crs.js';
import { anglesToward, positionOn } from './crs/ellipsoid.js';
import { globeOf } from './crs/globe.js';
import { cellAt, type GeoTransform, pointAt } from './georeference.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import { warp } from './warp.js';

/** A map whose scale is everywhere within this share of its middle's is left as it is. */
const MOST_DISTORTION = 0.01;
/** Further than this from its middle, in radians, no flat map is near true. */
const WIDEST_ARC = Math.PI / 3;
/** Points along each side of the lattice on which a map's outline is found. */
const OUTLINE_POINTS = 33;
/** The exact projection is interpolated over squares small enough to be right to about this share of a cell. */
const MESH_ERROR = 0.05;
const LARGEST_MESH_STEP = 32;
/** A sample that comes back from the globe further than this from its place lies outside the projection's domain. */
const ROUND_TRIP_CELLS = 1;
/** Sines differ in their last bits between engines, so what follows from them is rounded to this share of a cell. */
const ROUNDING = 2 ** -10;

/** Where a sample, or a point between samples, lies on the planet. */
type Surface = (column: number, row: number) => Vec3;

const difference = (to: Vec3, from: Vec3): Vec3 => vec3.subtract([0, 0, 0], to, from) as Vec3;

function lattice({ width, height }: HeightField, points: number): Vec2[] {
  return Array.from({ length: points * points }, (_, at) => [
    ((at % points) * (width - 1)) / (points - 1),
    (Math.floor(at / points) * (height - 1)) / (points - 1),
  ]);
}

/** The steps on the ground from one column and one row to the next. */
function axesAt(surface: Surface, [column, row]: Vec2): [Vec3, Vec3] {
  return [
    difference(surface(column + 0.5, row), surface(column - 0.5, row)),
    difference(surface(column, row + 0.5), surface(column, row - 0.5)),
  ];
}

/** The most that a cell is stretched or sheared beside the middle one, or that its diagonals are stretched by its shear. */
function distortionOf(field: HeightField, surface: Surface, middle: Vec2): number {
  const shapeAt = (sample: Vec2): Vec3 => {
    const [across, down] = axesAt(surface, sample);
    return [vec3.length(across), vec3.length(down), Math.cos(vec3.angle(across, down))];
  };
  const usual = shapeAt(middle);
  const errors = lattice(field, 3)
    .map(shapeAt)
    .flatMap(([across, down, shear]) => [across / usual[0] - 1, down / usual[1] - 1, shear - usual[2], shear / 2]);
  return Math.max(0, ...errors.map((error) => Math.abs(error) || 0));
}

/** The projection about a point. Its x runs along the rows of the old map there, so north stays where it was. */
function planeAt(origin: Vec3, [across, down]: [Vec3, Vec3]) {
  const radius = vec3.length(origin);
  const unit = (vector: vec3): Vec3 => vec3.normalize([0, 0, 0], vector) as Vec3;
  const up = unit(origin);
  const normal = unit(vec3.cross([0, 0, 0], up, across));
  const zAxis = vec3.scale([0, 0, 0], normal, Math.sign(vec3.dot(normal, down)));
  const xAxis = vec3.cross([0, 0, 0], normal, up);
  return {
    radius,
    flatten(position: Vec3): Vec2 {
      const [x, z] = [vec3.dot(position, xAxis), vec3.dot(position, zAxis)];
      const aside = Math.hypot(x, z);
      const scale = aside === 0 ? 0 : (radius * Math.atan2(aside, vec3.dot(position, up))) / aside;
      return [scale * x, scale * z];
    },
    directionOf(x: number, z: number): Vec3 {
      const distance = Math.hypot(x, z);
      const aside = distance && Math.sin(distance / radius) / distance;
      const along = Math.cos(distance / radius);
      return up.map((part, axis) => along * part + aside * (x * xAxis[axis] + z * zAxis[axis])) as unknown as Vec3;
    },
  };
}

const rounded = (cells: number): number => ROUNDING * Math.round(cells / ROUNDING);

/** The field itself, if it is true enough as it is. */
export async function reprojected(
  field: HeightField,
  transform: GeoTransform,
  system: GeographicCrs | PlanarCrs,
  options: ReadHeightmapOptions,
): Promise<HeightField> {
  const middle: Vec2 = [(field.width - 1) / 2, (field.height - 1) / 2];
  const onMap = (column: number, row: number): Vec2 => pointAt(transform, column + 0.5, row + 0.5);
  const globe = await globeOf(system, onMap(middle[0], middle[1]));
  if (!globe) return field;
  const surface: Surface = (column, row) => positionOn(globe, globe.toAngles(onMap(column, row)));
  const distortion = distortionOf(field, surface, middle);
  if (!(distortion > MOST_DISTORTION)) return field;

  const plane = planeAt(surface(middle[0], middle[1]), axesAt(surface, middle));
  const outline = lattice(field, OUTLINE_POINTS).map(([column, row]) => plane.flatten(surface(column, row)));
  const amount = `it is distorted by ${(100 * distortion).toFixed(1)}%`;
  if (isRound(outline) || !outline.every(([x, z]) => Math.hypot(x, z) < WIDEST_ARC * plane.radius)) {
    warnOf(options, `${amount}, and it covers too much of the globe to be made flat. Crop it for true distances.`);
    return field;
  }
  const cellToward = (direction: Vec3): Vec2 => cellAt(transform, globe.fromAngles(anglesToward(globe, direction)));
  const comesBack = ([column, row]: Vec2): boolean =>
    vec2.distance(cellToward(surface(column, row)), [column + 0.5, row + 0.5]) < ROUND_TRIP_CELLS;
  if (!lattice(field, 3).every(comesBack)) {
    warnOf(options, `${amount}, but its projection does not reach all of it, so it keeps its grid.`);
    return field;
  }
  const [xs, zs] = [0, 1].map((axis) => outline.map((point) => point[axis]));
  const spans = [xs, zs].map((along) => Math.max(...along) - Math.min(...along));
  const growth = Math.max(1, ...spans.map((span, axis) => span / field.cellSize[axis] / (MAX_SIDE - 3)));
  const cellSize = field.cellSize.map((size) => (growth > 1 ? Math.fround(growth * size) : size)) as unknown as Vec2;
  const [[left, width], [top, height]] = [xs, zs].map((along, axis) => {
    const first = Math.floor(rounded(Math.min(...along) / cellSize[axis]));
    return [first, Math.ceil(rounded(Math.max(...along) / cellSize[axis])) - first + 1];
  });
  const sourceOf = (column: number, row: number): Vec2 => {
    const direction = plane.directionOf((left + column) * cellSize[0], (top + row) * cellSize[1]);
    const [x, z] = cellToward(direction);
    return [rounded(x - 0.5), rounded(z - 0.5)];
  };
  const fitting = Math.floor(Math.sqrt((MESH_ERROR * plane.radius) / Math.max(...cellSize)));
  const heights = warp(field, { width, height, sourceOf, meshStep: Math.max(1, Math.min(LARGEST_MESH_STEP, fitting)) });
  const outcome = `so it was reprojected from ${field.width} × ${field.height} samples to ${width} × ${height}`;
  warnOf(options, `${amount}, ${outcome}. To keep its grid, ${setThe('reproject', 'false')}.`);
  return { ...field, width, height, cellSize, heights };
}

/** Whether a map's first and last columns turn towards each other, as those of one that goes round a pole do. */
function isRound(outline: readonly Vec2[]): boolean {
  const row = OUTLINE_POINTS * Math.floor(OUTLINE_POINTS / 2);
  const apart = (column: number): number =>
    Math.hypot(outline[row + column][0] - outline[row][0], outline[row + column][1] - outline[row][1]);
  return apart(OUTLINE_POINTS - 1) < apart(OUTLINE_POINTS >> 1);
}
