import { startsWith } from '../bytes.js';

/** An image's codes at the depth of its file, with the top row first and any palette looked up. */
export interface ImageSamples {
  readonly width: number;
  readonly height: number;
  /** 1: grey. 2: grey and alpha. 3: r, g, b. 4: r, g, b and alpha. */
  readonly channels: number;
  /** The code of white, and of opaque. */
  readonly maxCode: number;
  readonly codes: Uint8Array | Uint16Array;
  /** Each pixel's place in the palette, if there was one. */
  readonly indices?: Uint8Array | Uint16Array;
}

export function isPng(bytes: Uint8Array): boolean {
  return startsWith(bytes, '\x89PNG');
}

export function isJpeg(bytes: Uint8Array): boolean {
  return startsWith(bytes, '\xff\xd8');
}

export function isWebp(bytes: Uint8Array): boolean {
  return startsWith(bytes, 'RIFF') && startsWith(bytes.subarray(8), 'WEBP');
}

/** Classic and BigTIFF, in each byte order. */
export function isTiff(bytes: Uint8Array): boolean {
  return ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => startsWith(bytes, signature));
}

export function isKtx2(bytes: Uint8Array): boolean {
  return startsWith(bytes, '\xabKTX 20\xbb');
}

export function hasColor({ channels }: ImageSamples): boolean {
  return channels >= 3;
}

export function hasAlpha({ channels }: ImageSamples): boolean {
  return channels % 2 === 0;
}
