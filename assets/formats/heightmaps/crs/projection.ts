// Opens a projection with proj4, and mends the forms of definition that it would misread.
import proj4 from 'proj4';

/** proj4 parses a definition without opening it only when it is given a name. */
const SCRATCH_NAME = 'scarp:heightmap';
const POLE = Math.PI / 2;
const ANGLE_SLACK = 1e-9;
/** The methods of national and state grids, each of which is laid out to be true to scale in its zone. */
const SURVEY_METHODS =
  /^(e?tmerc|utm|s?omerc|cass|sterea|lcc|nzmg)$|transverse|gauss|oblique|skew|krovak|cassini|double|conformal/i;
/** A cone whose standard parallels lie further apart than this covers a continent. */
const WIDEST_ZONE = (6 * Math.PI) / 180;
/** Such a grid's scale factor is within this share of 1. */
const SURVEY_SCALE_SLACK = 0.005;
/** Each has a standard parallel, and more names than proj4 knows. */
const CYLINDERS = [
  ['merc', /^merc|pseudo.mercator/i],
  ['cea', /^cea$|cylindrical.equal.area|behrmann/i],
  ['eqc', /^eqc$|equirectangular|equidistant.cylindrical|plate.carree/i],
] as const;

/** Angles are in radians. */
interface Definition {
  readonly projName: string;
  readonly k0?: number;
  readonly long0?: number;
  readonly lat0?: number;
  readonly lat1?: number;
  readonly lat2?: number;
  /** The latitude of true scale. */
  readonly lat_ts?: number;
  /** The radius of the equator. */
  readonly a?: number;
}

interface Point {
  x: number;
  y: number;
}

/** It works in radians and metres, with no change of datum. */
export interface Projection {
  readonly a: number;
  /** The square of the eccentricity. */
  readonly es: number;
  forward(point: Point): Point | null;
  inverse(point: Point): Point | null;
}

/** Takes WKT or a PROJ string, and throws if it is not understood. */
export function parseProjection(text: string): Definition {
  proj4.defs(SCRATCH_NAME, text);
  return proj4.defs(SCRATCH_NAME) as Definition;
}

export function isSurveyGrid({ projName, k0 = 1, lat1 = 0, lat2 = lat1 }: Definition): boolean {
  return SURVEY_METHODS.test(projName) && Math.abs(k0 - 1) < SURVEY_SCALE_SLACK && Math.abs(lat2 - lat1) < WIDEST_ZONE;
}

export function openProjection(definition: Definition): Projection {
  return new proj4.Proj(mended(definition) as never) as unknown as Projection;
}

/** The metres of x after which a cylindrical projection repeats. Undefined for any other. */
export function periodOf(definition: Definition): number | undefined {
  if (!CYLINDERS.some(([, names]) => names.test(definition.projName))) return undefined;
  const { long0 = 0 } = definition;
  const projection = openProjection(definition);
  const [west, east] = [-1, 1].map((radians) => projection.forward({ x: long0 + radians, y: 0 }));
  return west && east ? Math.PI * (east.x - west.x) : undefined;
}

/** The latitude of true scale goes by several names, and proj4 heeds only one. */
function mended(definition: Definition): Definition {
  const { projName, lat0 = 0, lat1, lat_ts } = definition;
  const cylinder = CYLINDERS.find(([, names]) => names.test(projName))?.[0];
  if (cylinder) {
    const web = /pseudo|auxiliary/i.test(projName) && { sphere: true, rf: undefined, b: definition.a };
    return { ...definition, projName: cylinder, lat_ts: lat_ts || lat1 || 0, ...web };
  }
  if (!/polar.stereo|stereographic.*pole/i.test(projName) && !(projName === 'stere' && isPole(lat0))) return definition;
  const trueAt = lat_ts || lat1 || lat0;
  return {
    ...definition,
    projName: 'stere',
    lat0: Math.sign(trueAt) * POLE,
    lat_ts: isPole(trueAt) ? undefined : trueAt,
  };
}

function isPole(latitude: number): boolean {
  return Math.abs(Math.abs(latitude) - POLE) < ANGLE_SLACK;
}
