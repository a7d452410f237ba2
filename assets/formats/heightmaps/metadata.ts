// What GDAL records about a band, in a TIFF's tags or in an .aux.xml beside any format.

import { badFile, quoted } from '../refusals.js';
import { setThe } from './advice.js';
import type { Crs } from './crs/crs.js';
import { crsOfWkt } from './crs/wkt.js';
import type { GeoTransform } from './georeference.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import { markVoids, type Raster } from './raster.js';
import type { Sidecar } from './sidecars.js';
import { metresPerNamedUnit } from './units.js';

/** A height is `offset + scale * sample`, in `unit`. */
export interface BandMetadata {
  readonly scale?: number;
  readonly offset?: number;
  readonly unit?: string;
  readonly noData?: number;
}

export interface AuxXml {
  /** Only the keys that the file gives. */
  readonly band: BandMetadata;
  readonly transform?: GeoTransform;
  readonly crs?: Crs;
}

export function readAuxXml(file?: Sidecar): AuxXml {
  if (!file) return { band: {} };
  const xml = new TextDecoder().decode(file.bytes);
  if (/<PAMDataset[^>/]*>/.test(xml) && !xml.includes('</PAMDataset>')) {
    throw badFile(file.name, 'it is cut off. Delete it, or export the heightmap again.');
  }
  const firstBand = /<PAMRasterBand band="1"[^>]*>(.*?)<\/PAMRasterBand>/s.exec(xml)?.[1] ?? '';
  const [scale, offset, noData, unit] = ['Scale', 'Offset', 'NoDataValue', 'UnitType'].map((tag) =>
    textOf(tag, firstBand),
  );
  const terms = textOf('GeoTransform', xml)?.split(',').map(Number);
  // ArcGIS writes the second.
  const wkt = textOf('SRS', xml) ?? textOf('WKT', xml);
  return {
    band: {
      ...((scale || offset) && { scale: Number(scale ?? 1), offset: Number(offset ?? 0) }),
      ...(noData && { noData: Number(noData) }),
      ...(unit && { unit }),
    },
    transform: terms && { corner: [terms[0], terms[3]], perColumn: [terms[1], terms[4]], perRow: [terms[2], terms[5]] },
    crs: wkt ? crsOfWkt(wkt.replaceAll('&quot;', '"')) : undefined,
  };
}

function textOf(tag: string, xml: string): string | undefined {
  return new RegExp(`<${tag}(?:\\s[^>]*)?>([^<]+)</${tag}>`).exec(xml)?.[1].trim();
}

/** Scales the values in place, and notes their unit. */
export function applyMetadata(raster: Raster, band: BandMetadata, options: ReadHeightmapOptions): Raster {
  const { scale = 1, offset = 0, unit } = band;
  const { values } = raster;
  if (!Number.isFinite(scale + offset))
    throw badFile(options.name, 'the scale or the offset of its heights is not a number.');
  if (scale !== 1 || offset !== 0) {
    for (let at = 0; at < values.length; at++) values[at] = offset + scale * values[at];
    markVoids(values, Number.NaN);
  }
  const metresPerUnit = unit ? metresPerNamedUnit(unit) : undefined;
  if (unit && !metresPerUnit && !options.heightUnit) {
    warnOf(
      options,
      `its unit ${quoted(unit)} is no known length, and was not used. If need be, ${setThe('heightUnit')}.`,
    );
  }
  return { ...raster, metresPerUnit };
}
