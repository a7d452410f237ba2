import { BUFFER, MAP_READ } from './flags.js';
import type { Gpu } from './gpu.js';
import type { GpuTexture } from './texture.js';

const ROW_ALIGNMENT_BYTES = 256;

/** Copies out a buffer that was made with `BUFFER.mapRead`, and frees it. Its commands must have been submitted. */
export async function takeBytes(gpu: Gpu, buffer: GPUBuffer): Promise<ArrayBuffer> {
  try {
    await buffer.mapAsync(MAP_READ);
    return buffer.getMappedRange().slice(0);
  } finally {
    gpu.free(buffer);
  }
}

/** A texture's texels as they are after the commands so far, with the top row first and no padding. */
export async function readTexture(gpu: Gpu, texture: GpuTexture): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height } = texture;
  const rowBytes = width * texture.texelBytes;
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES;
  const rowsInBand = Math.floor(gpu.device.limits.maxBufferSize / bytesPerRow);
  const texels = new Uint8Array(rowBytes * height);
  for (let top = 0; top < height; top += rowsInBand) {
    const rows = Math.min(rowsInBand, height - top);
    const buffer = gpu.buffer('texture readback', bytesPerRow * rows, BUFFER.mapRead);
    const source = { texture: texture.handle, origin: [0, top] };
    await gpu.run(() => gpu.encoder.copyTextureToBuffer(source, { buffer, bytesPerRow }, [width, rows]));
    const padded = await takeBytes(gpu, buffer);
    for (let row = 0; row < rows; row++) {
      texels.set(new Uint8Array(padded, row * bytesPerRow, rowBytes), (top + row) * rowBytes);
    }
  }
  return texels;
}
