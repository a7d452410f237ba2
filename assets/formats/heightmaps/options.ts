import { ScarpError } from '../../../engine/errors.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { type HeightUnit, METRES_PER_UNIT } from './units.js';

export const HEIGHT_ENCODINGS = ['terrarium', 'terrain-rgb'] as const;
/** A way of packing heights into the colours of an image. */
export type HeightEncoding = (typeof HEIGHT_ENCODINGS)[number];

const BYTE_ORDERS = ['little', 'big'] as const;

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

export function checkOptions(options: HeightmapOptions): void {
  const { cellSize, heightRange, heightUnit, encoding, rawSize, byteOrder, sidecars } = options;
  const cell = typeof cellSize === 'number' ? [cellSize, cellSize] : cellSize;
  if (cell && !(isPair(cell) && cell.every((metres) => metres > 0))) refuse('cellSize', 'above 0', cellSize);
  if (heightRange && !(isPair(heightRange) && heightRange[0] <= heightRange[1])) {
    refuse('heightRange', 'two heights with the lower first', heightRange);
  }
  if (rawSize && !(isPair(rawSize) && rawSize.every((side) => Number.isInteger(side) && side > 0))) {
    refuse('rawSize', 'two whole numbers above 0', rawSize);
  }
  const units = Object.keys(METRES_PER_UNIT);
  if (heightUnit && !units.includes(heightUnit)) refuse('heightUnit', `one of ${units.join(', ')}`, heightUnit);
  if (sidecars && !Array.isArray(sidecars)) refuse('sidecars', 'a list of paths or URLs', sidecars);
  if (encoding && !HEIGHT_ENCODINGS.includes(encoding)) refuse('encoding', HEIGHT_ENCODINGS.join(' or '), encoding);
  if (byteOrder && !BYTE_ORDERS.includes(byteOrder)) refuse('byteOrder', BYTE_ORDERS.join(' or '), byteOrder);
}

function isPair(numbers: readonly number[]): boolean {
  return numbers.length === 2 && numbers.every((number) => Number.isFinite(Math.fround(number)));
}

function refuse(option: string, expected: string, value: unknown): never {
  throw new ScarpError('bad-usage', `A heightmap's ${option} must be ${expected}, not ${String(value)}.`);
}

export function warnOf({ name, onWarning }: ReadHeightmapOptions, message: string): void {
  onWarning?.(`${name}: ${message}`);
}
