// A GeoTIFF's keys are codes from the EPSG registry, or the parameters of a system that has none.
import type { GeoTIFFImage } from 'geotiff';
import type { Crs } from './crs.js';
import { type GeoKeys, resolveKeys, unitOfLacked } from './epsg.js';
import { crsOfWkt } from './wkt.js';

const USER_DEFINED = 32_767;
/** GDAL writes the last, which is EPSG's code for a form of the first. */
const METHOD = { obliqueMercator: 3, polarStereographic: 15, hotineAzimuthCentre: 9815 } as const;
const MODEL = { projected: 1, geographic: 2 } as const;

export async function crsOfGeoKeys(image: GeoTIFFImage): Promise<Crs> {
  const keys: GeoKeys = image.getGeoKeys() ?? {};
  // ArcGIS and GDAL cite the whole text of a system that has no code.
  const citations = String((await image.getFileDirectory().loadValue('GeoAsciiParams')) ?? '');
  const cited = crsOfWkt(/ESRI PE String = (.*)/s.exec(citations)?.[1] ?? '');
  const coded = horizontalOf(keys);
  const isCoded = isCode(keys.ProjectedCSTypeGeoKey) && coded?.kind === 'planar' && coded.projection?.startsWith('+');
  return {
    horizontal: isCoded ? coded : (cited?.horizontal ?? coded),
    metresPerHeightUnit: heightUnitOf(keys) ?? cited?.metresPerHeightUnit,
  };
}

function isCode(key?: number): boolean {
  return Boolean(key) && key !== USER_DEFINED;
}

/** The key for the unit wins, as old files pair a system in metres with a key that says feet. */
function heightUnitOf({ VerticalCSTypeGeoKey, VerticalUnitsGeoKey }: GeoKeys): number | undefined {
  const sizeBy = (keys: GeoKeys): number | undefined => {
    if (!isCode(Object.values(keys)[0])) return undefined;
    const { conversionParameters, errors } = resolveKeys(keys);
    return Object.keys(errors).length === 0 ? conversionParameters.z : undefined;
  };
  const ofSystem = sizeBy({ VerticalCSTypeGeoKey });
  const ofKey = sizeBy({ VerticalUnitsGeoKey });
  return ofKey ? ofKey * Math.sign(ofSystem ?? 1) : ofSystem;
}

function horizontalOf(keys: GeoKeys): Crs['horizontal'] {
  const { GTModelTypeGeoKey: model, ProjectedCSTypeGeoKey: code } = keys;
  const namesProjection = Boolean(code || keys.ProjectionGeoKey || keys.ProjCoordTransGeoKey);
  if (model === MODEL.geographic || (model !== MODEL.projected && keys.GeographicTypeGeoKey && !namesProjection)) {
    const { proj4, conversionParameters } = resolveKeys({ ...keys, ProjectedCSTypeGeoKey: undefined });
    return { kind: 'geographic', degreesPerUnit: conversionParameters.x, radius: parameterOf(proj4, 'a') };
  }
  const { proj4, isGCS } = resolveKeys({
    ...keys,
    // Given both codes, the library takes the geographic one.
    ...(isCode(code) && { GeographicTypeGeoKey: undefined }),
    ...(keys.ProjCoordTransGeoKey === METHOD.hotineAzimuthCentre && { ProjCoordTransGeoKey: METHOD.obliqueMercator }),
  });
  const metresPerUnit = linearUnitOf(keys);
  if (!isGCS) {
    const projection = mended(proj4, keys);
    return { kind: 'planar', metresPerUnit: metresPerUnit ?? parameterOf(proj4, 'to_meter') ?? 1, projection };
  }
  if (!namesProjection) return metresPerUnit ? { kind: 'planar', metresPerUnit } : undefined;
  const lackedUnit = unitOfLacked(code);
  if (lackedUnit) return { kind: 'planar', metresPerUnit: metresPerUnit ?? lackedUnit };
  if (isCode(code) && !metresPerUnit)
    return { kind: 'unread', cause: `its system, EPSG:${code}, is not one that Scarp knows` };
  // The registry lacks it. Measuring will fail, and say so.
  return { kind: 'planar', metresPerUnit: metresPerUnit ?? 1, projection: `EPSG:${code}` };
}

function parameterOf(projString: string, name: string): number | undefined {
  return Number(new RegExp(`\\+${name}=(\\S+)`).exec(projString)?.[1]) || undefined;
}

function mended(
  projString: string,
  { ProjCoordTransGeoKey: method, ProjNatOriginLatGeoKey: latitude }: GeoKeys,
): string {
  // The library leaves a parameter empty where it has none, and gives a sphere only one radius.
  const radius = parameterOf(projString, 'b') ? undefined : parameterOf(projString, 'a');
  const whole = projString.replace(/\+lat_ts(?!=\S*\d)\S*/, '') + (radius ? ` +b=${radius}` : '');
  if (method !== METHOD.polarStereographic || !latitude) return whole;
  // For this method, GeoTIFF's origin is the latitude of true scale.
  return `${whole} +lat_0=${90 * Math.sign(latitude)} +lat_ts=${latitude}`;
}

/** The library gives a linear unit only with a projection, so any one is lent to it. */
function linearUnitOf({ ProjLinearUnitsGeoKey, ProjLinearUnitSizeGeoKey }: GeoKeys): number | undefined {
  if (!ProjLinearUnitsGeoKey) return undefined;
  const { conversionParameters, errors } = resolveKeys({
    ProjLinearUnitsGeoKey,
    ProjLinearUnitSizeGeoKey,
    ProjCoordTransGeoKey: 1,
  });
  return Object.keys(errors).length === 0 ? conversionParameters.x : undefined;
}
