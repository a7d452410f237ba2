import { MAX_GRID_SIDE } from '../../../assets/formats/grid-map.js';
import { extentOf, type HeightField } from '../../../assets/terrain/height-field.js';
import { holds, overlaps } from '../../../assets/terrain/regions.js';
import { pagesOf, regionAround } from '../../../assets/terrain/window.js';
import type { GroundGrid } from '../../../components/ground.js';
import { tanDegrees } from '../../../engine/math/trig.js';
import type { Region } from '../../../engine/math/types.js';
import { areaOf, type CellBox, type GridSize } from '../grid/cell-box.js';
import { BLOCKED } from '../grid/nav-grid.js';
import { type CostModel, GROUND, STEEPEN, withCover } from './ground-costs.js';
import type { LayerSamples } from './layer-samples.js';
import { EDGE_CELLS } from './nav-map.js';
import { layShapes, type TerrainRule } from './shaped-cells.js';

/** A terrain's cells are halved while they stay this wide, so that small obstacles block little more than they cover. */
const SMALLEST_CELL_METRES = 1;
const MOST_SUBDIVIDED_CELLS = 2048 * 2048;
/** The ground is read in squares of this many samples. */
const PAGE_SAMPLES = 256;

const block = (): number => BLOCKED;
const wade = (type: number): number => withCover(type, GROUND.shallows);

export function gridSizeFor({ maxX, maxZ }: Region, cellSize: number): GridSize {
  const cellsIn = (metres: number): number => Math.max(1, Math.floor(metres / cellSize + EDGE_CELLS));
  return { width: cellsIn(maxX), height: cellsIn(maxZ) };
}

export function defaultCellSize(field: GroundGrid): number {
  const { maxX, maxZ } = extentOf(field);
  let size = Math.min(...field.cellSize);
  while (size / 2 >= SMALLEST_CELL_METRES && (4 * maxX * maxZ) / (size * size) <= MOST_SUBDIVIDED_CELLS) size /= 2;
  while (Math.max(maxX, maxZ) / size > MAX_GRID_SIDE) size *= 2;
  return size;
}

export interface Flood {
  readonly region: Region;
  readonly level: number;
}

export interface CoveredTerrain extends TerrainRule {
  readonly model: CostModel;
  readonly layers: LayerSamples | undefined;
  readonly floods: readonly Flood[];
}

/**
 * The types of ground in a box of cells, row by row. One is blocked if it overlaps a square of terrain that is too steep or has a void, or
 * the ground that is nearest to an obstructed sample.
 */
export function terrainCells(rule: CoveredTerrain, box: CellBox): Uint8Array {
  const { ground, cellSize, maxSlope, model } = rule;
  const field = ground.grid as GroundGrid;
  const cells = new Uint8Array(areaOf(box)).fill(GROUND.land);
  const whole = {
    minX: box.left * cellSize,
    minZ: box.top * cellSize,
    maxX: box.right * cellSize,
    maxZ: box.bottom * cellSize,
  };
  const floods = rule.floods.filter(({ region }) => overlaps(region, whole));
  if (rule.layers && !rule.layers.isEmpty) layLayers(rule.layers, cellSize, box, cells);
  const perColumn = field.cellSize[0] / cellSize;
  const perRow = field.cellSize[1] / cellSize;
  const steepest = maxSlope >= 90 ? Number.MAX_VALUE : tanDegrees(maxSlope) * tanDegrees(maxSlope);

  function changeSquare(column: number, row: number, change: (type: number) => number): void {
    const left = Math.max(box.left, Math.floor(column * perColumn + EDGE_CELLS));
    const right = Math.min(box.right, Math.ceil((column + 1) * perColumn - EDGE_CELLS));
    const bottom = Math.min(box.bottom, Math.ceil((row + 1) * perRow - EDGE_CELLS));
    for (let y = Math.max(box.top, Math.floor(row * perRow + EDGE_CELLS)); y < bottom; y++) {
      const rowStart = (y - box.top) * (box.right - box.left) - box.left;
      for (let x = left; x < right; x++) cells[rowStart + x] = change(cells[rowStart + x]);
    }
  }

  const [firstColumn, firstRow] = [Math.floor(box.left / perColumn), Math.floor(box.top / perRow)];
  const columns = Math.ceil(box.right / perColumn) + 1 - firstColumn;
  const rows = Math.ceil(box.bottom / perRow) + 1 - firstRow;
  for (const page of pagesOf({ column: firstColumn, row: firstRow, columns, rows }, PAGE_SAMPLES)) {
    // A square's far corners are in the next page.
    const patch = ground.read(regionAround(field, { ...page, columns: page.columns + 1, rows: page.rows + 1 }));
    if (!patch) continue;
    for (let down = 0; down < Math.min(page.rows, patch.height); down++) {
      for (let across = 0; across < Math.min(page.columns, patch.width); across++) {
        const column = patch.column + across;
        const row = patch.row + down;
        if (patch.obstructed[down * patch.width + across]) changeSquare(column - 0.5, row - 0.5, block);
        else if (
          floods.length > 0 &&
          isFlooded(
            floods,
            column * field.cellSize[0],
            patch.heights[down * patch.width + across],
            row * field.cellSize[1],
          )
        )
          changeSquare(column - 0.5, row - 0.5, wade);
        if (down === patch.height - 1 || across === patch.width - 1) continue;
        const gradient = squaredGradient(patch, across, down);
        if (!(gradient <= steepest)) changeSquare(column, row, block);
        else if (model.weighsSlope) changeSquare(column, row, STEEPEN[model.gradeOf(Math.sqrt(gradient))]);
      }
    }
  }
  layShapes(rule, box, cells);
  return cells;
}

function isFlooded(floods: readonly Flood[], x: number, y: number, z: number): boolean {
  for (const { region, level } of floods) if (y < level && holds(region, x, z)) return true;
  return false;
}

function layLayers(layers: LayerSamples, cellSize: number, box: CellBox, cells: Uint8Array): void {
  for (let row = box.top, at = 0; row < box.bottom; row++) {
    for (let column = box.left; column < box.right; column++)
      cells[at++] = layers.typeAt((column + 0.5) * cellSize, (row + 0.5) * cellSize);
  }
}

/** That of the steeper of a square's two triangles, or NaN if it touches a void. */
function squaredGradient({ heights, width, cellSize }: HeightField, column: number, row: number): number {
  const corner = row * width + column;
  const northX = (heights[corner + 1] - heights[corner]) / cellSize[0];
  const westZ = (heights[corner + width] - heights[corner]) / cellSize[1];
  const southX = (heights[corner + width + 1] - heights[corner + width]) / cellSize[0];
  const eastZ = (heights[corner + width + 1] - heights[corner + 1]) / cellSize[1];
  return Math.max(northX * northX + westZ * westZ, southX * southX + eastZ * eastZ);
}
