import type { RadiancePixels } from '../../geometry/material.js';

const BYTES_PER_PIXEL = 12;

/** A little-endian colour Portable Float Map. The format stores the bottom row first. */
export function encodePfm({ width, height, data }: RadiancePixels): Uint8Array {
  const header = new TextEncoder().encode(`PF\n${width} ${height}\n-1.0\n`);
  const bytes = new Uint8Array(header.length + width * height * BYTES_PER_PIXEL);
  bytes.set(header);
  const body = new DataView(bytes.buffer, header.length);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const from = 3 * (row * width + column);
      const to = BYTES_PER_PIXEL * ((height - 1 - row) * width + column);
      for (let channel = 0; channel < 3; channel++) body.setFloat32(to + 4 * channel, data[from + channel], true);
    }
  }
  return bytes;
}
