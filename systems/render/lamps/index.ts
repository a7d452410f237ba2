// Point, spot and area lights, and their shadows. Loaded only once a world has one.
import type { CameraFrame } from '../camera-frame.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { LightPart } from '../lighting/light-parts.js';
import { LAMP_BUDGETS } from './budgets.js';
import { Clusters } from './clusters.js';
import { LampShadows } from './lamp-shadows.js';
import { LAMPS_WGSL } from './lamps.wgsl.js';
import { type LocalLights, localLightsOf } from './local-lights.js';

const { pipelineVariant, slot } = lent;

export { localLightsOf };

/** With no samples, the code for penumbras is never reached, and compilers leave it out. */
function partFor(softSamples: number): LightPart {
  return {
    slots: { lights: slot.read('array<Lamp>'), clusterMasks: slot.read('array<u32>') },
    wgsl: `const AREA_SHADOW_SAMPLES = ${softSamples}u;${LAMPS_WGSL}`,
  };
}

/** What all the views of a device share. */
class Progress {
  /** Those of the camera that is being drawn, which the probes that it captures use too. */
  shadows: LampShadows | undefined;
}

/** A camera's lamp shadows, which last as long as the texture that they lie in. */
class KeptShadows {
  #shadows: LampShadows | undefined;

  /** They take their room once a lamp casts. */
  of(frame: CameraFrame, { casts, count }: LocalLights): LampShadows | undefined {
    if (this.#shadows?.layers !== frame.shadows.layers) {
      this.free();
      const isWanted = casts.subarray(0, count).includes(1);
      this.#shadows = isWanted ? new LampShadows(frame, LAMP_BUDGETS[frame.settings.quality]) : undefined;
    }
    return this.#shadows;
  }

  free(): void {
    this.#shadows?.free();
  }
}

const progressOf = ({ gpu }: Frame): Progress => gpu.cached(Progress, () => new Progress());

/** Brings a camera's lamp shadows up to date, within the frame's budget. Returns whether some lamp still has none. */
export function drawLampShadows(frame: CameraFrame): boolean {
  const { settings } = frame;
  const lights = localLightsOf(frame);
  const progress = progressOf(frame);
  progress.shadows = settings.shadows ? frame.keep(KeptShadows).of(frame, lights) : undefined;
  if (!progress.shadows) return false;
  return progress.shadows.draw(lights, frame.isSettling ? Infinity : LAMP_BUDGETS[settings.quality].facesPerFrame);
}

/** Sorts the lamps into the clusters of a frame's view, and lights the frame with them. */
export function supplyLamps(frame: Frame): void {
  const lights = localLightsOf(frame);
  if (lights.count === 0) return;
  const clusters = frame.keep(Clusters);
  clusters.fill(frame.view, lights, progressOf(frame).shadows);
  const resources = { lights: clusters.lights.buffer, clusterMasks: clusters.masks.buffer };
  const samples = lights.castsSoftly ? LAMP_BUDGETS[frame.settings.quality].softSamples : 0;
  const part = pipelineVariant(frame.gpu, LAMP_BUDGETS, samples, () => partFor(samples));
  frame.supply('lamps', part, resources);
}
