// Loaded only by a page whose sky names a file.
import { readBytes } from '#platform/engine/io/read';
import { fileKind } from '../../../assets/formats/file-kind.js';
import { decodeHdr } from '../../../assets/formats/images/decode-hdr.js';
import type { Pixels, RadiancePixels } from '../../../assets/geometry/material.js';

/** Every Radiance file starts with "#?". */
const NUMBER_SIGN = 0x23;

export async function loadSkyImage(location: string | URL): Promise<RadiancePixels | Pixels> {
  const bytes = await readBytes(location);
  if (fileKind(location) === 'sky' || bytes[0] === NUMBER_SIGN) return decodeHdr(bytes, String(location));
  const { decodeImage } = await import('../../../assets/formats/images/decode-image.js');
  return decodeImage(bytes, String(location));
}
