import { startsWith } from '../bytes.js';
import { badFile } from '../refusals.js';

/** An image's codes at the depth of its file, with the top row first and any palette looked up. */
export interface ImageSamples {
  readonly width: number;
  readonly height: number;
  /** 1: grey. 2: grey and alpha. 3: r, g, b. 4: r, g, b and alpha. */
  readonly channels: number;
  /** The code of white, and of opaque. */
  readonly maxCode: number;
  readonly codes: Uint8Array | Uint16Array;
}

/** Decodes a PNG or a JPEG, whatever its name says. Each decoder is loaded when it is first needed. */
export async function decodeSamples(bytes: Uint8Array, name: string): Promise<ImageSamples> {
  if (isPng(bytes)) return (await import('./decode-png.js')).decodePng(bytes, name);
  if (isJpeg(bytes)) return (await import('./decode-jpeg.js')).decodeJpeg(bytes, name);
  throw badFile(name, bytes.length === 0 ? 'the file is empty.' : 'this is not a PNG or a JPEG. Save it as one.');
}

export function isPng(bytes: Uint8Array): boolean {
  return startsWith(bytes, '\x89PNG');
}

export function isJpeg(bytes: Uint8Array): boolean {
  return startsWith(bytes, '\xff\xd8');
}

export function hasColor({ channels }: ImageSamples): boolean {
  return channels >= 3;
}

export function hasAlpha({ channels }: ImageSamples): boolean {
  return channels % 2 === 0;
}
