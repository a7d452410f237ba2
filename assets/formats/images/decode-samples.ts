import { badFile } from '../refusals.js';
import { type ImageSamples, isJpeg, isPng } from './samples.js';

/** Decodes a PNG or a JPEG, whatever its name says. Each decoder is loaded when it is first needed. `formats` are all that the caller reads. */
export async function decodeSamples(
  bytes: Uint8Array,
  name: string,
  formats = 'a PNG or a JPEG',
): Promise<ImageSamples> {
  if (isPng(bytes)) return (await import('./decode-png.js')).decodePng(bytes, name);
  if (isJpeg(bytes)) return (await import('./decode-jpeg.js')).decodeJpeg(bytes, name);
  throw badFile(name, bytes.length === 0 ? 'the file is empty.' : `this is not ${formats}. Save it as one.`);
}
