import type { RadiancePixels } from '../../geometry/material.js';
import { fileExtension } from '../file-kind.js';
import { badFile, checkSides } from '../refusals.js';
import { decodeHdr } from './decode-hdr.js';
import { isExr } from './exr/signature.js';

/** What a sun that was too bright for a half is held to. */
const LARGEST_HALF = 65_504;

/** Decodes an OpenEXR or a Radiance `.hdr` picture to linear radiance. `name` is for messages. */
export async function decodeRadiance(bytes: Uint8Array, name = 'The sky'): Promise<RadiancePixels> {
  if (!isExr(bytes)) {
    if (fileExtension(name) === 'exr') throw badFile(name, 'it is named .exr, but holds something else.');
    return decodeHdr(bytes, name);
  }
  const { width, height, colours, read } = (await import('./exr/read-exr.js')).openExr(bytes, name);
  checkSides(name, width, height);
  const data = read([0, 1, 2].map((channel) => colours[channel % colours.length]));
  for (let at = 0; at < data.length; at++) data[at] = data[at] === Infinity ? LARGEST_HALF : Math.max(0, data[at] || 0);
  return { width, height, data };
}
