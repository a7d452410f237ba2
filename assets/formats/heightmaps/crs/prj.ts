import { fileName } from '../../file-kind.js';
import { quoted } from '../../refusals.js';
import { setThe } from '../advice.js';
import { type ReadHeightmapOptions, warnOf } from '../options.js';
import type { Sidecar } from '../sidecars.js';
import { METRES_PER_UNIT, metresPerNamedUnit } from '../units.js';
import type { Crs } from './crs.js';
import { crsOfWkt } from './wkt.js';

/** The identifier that ArcGIS writes for an unknown system. */
const NO_SYSTEM = /^\{[\da-f-]+\}$/i;
/** ArcInfo's decimal degrees, minutes and seconds, and radians. */
const DEGREES_PER_UNIT: Readonly<Record<string, number>> = { DD: 1, DM: 1 / 60, DS: 1 / 3600, RADIANS: 180 / Math.PI };
/** ArcInfo's projections that are true to scale wherever they are used. */
const TRUE_TO_SCALE = /^(UTM|STATEPLANE|TRANSVERSE|LAMBERT|ALBERS|GREATBRITAIN_GRID|NEWZEALAND_GRID|UNKNOWN)/;

/** A .prj holds well-known text, or the lines of keys and values that ArcGIS writes beside a grid. */
export function crsOfPrj(file: Sidecar | undefined, options: ReadHeightmapOptions): Crs | undefined {
  const text = new TextDecoder().decode(file?.bytes).trim();
  if (!file || NO_SYSTEM.test(text)) return undefined;
  if (!text) {
    // Some programs write one for a map with no system, but so does an export that failed.
    const doubt = `${fileName(file.name)} is empty, so it gives no units.`;
    if (options.cellSize === undefined) warnOf(options, `${doubt} Export it again, or ${setThe('cellSize')}.`);
    return undefined;
  }
  const cause = `${fileName(file.name)} is cut off, or is not a coordinate system in WKT, saved as UTF-8`;
  return crsOfWkt(text) ?? crsOfArcInfo(text) ?? { horizontal: { kind: 'unread', cause } };
}

function crsOfArcInfo(text: string): Crs | undefined {
  const [projection, units, heightUnits] = ['Projection', 'Units', 'Zunits'].map((key) =>
    new RegExp(`^\\s*${key}[ \\t]+(\\S+)`, 'im').exec(text)?.[1].toUpperCase(),
  );
  if (!projection) return undefined;
  return {
    horizontal: horizontalOf(projection, units),
    metresPerHeightUnit: heightUnits ? metresIn(heightUnits) : undefined,
  };
}

function horizontalOf(projection: string, units?: string): Crs['horizontal'] {
  const degreesPerUnit = DEGREES_PER_UNIT[units ?? 'DD'];
  const metresPerUnit = metresIn(units ?? 'METERS');
  if (projection === 'GEOGRAPHIC' && degreesPerUnit) return { kind: 'geographic', degreesPerUnit };
  if (TRUE_TO_SCALE.test(projection) && metresPerUnit) return { kind: 'planar', metresPerUnit };
  return {
    kind: 'unread',
    cause: `its .prj gives ${quoted(`${projection} in ${units}`)} in ArcInfo's form and not in WKT`,
  };
}

/** ArcInfo's feet are those of the US survey, and a number counts the units in a metre. */
function metresIn(unit: string): number | undefined {
  if (Number(unit) > 0) return 1 / Number(unit);
  return unit === 'FEET' ? METRES_PER_UNIT['us-ft'] : metresPerNamedUnit(unit);
}
