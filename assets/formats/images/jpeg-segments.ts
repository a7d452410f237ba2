// The segments that come before a JPEG's pixels (ITU T.81, annex B), for what decoders treat differently.
import { startsWith } from '../bytes.js';

const MARKER = { fill: 0xff, scan: 0xda, jfif: 0xe0, exif: 0xe1, iccProfile: 0xe2, adobe: 0xee } as const;
/** Baseline, extended and progressive. */
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2];
/** The marker and the length. */
const SEGMENT_HEADER_BYTES = 4;
/** Where Adobe's segment says how colours are coded, and where a frame's header has its three components' names. */
const ADOBE_TRANSFORM_AT = 11;
const COMPONENT_NAMES_AT = [6, 9, 12];

interface Segment {
  readonly marker: number;
  readonly start: number;
  readonly end: number;
  readonly content: Uint8Array;
}

/** It stops at any damage, which is for the decoder to explain. */
function segmentsOf(bytes: Uint8Array): Segment[] {
  const segments: Segment[] = [];
  for (let start = 2; bytes[start] === MARKER.fill && bytes[start + 1] !== MARKER.scan; ) {
    const marker = bytes[start + 1];
    const end = marker === MARKER.fill ? start + 1 : start + 2 + ((bytes[start + 2] << 8) | bytes[start + 3]);
    segments.push({ marker, start, end, content: bytes.subarray(start + SEGMENT_HEADER_BYTES, end) });
    start = end;
  }
  return segments;
}

/** The file in parts, without its EXIF orientation and colour profile. Browsers obey them, and glTF forbids that. */
export function withoutMetadata(bytes: Uint8Array): Uint8Array[] {
  const dropped = segmentsOf(bytes).filter(({ marker }) => marker === MARKER.exif || marker === MARKER.iccProfile);
  return [0, ...dropped.map(({ end }) => end)].map((start, at) => bytes.subarray(start, dropped[at]?.start));
}

/** Whether its components are red, green and blue and not YCbCr, by the rules that browsers follow. */
export function isCodedAsRgb(bytes: Uint8Array): boolean {
  const segments = segmentsOf(bytes);
  const find = (wanted: number, signature: string): Uint8Array | undefined =>
    segments.find(({ marker, content }) => marker === wanted && startsWith(content, signature))?.content;
  if (find(MARKER.jfif, 'JFIF')) return false;
  const adobe = find(MARKER.adobe, 'Adobe');
  if (adobe) return adobe[ADOBE_TRANSFORM_AT] === 0;
  const frame = segments.find(({ marker }) => FRAME_MARKERS.includes(marker))?.content ?? [];
  return String.fromCharCode(...COMPONENT_NAMES_AT.map((at) => frame[at])) === 'RGB';
}
