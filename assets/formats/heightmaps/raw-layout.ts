// A RAW file says neither what its samples are nor how many. Its length narrows that down, and its smoothness decides.
import type { Vec2 } from '../../../engine/math/types.js';
import { fileExtension } from '../file-kind.js';
import { badFile, checkSides, MAX_SIDE, pastLimit } from '../refusals.js';
import { setThe } from './advice.js';
import { RAW_TYPES, type RawType, type ReadHeightmapOptions } from './options.js';

export const BYTES_OF_TYPE: Readonly<Record<RawType, number>> = { uint8: 1, uint16: 2, float32: 4 };
const TYPE_OF_EXTENSION = new Map<string, RawType>([
  ['r8', 'uint8'],
  ['r16', 'uint16'],
  ['r32', 'float32'],
]);
/** Enough runs of bytes to tell ground from noise. */
const PROBES = { fewest: 64, most: 16_384 } as const;
/** One step between bytes is clearly smaller than another if it is at most this share of it. */
const CLEARLY = 0.8;
const ABOUT = 1.1;

export interface RawLayout {
  readonly type: RawType;
  readonly size: Vec2;
}

/** The types that the options and the file's name leave open. */
function typesOf({ name, rawType }: ReadHeightmapOptions): readonly RawType[] {
  const extension = fileExtension(name);
  const stated = extension === 'hgt' ? 'uint16' : (rawType ?? TYPE_OF_EXTENSION.get(extension));
  return stated ? [stated] : RAW_TYPES;
}

function sizeAs(type: RawType, length: number, { rawSize }: ReadHeightmapOptions): Vec2 | undefined {
  const side = Math.floor(Math.sqrt(length / BYTES_OF_TYPE[type]));
  const [width, height] = rawSize ?? [side, side];
  return width * height * BYTES_OF_TYPE[type] === length ? [width, height] : undefined;
}

function misfit(type: RawType, length: number, { name, rawSize }: ReadHeightmapOptions): Error {
  const samples = `${8 * BYTES_OF_TYPE[type]}-bit samples`;
  if (rawSize) {
    const needed = rawSize[0] * rawSize[1] * BYTES_OF_TYPE[type];
    return badFile(name, `it has ${length} bytes, but ${rawSize.join(' × ')} ${samples} take ${needed}.`);
  }
  const fix = `It is cut off, or it is not square: then ${setThe('rawSize')}, in columns and rows.`;
  return badFile(name, `its ${length} bytes are not a square grid of ${samples}. ${fix}`);
}

/** Refuses what its length alone shows to be past the limit, or no grid. */
export function checkRawLength(length: number, options: ReadHeightmapOptions): void {
  const types = typesOf(options);
  const fitting = types.filter((type) => sizeAs(type, length, options));
  const usual = fitting.at(-1) ?? (types.length > 1 ? 'uint16' : types[0]);
  if (options.rawSize) checkSides(options.name, options.rawSize[0], options.rawSize[1]);
  else if (Math.floor(Math.sqrt(length / BYTES_OF_TYPE[usual])) > MAX_SIDE) {
    const cause = `it has more samples than the limit of ${MAX_SIDE} a side allows.`;
    throw pastLimit(options.name, `${cause} Crop or resample it.`);
  }
  if (fitting.length === 0) throw misfit(usual, length, options);
}

/** On ground, a byte is most like the one that is a whole sample on. Undefined if that does not show. */
function typeBySmoothness(bytes: Uint8Array): RawType | undefined {
  const runs = Math.floor(bytes.length / 4) - 1;
  if (runs < PROBES.fewest) return undefined;
  // It is odd, so that it does not keep to a few columns of a map whose side is a power of two.
  const stride = 4 * (Math.ceil(runs / PROBES.most) | 1);
  const stepOf = (lag: number, every = 1): number => {
    let sum = 0;
    for (let first = 0; first < 4 * runs; first += stride) {
      for (let at = first; at < first + 4; at += every) sum += Math.abs(bytes[at + lag] - bytes[at]);
    }
    return sum;
  };
  const [one, two, four] = [1, 2, 4].map((lag) => stepOf(lag));
  if (four < CLEARLY * Math.min(one, two)) return 'float32';
  if (two < CLEARLY * one && two <= ABOUT * four) return 'uint16';
  // Eight bits that were widened to sixteen have each byte twice.
  if (one > 0 && stepOf(1, 2) === 0) return undefined;
  return one < CLEARLY * four && one <= two ? 'uint8' : undefined;
}

export function rawLayoutOf(bytes: Uint8Array, options: ReadHeightmapOptions): RawLayout {
  const { name, rawSize } = options;
  if (rawSize && !options.crop && !options.resample) checkSides(name, rawSize[0], rawSize[1]);
  const types = typesOf(options);
  const layouts = types.flatMap((type) => {
    const size = sizeAs(type, bytes.length, options);
    return size ? { type, size } : [];
  });
  const isStated = types.length === 1 || (rawSize && layouts.length > 0);
  const smoothest = isStated ? undefined : typeBySmoothness(bytes);
  const layout = layouts.find(({ type }) => type === smoothest) ?? (smoothest ? undefined : layouts[0]);
  if (layouts.length === 0) throw misfit(smoothest ?? (types.length > 1 ? 'uint16' : types[0]), bytes.length, options);
  if (layout && (smoothest || layouts.length === 1)) return layout;
  const readings = layouts.map(({ type, size }) => `${size.join(' × ')} samples of ${type}`).join(' or ');
  const doubt = smoothest ? `but it is smoothest as ${smoothest}` : 'and its smoothness does not settle which';
  const fix = `${setThe('rawType')} (${RAW_TYPES.join(', ')}), or ${setThe('rawSize')}, in columns and rows`;
  throw badFile(name, `its ${bytes.length} bytes fit ${readings}, ${doubt}. Unless it is cut off, ${fix}.`);
}
