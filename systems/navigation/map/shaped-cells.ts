// Lays roads, plots, rivers and lakes over the cells that the source's slopes gave.
import { WADING_METRES } from '../../../assets/materials/water-defaults.js';
import { grownBy, overlaps, unionOf } from '../../../assets/terrain/regions.js';
import { Bearing, segmentsOf } from '../../../assets/terrain/shaping/feature-map.js';
import { type GroundFeature, POINT } from '../../../assets/terrain/shaping/shaping.js';
import type { GroundQueries } from '../../../components/ground.js';
import { cosDegrees } from '../../../engine/math/trig.js';
import type { Region } from '../../../engine/math/types.js';
import type { CellBox } from '../grid/cell-box.js';
import { BLOCKED } from '../grid/nav-grid.js';
import { GROUND, withCover } from './ground-costs.js';

/** Wider cells than this cannot tell a bank from the road under it. */
const MOST_BANK_CELL_METRES = 4;
/** A found stream is an obstacle from this share of a cell's width. Most are far narrower, and would wall off every valley. */
const LEAST_STREAM_CELLS = 0.5;
/** The share of a river's width that is too deep to wade. */
const DEEP_SHARE = 0.8;

export interface TerrainRule {
  readonly ground: GroundQueries;
  /** Of the navigation grid, in metres. */
  readonly cellSize: number;
  readonly maxSlope: number;
}

type Visit = (cell: number, x: number, z: number) => void;

/** `cells` are the types of ground in the box, row by row. */
export function layShapes({ ground, cellSize, maxSlope }: TerrainRule, box: CellBox, cells: Uint8Array): void {
  const shaping = ground.detail?.shaping;
  if (!shaping) return;
  const { left, top, right, bottom } = box;
  const whole = { minX: left * cellSize, minZ: top * cellSize, maxX: right * cellSize, maxZ: bottom * cellSize };
  const features = shaping.features.filter(({ region }) => overlaps(grownBy(region, cellSize), whole));
  const bearing = new Bearing();
  const leastUp = cosDegrees(maxSlope);
  const isLevel = (x: number, z: number): boolean => (ground.normalAt(x, z)?.[1] ?? -1) >= leastUp;

  function eachCell({ minX, minZ, maxX, maxZ }: Region, visit: Visit): void {
    for (let row = Math.max(top, Math.floor(minZ / cellSize)); row < Math.min(bottom, maxZ / cellSize); row++) {
      for (
        let column = Math.max(left, Math.floor(minX / cellSize));
        column < Math.min(right, maxX / cellSize);
        column++
      ) {
        visit((row - top) * (right - left) + column - left, (column + 0.5) * cellSize, (row + 0.5) * cellSize);
      }
    }
  }

  /** Those whose centres are within a share of its half width, or so many metres, of its middle line. */
  function eachCellOn(feature: GroundFeature, share: number, metres: number, visit: Visit): void {
    for (const segment of segmentsOf(feature)) {
      const region = feature.kind === 'plot' ? feature.region : regionOfSegment(feature.points, segment.at);
      eachCell(grownBy(region, metres), (cell, x, z) => {
        bearing.measure(segment, x, z);
        if (bearing.distance <= Math.max(share * bearing.read(POINT.halfWidth), metres)) visit(cell, x, z);
      });
    }
  }

  const blockIf =
    (isInWay: (x: number, z: number) => boolean): Visit =>
    (cell, x, z) => {
      if (cells[cell] !== BLOCKED && isInWay(x, z)) cells[cell] = BLOCKED;
    };
  const isDeep = (x: number, z: number): boolean => ground.detail?.isObstructed(x, z) === true;
  const wade: Visit = (cell) => {
    cells[cell] = withCover(cells[cell], GROUND.shallows);
  };
  for (const { region, strips, level } of shaping.lakes.filter((lake) => overlaps(lake.region, whole))) {
    eachCell(region, blockIf(isDeep));
    for (let at = 0; at < strips.length; at += 4) {
      const [minX, minZ, maxX, maxZ] = strips.subarray(at, at + 4);
      eachCell(
        { minX, minZ, maxX, maxZ },
        (cell, x, z) => cells[cell] !== BLOCKED && ground.heightAt(x, z) < level && wade(cell, x, z),
      );
    }
  }
  for (const feature of features) {
    const { kind, found, region, points } = feature;
    if (!found && cellSize <= MOST_BANK_CELL_METRES)
      eachCell(
        region,
        blockIf((x, z) => !isLevel(x, z)),
      );
    if (kind !== 'river' || (found && 2 * points[POINT.halfWidth] < LEAST_STREAM_CELLS * cellSize)) continue;
    eachCellOn(feature, 1, 0, wade);
    eachCellOn(
      feature,
      DEEP_SHARE,
      cellSize / 2,
      blockIf(() => bearing.read(POINT.depth) > WADING_METRES),
    );
  }
  // A road's cells meet along their sides, since agents cut no corners.
  for (const feature of features.filter(({ kind }) => kind !== 'river')) {
    const isRoad = feature.kind === 'road';
    eachCellOn(feature, 1, isRoad ? cellSize * Math.SQRT1_2 : 0, (cell, x, z) => {
      const [onX, onZ] = isRoad ? [bearing.read(POINT.x), bearing.read(POINT.z)] : [x, z];
      if (isDeep(onX, onZ) || !isLevel(onX, onZ)) return;
      cells[cell] = isRoad || cells[cell] === GROUND.road ? GROUND.road : GROUND.land;
    });
  }
}

function regionOfSegment(points: Float64Array, at: number): Region {
  const around = (first: number): Region => {
    const [x, z] = [points[first + POINT.x], points[first + POINT.z]];
    return grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, points[first + POINT.halfWidth]);
  };
  return unionOf(around(at), around(at + POINT.stride));
}
