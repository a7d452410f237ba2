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
export const HEIGHT_UNITS = ['m', 'dm', 'cm', 'mm', 'km', 'ft', 'us-ft'] as const satisfies readonly HeightUnit[];

/** What a heightmap's file may not say about itself. */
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
  /** Of a RAW file. Default: little. */
  readonly byteOrder?: (typeof BYTE_ORDERS)[number];
  /**
   * The paths or URLs of the files that go with it: a `.prj`, `.tfw`, `.aux.xml` or `.msk`.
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
  byteOrder: is.choice(BYTE_ORDERS),
  sidecars: is.list(isLocation),
  onWarning: is.function,
};

export function warnOf({ name, onWarning }: ReadHeightmapOptions, message: string): void {
  onWarning?.(`${name}: ${message}`);
}
