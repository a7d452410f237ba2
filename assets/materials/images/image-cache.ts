import type { Pixels } from '../../geometry/material.js';
import { paintBroad, paintPavement, paintSoil } from './ground-images.js';
import { paintRock } from './rock-image.js';
import { paintFoam, paintRipples } from './water-images.js';

/** The images of the procedural materials. Each kind of rock has one of its own name. */
export const PAINTERS = {
  soil: paintSoil,
  pavement: paintPavement,
  broad: paintBroad,
  ripples: paintRipples,
  foam: paintFoam,
  sandstone: () => paintRock({ blocks: [9, 3], chips: [17, 26], bedding: 1 }),
  granite: () => paintRock({ blocks: [7, 4], chips: [23, 16], bedding: 0.2 }),
  basalt: () => paintRock({ blocks: [24, 2], chips: [24, 14], bedding: 0.12 }),
} as const;

export type ImageName = keyof typeof PAINTERS;

/** Images are kept for good, so that materials share one copy on the GPU. */
export const painted = new Map<ImageName, Pixels>();

/** It is painted now, unless it has been already. */
export function imageOf(name: ImageName): Pixels {
  const image = painted.get(name) ?? PAINTERS[name]();
  painted.set(name, image);
  return image;
}
