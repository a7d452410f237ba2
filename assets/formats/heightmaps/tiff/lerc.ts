// geotiff's LERC decoder drops the mask in which a block keeps its NaNs and its alpha.
// @ts-expect-error The package has no types.
import Lerc from 'lerc';
import type { Packing } from './packing.js';
import { samplesOf } from './samples.js';

interface LercBlock {
  readonly width: number;
  /** The samples of each pixel. */
  readonly dimCount: number;
  /** One array with the pixels' samples together, or one for each band. */
  readonly pixels: readonly ArrayBufferView<ArrayBuffer>[];
  /** 0 for a pixel with no data. */
  readonly mask?: Uint8Array | null;
  readonly bandMasks?: readonly Uint8Array[];
}

const OPAQUE = 255;

/** The samples of a block, with NaN where it has none. */
export function unpackLerc(packed: Uint8Array, packing: Packing, rows: number): ArrayLike<number> {
  const block: LercBlock = Lerc.decode(packed.slice().buffer, { returnPixelInterleavedDims: true });
  const { stride, blockWidth } = packing;
  const { dimCount, mask } = block;
  if (block.width !== blockWidth) throw new Error('a LERC block has the wrong width');
  const layers = block.pixels.map(({ buffer, byteOffset, byteLength }) =>
    samplesOf(new Uint8Array(buffer, byteOffset, byteLength), { ...packing, stride: dimCount }, rows),
  );
  if (!mask && layers.length === 1 && dimCount === stride) return layers[0];
  // A band that is not stored is alpha, which the mask stands for.
  const samples = new Float32Array(rows * blockWidth * stride).fill(OPAQUE);
  for (let band = 0; band < stride; band++) {
    const layer = Math.floor(band / dimCount);
    const values = layers[layer];
    const valid = block.bandMasks?.[layer] ?? mask;
    for (let pixel = 0; pixel < rows * blockWidth; pixel++) {
      if (valid?.[pixel] === 0) samples[pixel * stride + band] = Number.NaN;
      else if (values) samples[pixel * stride + band] = values[pixel * dimCount + (band % dimCount)];
    }
  }
  return samples;
}
