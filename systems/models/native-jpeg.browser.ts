import { withoutMetadata } from '../../assets/formats/images/jpeg-segments.js';
import { checkSides, damaged } from '../../assets/formats/refusals.js';
import type { Pixels } from '../../assets/geometry/material.js';

/**
 * A JPEG goes to the browser's decoder, which runs off the main thread and many times faster, but may differ from
 * `decodeImage` by a few codes. A PNG does not: a canvas would lose the colour of its transparent pixels.
 */
export async function decodeJpegNatively(bytes: Uint8Array, name: string): Promise<Pixels> {
  let bitmap: ImageBitmap | undefined;
  try {
    bitmap = await createImageBitmap(new Blob(withoutMetadata(bytes) as BlobPart[]), { colorSpaceConversion: 'none' });
    const { width, height } = bitmap;
    checkSides(name, width, height);
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
    context.drawImage(bitmap, 0, 0);
    return { width, height, data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
  } catch (cause) {
    throw damaged(name, 'JPEG', cause);
  } finally {
    bitmap?.close();
  }
}
