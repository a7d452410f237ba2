import type { RadiancePixels } from '../../geometry/material.js';
import { fileExtension } from '../file-kind.js';
import { badFile } from '../refusals.js';
import { isExr } from './exr/signature.js';

/** Decodes an OpenEXR or a Radiance `.hdr` picture to linear radiance, in a worker. `name` is for messages. */
export async function decodeRadiance(bytes: Uint8Array, name = 'The sky'): Promise<RadiancePixels> {
  if (!isExr(bytes) && fileExtension(name) === 'exr')
    throw badFile(name, 'it is named .exr, but holds something else.');
  const { decodeInWorker } = await import('../decoders/images.js');
  return decodeInWorker(isExr(bytes) ? 'exrRadiance' : 'hdrRadiance', bytes, name);
}
