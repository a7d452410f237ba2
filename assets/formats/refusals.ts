import { messageOf, ScarpError } from '../../engine/errors.js';

/** The most samples along either side of a heightmap or an image. */
export const MAX_SIDE = 16_385;
const MAX_DECODED_SAMPLES = 2 ** 29;
const MAX_QUOTED_CHARACTERS = 40;

export function badFile(name: string, cause: string): ScarpError {
  return new ScarpError('bad-input', `${name}: ${cause}`);
}

export function pastLimit(name: string, cause: string): ScarpError {
  return new ScarpError('limit', `${name}: ${cause}`);
}

/** What a library threw while it read a file, as Scarp's own error. */
export function damaged(name: string, format: string, cause: unknown): ScarpError {
  if (cause instanceof ScarpError) return cause;
  const message = `${name}: this ${format} is damaged or cut off (${messageOf(cause)}). Export or download it again.`;
  return new ScarpError('bad-input', message, { cause });
}

export function checkIsSize(name: string, width: number, height: number): void {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw badFile(name, `its header gives the size ${width} × ${height}, which is not a size.`);
  }
}

/** For what is decoded in one piece, of which only a part may be kept. */
export function checkSampleCount(name: string, width: number, height: number): void {
  checkIsSize(name, width, height);
  if (width * height <= MAX_DECODED_SAMPLES) return;
  const limit = `the limit is ${MAX_SIDE} a side, or ${MAX_DECODED_SAMPLES} samples in one piece to be cropped or resampled`;
  throw pastLimit(name, `it is ${width} × ${height}, and ${limit}. Save it as tiles, or as a tiled GeoTIFF.`);
}

/** Called with what a header claims, before anything of that size is allocated. */
export function checkSides(name: string, width: number, height: number): void {
  checkIsSize(name, width, height);
  if (Math.max(width, height) > MAX_SIDE) {
    throw pastLimit(name, `it is ${width} × ${height}, and the limit is ${MAX_SIDE} a side. Crop or resample it.`);
  }
}

/** A file's own text, made short and printable for a message. */
export function quoted(text: string): string {
  return quotedUpTo(text, MAX_QUOTED_CHARACTERS);
}

export function quotedUpTo(text: string, characters: number): string {
  const shown = text.length > characters ? `${text.slice(0, characters)}…` : text;
  return `"${shown.replace(/\p{Cc}/gu, '?')}"`;
}
