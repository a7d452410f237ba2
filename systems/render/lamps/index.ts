// Point, spot and area lights. Loaded only once a world has one.
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { LightPart } from '../lighting/light-parts.js';
import { Clusters } from './clusters.js';
import { LAMPS_WGSL } from './lamps.wgsl.js';
import { localLightsOf } from './local-lights.js';

const { slot } = lent;

const PART: LightPart = {
  slots: { lights: slot.read('array<Light>'), clusterMasks: slot.read('array<u32>') },
  wgsl: LAMPS_WGSL,
};

/** Sorts the lamps into the clusters of a frame's view, and lights the frame with them. */
export function supplyLamps(frame: Frame): void {
  const lights = localLightsOf(frame);
  if (lights.count === 0) return;
  const clusters = frame.keep(Clusters);
  clusters.fill(frame.view, lights);
  frame.supply('lamps', PART, { lights: clusters.lights.buffer, clusterMasks: clusters.masks.buffer });
}
