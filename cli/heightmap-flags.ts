import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Vec2 } from 'scarp';
import type { HeightmapOptions, HeightUnit } from 'scarp/formats';
import { warn } from './output.js';
import { decimal, pair, whole } from './parse.js';

export type HeightmapFlags = Omit<HeightmapOptions, 'onWarning' | 'sidecars' | 'fillVoids'> & {
  readonly fillVoids?: boolean;
};

const HEIGHT_UNITS: readonly HeightUnit[] = ['m', 'dm', 'cm', 'mm', 'km', 'ft', 'us-ft'];

export function addHeightmapFlags(command: Command): Command {
  return command
    .option('--cell-size <metres>', "a heightmap's distance between samples: M, or X,Z", parseCellSize)
    .option('--height-range <low,high>', "the heights of a heightmap's lowest and highest code", parseHeightRange)
    .addOption(new Option('--height-unit <unit>', "of a heightmap's heights").choices(HEIGHT_UNITS))
    .addOption(new Option('--encoding <name>', 'how colours pack heights').choices(['terrarium', 'terrain-rgb']))
    .option('--raw-size <WxH>', 'the samples of a RAW file that is not square', parseRawSize)
    .addOption(new Option('--raw-type <type>', 'the samples of a RAW file').choices(['uint8', 'uint16', 'float32']))
    .addOption(new Option('--byte-order <order>', 'of a RAW file').choices(['little', 'big']))
    .option('--crop <column,row,columns,rows>', 'the part of a heightmap to read, in samples', parseCrop)
    .option('--resample <metres>', 'a new distance between its samples', decimal({ above: 0 }))
    .option('--fill-voids', "fill a heightmap's holes smoothly")
    .option('--no-reproject', 'keep the grid of a heightmap that is distorted by over 1%');
}

/** The options for `loadHeightmap`, with its warnings sent to standard error. */
export function heightmapOptions(flags: HeightmapFlags): HeightmapOptions {
  const { cellSize, heightRange, heightUnit, encoding, rawSize, rawType, byteOrder, crop, resample } = flags;
  // Commander sets a negated flag to true unless it is given.
  const reproject = flags.reproject ? undefined : flags.reproject;
  const changes = { crop, resample, reproject, fillVoids: flags.fillVoids ? ('all' as const) : undefined };
  return { cellSize, heightRange, heightUnit, encoding, rawSize, rawType, byteOrder, ...changes, onWarning: warn };
}

function parseCellSize(text: string): number | Vec2 {
  const sizes = text.split(',').map(decimal({ above: 0 }));
  if (sizes.length > 2) throw new InvalidArgumentError('Give one number, or two as X,Z.');
  return sizes.length === 1 ? sizes[0] : [sizes[0], sizes[1]];
}

function parseHeightRange(text: string): Vec2 {
  const [low, high] = pair('LOW,HIGH')(text);
  if (low > high) throw new InvalidArgumentError('Give the lower height first, as LOW,HIGH.');
  return [low, high];
}

function parseCrop(text: string): HeightmapOptions['crop'] {
  const numbers = text.split(',').map(whole({ min: 0 }));
  const [column, row, columns, rows] = numbers;
  if (numbers.length === 4 && Math.min(columns, rows) >= 2) return [column, row, columns, rows];
  throw new InvalidArgumentError('Give COLUMN,ROW,COLUMNS,ROWS in samples, as in 1000,500,2049,2049.');
}

function parseRawSize(text: string): Vec2 {
  const sides = text.split(/x/i);
  if (sides.length !== 2) throw new InvalidArgumentError('Give WIDTHxHEIGHT in samples, as in 2049x1025.');
  const [width, height] = sides.map(whole({ min: 2 }));
  return [width, height];
}
