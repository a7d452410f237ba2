import { BUFFER } from '../../engine/gpu/flags.js';
import { takeBytes } from '../../engine/gpu/readback.js';

const ARGUMENT_BYTES = 8;

/** Draws a frame, and counts the copies that the camera's opaque passes draw, by the number of indices in each. */
export async function countDrawn(studio) {
  const { gpu, scene } = studio.renderer();
  const { cull } = scene;
  let visible: { lists } | undefined;
  scene.cull = (view, selection, ...rest) => {
    const found = cull.call(scene, view, selection, ...rest);
    if (selection === 'shown') visible = found;
    return found;
  };
  await studio.shoot(1).finally(() => delete scene.cull);
  const counts = new Map();
  for (const { draws, buckets } of visible.lists) {
    for (const { level, count, bucket } of draws) {
      const sums = counts.get(level.indexCount) ?? { direct: 0, indirect: 0 };
      counts.set(level.indexCount, sums);
      if (buckets) {
        const copy = gpu.buffer('copy', ARGUMENT_BYTES, BUFFER.mapRead);
        await gpu.run(() => gpu.encoder.copyBufferToBuffer(buckets, bucket, copy, 0, ARGUMENT_BYTES));
        sums.indirect += new Uint32Array(await takeBytes(gpu, copy))[1];
      } else sums.direct += count;
    }
  }
  return counts;
}
