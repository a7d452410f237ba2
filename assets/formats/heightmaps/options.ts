import type { Check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { isLocation } from '../../../engine/io/checks.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { FLOAT32_MAX, isLowToHigh } from '../../terrain/checks.js';
import type { HeightUnit } from './units.js';

/** The ways in which colours can pack heights. */
export const HEIGHT_ENCODINGS = ['terrarium', 'terrain-rgb'] as const;
/** A way of packing heights into the colours of an image. */
export type HeightEncoding = (typeof HEIGHT_ENCODINGS)[number];

/** The byte orders of a RAW file. */
export const BYTE_ORDERS = ['little', 'big'] as const;
/** What the samples of a RAW file may be. */
export const RAW_TYPES = ['uint8', 'uint16', 'float32'] as const;
/** What the samples of a RAW file are. */
export type RawType = (typeof RAW_TYPES)[number];
export const VOID_FILLS = ['none', 'small', 'all'] as const;
/** The most tiles in one map. */
const MAX_TILES = 65_536;
export const HEIGHT_UNITS = ['m', 'dm', 'cm', 'mm', 'km', 'ft', 'us-ft'] as const satisfies readonly HeightUnit[];

/** What a heightmap's file may not say about itself, and what to make of it. */
export interface HeightmapOptions {
  /** Metres between samples: one number, or along x and z. It overrides the file's. Default without either: 1. */
  readonly cellSize?: number | Vec2;
  /**
   * The heights in metres of the format's lowest and highest code, for a file that does not hold metres.
   * Default: from 0 to a quarter of the map's longer side.
   */
  readonly heightRange?: Vec2;
  /**
   * The unit of the file's heights. It overrides the file's, and makes codes count as heights unless there is a
   * `heightRange`. Default without either: metres.
   */
  readonly heightUnit?: HeightUnit;
  /** How a colour image packs its heights. */
  readonly encoding?: HeightEncoding;
  /** The samples along x and z of a RAW file. Default: it is square. */
  readonly rawSize?: Vec2;
  /** The samples of a RAW file. Default: as its extension says, or for `.raw` as its length and its smoothness do. */
  readonly rawType?: RawType;
  /** Of a RAW file. Default: little. */
  readonly byteOrder?: (typeof BYTE_ORDERS)[number];
  /** The part to read, in samples from the north-west corner. The whole map may be past the limit of size. */
  readonly crop?: readonly [column: number, row: number, columns: number, rows: number];
  /** The metres between samples to resample it to. The file's own grid may be past the limit of size. */
  readonly resample?: number;
  /** Which voids to fill smoothly: `small` is holes of up to 10,000 samples that do not reach the edge. Default: none. */
  readonly fillVoids?: 'none' | 'small' | 'all';
  /** Whether a map that is distorted by over 1% is reprojected. Default: true. */
  readonly reproject?: boolean;
  /**
   * The paths or URLs of the files that go with it or with its tiles: a `.prj`, `.tfw`, `.pgw`, `.aux.xml` or `.msk`.
   * Default: `loadHeightmap` looks beside it, and `readHeightmap` uses none.
   */
  readonly sidecars?: readonly string[];
  /** Hears of each default that was used and each option that did not apply. */
  readonly onWarning?: (message: string) => void;
}

/** The options for a heightmap that is already in memory. */
export interface ReadHeightmapOptions extends HeightmapOptions {
  /** The file's name or path. Its extension gives the format of a file with no signature, and messages begin with it. */
  readonly name: string;
}

const spacing = is.anyOf(is.number({ above: 0, max: FLOAT32_MAX }), is.vector(2, { above: 0, max: FLOAT32_MAX }));

export const HEIGHTMAP_OPTIONS: Readonly<Record<keyof HeightmapOptions, Check>> = {
  cellSize: { ...spacing, expects: 'one or two numbers above 0' },
  heightRange: isLowToHigh,
  heightUnit: is.choice(HEIGHT_UNITS),
  encoding: is.choice(HEIGHT_ENCODINGS),
  rawSize: is.list(is.integer({ above: 0 }), { min: 2, max: 2 }),
  rawType: is.choice(RAW_TYPES),
  byteOrder: is.choice(BYTE_ORDERS),
  crop: is.where(
    'a column and a row from 0, and at least 2 columns and rows, as four whole numbers',
    (crop) =>
      Array.isArray(crop) && crop.length === 4 && crop.every((n, at) => Number.isInteger(n) && n >= (at < 2 ? 0 : 2)),
  ),
  resample: is.number({ above: 0, max: FLOAT32_MAX }),
  fillVoids: is.choice(VOID_FILLS),
  reproject: is.boolean,
  sidecars: is.list(isLocation),
  onWarning: is.function,
};

export const isTileList = is.list(isLocation, { min: 1, max: MAX_TILES });

export function warnOf({ name, onWarning }: ReadHeightmapOptions, message: string): void {
  onWarning?.(`${name}: ${message}`);
}

/** What messages call a list of tiles. */
export function nameOfTiles(tiles: readonly (string | URL)[]): string {
  return tiles.length > 1 ? `${tiles[0]} and ${tiles.length - 1} more` : String(tiles[0]);
}
