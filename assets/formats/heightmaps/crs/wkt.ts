// Well-known text, in its OGC, ESRI and 2019 forms. proj4 reads the projection, but drops angular and vertical units.
import type { Crs } from './crs.js';

const DEGREES_PER_RADIAN = 180 / Math.PI;
/** A unit's size is written with about 15 digits, so a degree is exactly 1 only when rounded to fewer. */
const UNIT_DIGITS = 12;

/** Undefined if the text holds no whole system. */
export function crsOfWkt(text: string): Crs | undefined {
  // A projected system holds a geographic one, so the first keyword decides.
  const system = elementOf(text, 'PROJCS|PROJ(?:ECTED)?CRS|LOCAL_CS|ENG(?:INEERING)?CRS|GEOGCS|GEO[GD]\\w*CRS');
  const metresPerHeightUnit = heightUnitOf(text);
  if (!system) return metresPerHeightUnit && !/PROJ|GEOG/i.test(text) ? { metresPerHeightUnit } : undefined;
  return { horizontal: horizontalOf(system), metresPerHeightUnit };
}

/** From a vertical system, or else from the third axis of the only one. */
function heightUnitOf(text: string): number | undefined {
  const vertical =
    elementOf(text, 'VERT_?CS|VERT(?:ICAL)?CRS') ?? /AXIS\s*\[\s*"[^"]*"\s*,\s*(?:up|down)\b.*/is.exec(text)?.[0];
  if (!vertical) return numberOf(text, 'LINUNIT');
  const isDepth = /"Direction"\s*,\s*-1|AXIS\s*\[\s*"[^"]*"\s*,\s*down/i.test(vertical);
  const unit = numberOf(vertical, '(?:LENGTH)?UNIT');
  return unit && (isDepth ? -unit : unit);
}

function horizontalOf(system: string): Crs['horizontal'] {
  // The unit follows CS in the 2019 form. In the others it is the only one outside the geographic system.
  const axes = /\bCS\s*\[.*/is.exec(system)?.[0];
  if (/^GEO/i.test(system)) {
    const radians = numberOf(axes ?? system, '(?:ANGLE)?UNIT');
    const degreesPerUnit = radians ? Number((radians * DEGREES_PER_RADIAN).toPrecision(UNIT_DIGITS)) : 1;
    const ellipsoid = elementOf(system, 'SPHEROID|ELLIPSOID') ?? '';
    const radius = numberOf(ellipsoid, 'SPHEROID|ELLIPSOID');
    return { kind: 'geographic', degreesPerUnit, radius: radius && radius * (numberOf(ellipsoid, 'LENGTHUNIT') ?? 1) };
  }
  const metresPerUnit = numberOf(axes ?? system.replace(elementOf(system, 'GEOGCS') ?? '', ''), '(?:LENGTH)?UNIT') ?? 1;
  // GDAL adds a PROJ string where the older form cannot say what is meant, as for Web Mercator.
  const projection = /"PROJ4"\s*,\s*"([^"]*)"/.exec(system)?.[1] ?? system;
  return { kind: 'planar', metresPerUnit, projection: /^PROJ/i.test(system) ? projection : undefined };
}

/** The first element with one of the keywords, up to its closing bracket. */
function elementOf(text: string, keywords: string): string | undefined {
  const start = text.search(new RegExp(`\\b(?:${keywords})\\s*\\[`, 'i'));
  if (start < 0) return undefined;
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"[^"]*"|[[\]]/g)) {
    if (token === '[') depth++;
    else if (token === ']' && --depth === 0) return text.slice(start, start + index + 1);
  }
  return undefined;
}

/** The number that follows the name, in the first element with one of the keywords. */
function numberOf(text: string, keywords: string): number | undefined {
  return Number(new RegExp(`\\b(?:${keywords})\\s*\\[\\s*"[^"]*"\\s*,([^,\\]]+)`, 'i').exec(text)?.[1]) || undefined;
}
