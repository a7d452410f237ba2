// Loaded only by a page whose sky names a file.
import { readBytes } from '#platform/engine/io/read';
import { fileExtension } from '../../../assets/formats/file-kind.js';
import { decodeRadiance } from '../../../assets/formats/images/decode-radiance.js';
import { isExr } from '../../../assets/formats/images/exr/signature.js';
import type { Pixels, RadiancePixels } from '../../../assets/geometry/material.js';

/** Every Radiance file starts with "#?". */
const NUMBER_SIGN = 0x23;

export async function loadSkyImage(location: string | URL): Promise<RadiancePixels | Pixels> {
  const bytes = await readBytes(location);
  const isRadiance = /^(hdr|exr)$/.test(fileExtension(location)) || bytes[0] === NUMBER_SIGN || isExr(bytes);
  if (isRadiance) return decodeRadiance(bytes, String(location));
  const { decodeImageInWorker } = await import('../../../assets/formats/images/decode-image.js');
  return decodeImageInWorker(bytes, String(location));
}
