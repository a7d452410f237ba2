// A page of the ground is one meshopt vertex stream of 32-bit words: the height in steps, doubled, plus 1 where it is obstructed.
import { MeshoptDecoder } from 'meshoptimizer/decoder';

export const VOID_STEPS = -(2 ** 30);
export const WORD_BYTES = 4;

export interface GroundPage {
  readonly heights: Float32Array;
  readonly obstructed: Uint8Array;
}

export async function decodeGroundPage(bytes: Uint8Array, samples: number, stepMetres: number): Promise<GroundPage> {
  await MeshoptDecoder.ready;
  const words = new Int32Array(samples);
  MeshoptDecoder.decodeVertexBuffer(new Uint8Array(words.buffer), samples, WORD_BYTES, bytes);
  const page = { heights: new Float32Array(samples), obstructed: new Uint8Array(samples) };
  for (let at = 0; at < samples; at++) {
    const steps = words[at] >> 1;
    page.heights[at] = steps === VOID_STEPS ? Number.NaN : steps * stepMetres;
    page.obstructed[at] = words[at] & 1;
  }
  return page;
}
