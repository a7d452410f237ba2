// The surfaces of rivers, streams and lakes, as chunk content.
import { clamp, mix } from '../../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../../engine/math/types.js';
import type { Material } from '../../geometry/material.js';
import type { MeshData } from '../../geometry/mesh.js';
import type { RockKind } from '../../materials/kinds.js';
import { extentOf } from '../../terrain/height-field.js';
import { holds, intersectionOf, overlaps } from '../../terrain/regions.js';
import { type GroundFeature, halvingsOf, type Lake, POINT } from '../../terrain/shaping/shaping.js';
import { halvingsAt, spacingOf } from '../grid.js';
import type { ArtLibrary, ChunkBuild, LayerBuilder } from './layer.js';
import { stoneShapes, stonesOf } from './river-stones.js';

/** A surface runs on this far into its banks, so that its own edge never shows. */
const TUCK_METRES = 1.1;
/** A river that is narrower than this share of a chunk's spacing is under a pixel wide, and is left out. */
const LEAST_WIDTH_SPACINGS = 0.08;
/** A grid shows the bed of a river that is this many spacings wide. On a coarser one it lies over the ground. */
const BED_SPACINGS = 2.5;
const LIFT = { metres: 0.15, spacings: 0.04 };
/** Metres a second: on the level, more for each root of its slope, and at most. Its edges run at a share of that. */
const SPEED = { level: 0.5, slope: 4.5, most: 4, edgeShare: 0.45 };
/** The share of a fall's steepness that the water below it starts with. */
const CHURN = 0.6;
const LAKE_DEPTH_METRES = 4;
/** Where a row's vertices lie across a river. */
const ACROSS = [-1, -0.4, 0.4, 1];

const SURFACE = { castShadow: false, collider: null };

/** What the layer's art depends on. */
export interface RiverSettings {
  readonly rock: RockKind;
}

/** A worker has no use for the materials, whose images take time to paint. */
export function riverArt({ rock }: RiverSettings, materials?: Record<'river' | 'lake', Material>): ArtLibrary {
  return {
    river: { ...SURFACE, material: materials?.river },
    lake: { ...SURFACE, material: materials?.lake },
    stones: { kind: rock, shapes: stoneShapes() },
  };
}

class SurfaceMesh {
  readonly #origin: Vec3;
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #depths: number[] = [];
  readonly #flows: number[] = [];
  readonly #indices: number[] = [];

  constructor(origin: Vec3) {
    this.#origin = origin;
  }

  get mesh(): MeshData {
    const [positions, normals, uvs, uvs2] = [this.#positions, this.#normals, this.#depths, this.#flows].map(
      (values) => new Float32Array(values),
    );
    return { positions, normals, uvs, uvs2, indices: new Uint32Array(this.#indices) };
  }

  /** Returns its index. */
  addVertex(place: Vec3, depth: number, normal: Vec3 = [0, 1, 0], flow: Vec2 = [0, 0]): number {
    this.#positions.push(...place.map((metres, axis) => metres - this.#origin[axis]));
    this.#normals.push(...normal);
    this.#flows.push(...flow);
    return this.#depths.push(depth, 0) / 2 - 1;
  }

  /** Joins two rows of vertices, each from its first on. */
  join(near: number, far: number, count: number): void {
    for (let at = 0; at < count - 1; at++) {
      this.#indices.push(near + at, near + at + 1, far + at, near + at + 1, far + at + 1, far + at);
    }
  }
}

const pointsOf = ({ points }: GroundFeature): Float64Array[] =>
  Array.from({ length: points.length / POINT.stride }, (_, at) =>
    points.subarray(at * POINT.stride, (at + 1) * POINT.stride),
  );
const placeOf = (point: Float64Array): string => `${point[POINT.x]} ${point[POINT.z]}`;

/** How far water falls for each metre from one point to the next. */
function slopeOf(from: Float64Array, to: Float64Array): number {
  const [east, south] = [to[POINT.x] - from[POINT.x], to[POINT.z] - from[POINT.z]];
  return Math.max(0, (from[POINT.y] - to[POINT.y]) / Math.sqrt(east * east + south * south)) || 0;
}

/** Adds the vertices across a river at a point, and returns the first. */
function addRow(
  surface: SurfaceMesh,
  chunk: ChunkBuild,
  [before, point, after]: readonly Float64Array[],
  slope: number,
): number {
  const { field, address, step } = chunk;
  const spacing = spacingOf(field, address.level);
  const [x, z, level, halfWidth] = point;
  const [east, south] = [after[POINT.x] - before[POINT.x], after[POINT.z] - before[POINT.z]];
  const run = Math.sqrt(east * east + south * south) || 1;
  const length = Math.sqrt(1 + slope * slope);
  const normal: Vec3 = [(slope * east) / run / length, 1 / length, (slope * south) / run / length];
  const speed = Math.min(SPEED.most, SPEED.level + SPEED.slope * Math.sqrt(slope));
  const isFinest = step === 1 && halvingsAt(field, address.level) === halvingsOf(field);
  const hasBed = isFinest || (step === 1 && 2 * halfWidth >= BED_SPACINGS * spacing);
  const vertices = ACROSS.map((side) => {
    const aside = side * (halfWidth + (hasBed ? TUCK_METRES : 0));
    const [atX, atZ] = [x - (aside * south) / run, z + (aside * east) / run];
    const over = hasBed ? level : drawnHeightNear(chunk, atX, atZ) + LIFT.metres + LIFT.spacings * spacing;
    const pace = (Math.abs(side) < 1 ? 1 : SPEED.edgeShare) * (speed / run);
    return surface.addVertex([atX, over || level, atZ], point[POINT.depth], normal, [pace * east, pace * south]);
  });
  return vertices[0];
}

function drawnHeightNear({ field, heightAt }: ChunkBuild, x: number, z: number): number {
  const { maxX, maxZ } = extentOf(field);
  return heightAt(clamp(x, 0, maxX), clamp(z, 0, maxZ));
}

/** The points of each piece of river that may show in a chunk. */
function riversIn({ field, address, region }: ChunkBuild): Float64Array[][] {
  const least = LEAST_WIDTH_SPACINGS * spacingOf(field, address.level);
  const shows = (piece: GroundFeature): boolean =>
    piece.kind === 'river' && overlaps(piece.region, region) && 2 * piece.points[POINT.halfWidth] >= least;
  return field.shaping?.features.filter(shows).map(pointsOf) ?? [];
}

/** A chunk has the segments whose middles it holds. Pieces that meet share the direction there, and so their edge. */
function riverMesh(chunk: ChunkBuild, pieces: readonly Float64Array[][]): MeshData {
  const seconds = new Map(pieces.map((points) => [placeOf(points[0]), points[1]]));
  const lastButOnes = new Map(
    pieces.toReversed().map((points) => [placeOf(points[points.length - 1]), points[points.length - 2]]),
  );
  const surface = new SurfaceMesh(chunk.origin);
  const onMap = intersectionOf(chunk.region, extentOf(chunk.field));
  for (const points of pieces) {
    const [first, last] = [points[0], points[points.length - 1]];
    const line = [lastButOnes.get(placeOf(first)) ?? first, ...points, seconds.get(placeOf(last)) ?? last];
    for (let at = 1; at < line.length - 2; at++) {
      const middle = (axis: number): number => (line[at][axis] + line[at + 1][axis]) / 2;
      if (!holds(onMap, middle(POINT.x), middle(POINT.z))) continue;
      const [above, own] = [at - 1, at].map((from) => slopeOf(line[from], line[from + 1]));
      // Water stays smooth up to the lip of a fall, and stays white some way below it.
      const top = addRow(surface, chunk, line.slice(at - 1, at + 2), above > own ? mix(own, above, CHURN) : above);
      surface.join(top, addRow(surface, chunk, line.slice(at, at + 3), own), ACROSS.length);
    }
  }
  return surface.mesh;
}

function lakeMesh({ region, origin }: ChunkBuild, lakes: readonly Lake[]): MeshData {
  const surface = new SurfaceMesh(origin);
  for (const { level, strips } of lakes.filter((lake) => overlaps(lake.region, region))) {
    for (let at = 0; at < strips.length; at += 4) {
      const strip = { minX: strips[at], minZ: strips[at + 1], maxX: strips[at + 2], maxZ: strips[at + 3] };
      const { minX, minZ, maxX, maxZ } = intersectionOf(strip, region);
      if (minX >= maxX || minZ >= maxZ) continue;
      const [west, east] = [minX, maxX].map((x) =>
        [minZ, maxZ].map((z) => surface.addVertex([x, level, z], LAKE_DEPTH_METRES)),
      );
      surface.join(west[0], east[0], 2);
    }
  }
  return surface.mesh;
}

export const riverLayer: LayerBuilder<RiverSettings> = {
  name: 'fresh-water',
  surface: 'rock',
  settings: { rock: 'granite' },
  art: (settings) => riverArt(settings),
  build(chunk) {
    const pieces = riversIn(chunk);
    const surfaces = [
      { art: 'river', mesh: riverMesh(chunk, pieces) },
      { art: 'lake', mesh: lakeMesh(chunk, chunk.field.shaping?.lakes ?? []) },
    ].filter(({ mesh }) => mesh.indices.length > 0);
    return { parts: [...surfaces, { art: 'stones', instances: stonesOf(chunk, pieces) }], error: 0 };
  },
};
