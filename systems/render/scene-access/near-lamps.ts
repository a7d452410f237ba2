import type { RenderFrame } from '../../../components/render-features.js';
import type { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import { LIGHT } from '../lamps/layout.js';
import type { LocalLights } from '../lamps/local-lights.js';
import { lent } from '../lent.js';
import { cameraFrameOf } from './render-scene.js';

/** The choice is made again when the camera has moved this far, in metres. */
const MOST_DRIFT = 2;
/** Lamps nearer than this, in metres, rank by their brightness alone. */
const NEAR_METRES = 4;

/**
 * The lamps that are brightest at a point, whether the camera sees them or not, as an `array<Light>` for `LAMP_WGSL`.
 * @experimental
 */
export class NearLamps {
  readonly records: GrowingBuffer;
  count = 0;
  /** This many come first, and cast shadows. */
  casting = 0;
  #chosen: number[] = [];
  #chosenFor = { changes: -1, centre: [0, 0, 0], most: 0 };

  constructor({ gpu }: RenderFrame) {
    this.records = new lent.GrowingBuffer(gpu, 'near lamps', lent.BUFFER.storage);
  }

  /** Their positions are taken from `centre`. */
  upload(frame: RenderFrame, centre: readonly number[], most: number): void {
    const lights = lent.lamps.module?.localLightsOf(cameraFrameOf(frame));
    this.count = 0;
    if (!lights) return;
    const before = this.#chosenFor;
    const drift = Math.hypot(...centre.map((part, axis) => part - before.centre[axis]));
    if (before.changes !== lights.changes || before.most !== most || drift > MOST_DRIFT) {
      this.#chosenFor = { changes: lights.changes, centre: [...centre], most };
      this.#chosen = brightestAt(lights, centre, most).sort((a, b) => lights.casts[b] - lights.casts[a]);
    }
    this.count = this.#chosen.length;
    this.casting = this.#chosen.filter((index) => lights.casts[index]).length;
    const words = new Float32Array(LIGHT.words * this.count);
    for (const [place, index] of this.#chosen.entries()) {
      for (let word = 0; word < LIGHT.words; word++) {
        words[LIGHT.words * place + word] = lights.records[LIGHT.words * index + word] - (centre[word] ?? 0);
      }
    }
    this.records.upload(words);
  }

  free(): void {
    this.records.free();
  }
}

function brightestAt({ records, count }: LocalLights, centre: readonly number[], most: number): number[] {
  const scores = Float64Array.from({ length: count }, (_, index) => {
    const at = LIGHT.words * index;
    const distance = Math.hypot(records[at] - centre[0], records[at + 1] - centre[1], records[at + 2] - centre[2]);
    const isLit = records.subarray(at + LIGHT.color, at + LIGHT.color + 3).some((part) => part > 0);
    // A lamp's range grows with the root of its power, whatever its shape.
    return isLit ? records[at + LIGHT.range] / Math.max(distance, NEAR_METRES) : 0;
  });
  const lit = [...scores.keys()].filter((index) => scores[index] > 0);
  return lit.sort((a, b) => scores[b] - scores[a]).slice(0, most);
}
