// What each quality preset spends.
import type { Quality } from '../../components/render-settings.js';

export interface Preset {
  /** Texels along a side of each shadow cascade. */
  readonly shadowSize: number;
  readonly cascades: number;
  /** While the sun glides, one cascade is turned to it in this many frames. */
  readonly framesPerSunMap: number;
  /** Texels along a side of a probe's face, and of the prefiltered sky's. */
  readonly probeSize: number;
  readonly residentProbes: number;
  /** Texels along a side of a face of the background. */
  readonly skySize: number;
  /** The most cells of the Hi-Z pyramid that a ray visits. */
  readonly raySteps: number;
  readonly occlusionSamples: number;
  /** How far a LOD may stray from the full shape, in pixels. */
  readonly lodPixels: number;
  /** Of texture filtering. A software adapter pays for each tap in full. */
  readonly anisotropy: { readonly hardware: number; readonly software: number };
}

export const PRESETS: Readonly<Record<Quality, Preset>> = {
  low: {
    shadowSize: 1024,
    cascades: 3,
    framesPerSunMap: 12,
    probeSize: 64,
    residentProbes: 4,
    skySize: 256,
    raySteps: 32,
    occlusionSamples: 4,
    lodPixels: 3,
    anisotropy: { hardware: 4, software: 1 },
  },
  medium: {
    shadowSize: 1536,
    cascades: 4,
    framesPerSunMap: 10,
    probeSize: 128,
    residentProbes: 8,
    skySize: 512,
    raySteps: 64,
    occlusionSamples: 6,
    lodPixels: 1.5,
    anisotropy: { hardware: 8, software: 2 },
  },
  high: {
    shadowSize: 2048,
    cascades: 4,
    framesPerSunMap: 6,
    probeSize: 256,
    residentProbes: 16,
    skySize: 1024,
    raySteps: 96,
    occlusionSamples: 12,
    lodPixels: 0.75,
    anisotropy: { hardware: 16, software: 8 },
  },
};

/** Screen-space reflections fade out between these two roughnesses. Beyond, the prefiltered tiers are as good. */
export const TRACED_ROUGHNESS = { full: 0.5, none: 0.65 } as const;
