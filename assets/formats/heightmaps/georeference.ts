// What a GeoTIFF says about its units. The numbers are codes from the GeoTIFF standard and the EPSG registry.
import type { GeoTIFFImage } from 'geotiff';
import type { Vec2 } from '../../../engine/math/types.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import { degreesToMetres } from './raster.js';

const GEOGRAPHIC_MODEL = 2;
const WEB_MERCATOR = 3857;
const MERCATOR_RADIUS_METRES = 6_378_137;
const UNITS = [
  { code: 9001, suffix: '(m)', metres: 1 },
  { code: 9002, suffix: '(ft)', metres: 0.3048 },
  { code: 9003, suffix: '(ftUS)', metres: 1200 / 3937 },
] as const;

export interface Georeference {
  readonly cellSize: Vec2;
  readonly southFirst: boolean;
  readonly metresPerHeightUnit?: number;
}

/** Undefined for a plain TIFF. */
export function georeferenceOf(image: GeoTIFFImage, options: ReadHeightmapOptions): Georeference | undefined {
  const placement = placementOf(image);
  if (!placement) return undefined;
  const { cell, middleY, southFirst } = placement;
  const keys = image.getGeoKeys() ?? {};
  // GeoTIFF 1.1 leaves out units that follow from an EPSG code, but cites names such as "Zone 3 (ftUS) + NAVD88 (ftUS)".
  const [planeName, heightName] = String(keys.GTCitationGeoKey ?? '').split(' + ');
  const heightUnit = unitOf(keys.VerticalUnitsGeoKey, heightName);
  const common = { southFirst, metresPerHeightUnit: heightUnit };
  const onlyGeographic = keys.GeographicTypeGeoKey && !keys.ProjectedCSTypeGeoKey;
  if (keys.GTModelTypeGeoKey ? keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL : onlyGeographic) {
    return { ...common, cellSize: degreesToMetres(cell, middleY) };
  }
  const unit = unitOf(keys.ProjLinearUnitsGeoKey, planeName) ?? 1;
  if (unit !== 1 && !heightUnit && !options.heightUnit) {
    warnOf(options, 'its cells are in feet, but its heights name no unit and were taken as metres.');
  }
  const scale = keys.ProjectedCSTypeGeoKey === WEB_MERCATOR ? mercatorScale(middleY) : unit;
  return { ...common, cellSize: [scale * cell[0], scale * cell[1]] };
}

function unitOf(code: number | undefined, systemName = ''): number | undefined {
  return UNITS.find((unit) => (code ? unit.code === code : systemName.endsWith(unit.suffix)))?.metres;
}

/** In the file's own units. */
function placementOf(image: GeoTIFFImage): { cell: Vec2; middleY: number; southFirst: boolean } | undefined {
  const directory = image.getFileDirectory();
  const middleRow = image.getHeight() / 2;
  const scale = directory.getValue('ModelPixelScale');
  if (scale) {
    const [, tieRow = 0, , , tieY = 0] = directory.getValue('ModelTiepoint') ?? [];
    const middleY = tieY - (middleRow - tieRow) * scale[1];
    return { cell: [Math.abs(scale[0]), Math.abs(scale[1])], middleY, southFirst: scale[1] < 0 };
  }
  const matrix = directory.getValue('ModelTransformation');
  if (!matrix) return undefined;
  const [xPerColumn, xPerRow, , , yPerColumn, yPerRow, , top] = matrix;
  return {
    cell: [lengthOf(xPerColumn, yPerColumn), lengthOf(xPerRow, yPerRow)],
    middleY: top + middleRow * yPerRow + (image.getWidth() / 2) * yPerColumn,
    southFirst: xPerColumn * yPerRow - xPerRow * yPerColumn > 0,
  };
}

function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** Ground metres in one map metre. It is rounded, because `cosh` differs in its last bits between engines. */
function mercatorScale(y: number): number {
  return Math.fround(1 / Math.cosh(y / MERCATOR_RADIUS_METRES));
}
