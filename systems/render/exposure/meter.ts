import type { RenderFeature, Shader } from '../../../components/render-features.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import { takeBytes } from '../../../engine/gpu/readback.js';

const SIDE = 48;
const BYTES = Float32Array.BYTES_PER_ELEMENT * SIDE * SIDE;
/** The key is the mean luminance between these shares of the samples, darkest first. So a lamp or the sun counts for little. */
const KEY_SHARES = [0.85, 0.99];

const SAMPLE = {
  reads: ['color'],
  slots: { samples: slot.write('array<f32>') },
  wgsl: /* wgsl */ `
@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  // They lie closer together in the middle of the picture.
  let even = (vec2f(id.xy) + 0.5) / ${SIDE / 2} - 1.0;
  let color = colorAt(0.5 + 0.25 * even * (1.0 + even * even));
  samples[id.y * ${SIDE}u + id.x] = dot(color, vec3f(0.2126, 0.7152, 0.0722));
}
`,
} satisfies Shader;

/** Measures how bright the bright parts of the first camera on the picture are. */
export class Meter {
  /** Set it to have the next frame sampled. */
  isWanted = false;
  #taken: (() => Promise<ArrayBuffer>) | undefined;

  /** `isShown` says which cameras draw on the picture. */
  feature(isShown: (camera: number) => boolean): RenderFeature {
    return (gpu) => [
      {
        name: 'exposure meter',
        phase: 'hdr',
        run: (frame) => {
          if (!(this.isWanted && isShown(frame.camera as number))) return;
          this.isWanted = false;
          const samples = gpu.cached(Meter, () => gpu.buffer('luminance', BYTES, BUFFER.storage | BUFFER.copySource));
          frame.compute(SAMPLE, { samples }, { workgroups: [SIDE / 8, SIDE / 8] });
          const copy = gpu.buffer('luminance readback', BYTES, BUFFER.mapRead);
          gpu.encoder.copyBufferToBuffer(samples, 0, copy, 0, BYTES);
          this.#taken = () => takeBytes(gpu, copy);
        },
      },
    ];
  }

  /** The key of the frame that was just submitted, if it was sampled. It is 0 if the device was lost meanwhile. */
  read(): Promise<number> | undefined {
    const taken = this.#taken;
    this.#taken = undefined;
    return taken?.().then(keyOf, () => 0);
  }
}

function keyOf(bytes: ArrayBuffer): number {
  const [first, end] = KEY_SHARES.map((share) => Math.round(share * SIDE * SIDE));
  const bright = new Float32Array(bytes).sort().subarray(first, end);
  return bright.reduce((sum, luminance) => sum + luminance) / bright.length;
}
