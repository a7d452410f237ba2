// The sun's shadows beyond plain cascades: to the horizon, soft, and at contacts. Loaded only once a sun casts.
import type { CameraFrame } from '../camera-frame.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { LightPart } from '../lighting/light-parts.js';
import type { SunPace } from '../lighting/sun-pace.js';
import { SUN_BUDGETS, type SunBudget } from './budgets.js';
import { Horizon } from './horizon.js';
import { SOFT_SUN_WGSL } from './soft.wgsl.js';

const { SUN_RADIUS, pipelineVariant } = lent;

function partFor({ softSamples, penumbraTexels, contactSteps }: SunBudget): LightPart {
  const wgsl = /* wgsl */ `${SOFT_SUN_WGSL}
const PENUMBRA_SPREAD = ${SUN_RADIUS};
const PENUMBRA_SAMPLES = ${softSamples}u;
const PENUMBRA_TEXELS = f32(${penumbraTexels});
const CONTACT_STEPS = ${contactSteps}u;
`;
  return { slots: {}, wgsl };
}

/** Call it once the camera's cascades are drawn. */
export function drawHorizon(frame: CameraFrame, pace: SunPace): void {
  frame.keep(Horizon).draw(pace);
}

/** Gives the frame's sun penumbras and contact shadows, if its preset has them. */
export function supplySoftSun(frame: Frame): void {
  const budget = SUN_BUDGETS[frame.settings.quality];
  if (budget.softSamples === 0) return;
  const part = pipelineVariant(frame.gpu, SUN_BUDGETS, budget, () => partFor(budget));
  frame.supply('sun', part, {});
}
