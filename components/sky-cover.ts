import { defineResource } from '../engine/ecs/keys.js';

/**
 * What a `SkyCover` paints from, and on.
 * @experimental
 */
export interface SkyCanvas {
  /** The `Sky`, without its own clouds, as a cube. */
  readonly clear: GPUTextureView;
  /** Whether that has changed since the last call, so that the faces must be painted. */
  readonly hasChanged: boolean;
  /** Six `rgba16float` layers for a compute shader to write, and the texels along a side. */
  readonly faces: GPUTextureView;
  readonly size: number;
}

/**
 * How a painted sky differs from the last. Bounced light and probes follow a gradual change at leisure.
 * @experimental
 */
export type SkyChange = 'none' | 'gradual' | 'sudden';

/**
 * Lets a plugin paint the sky that surfaces reflect and are lit by. The pass "sky" calls `paint` in each frame, and it
 * returns `none` unless it painted. The background stays clear, for the plugin to draw on.
 * @experimental
 */
export const SkyCover = defineResource<{ paint: ((canvas: SkyCanvas) => SkyChange) | null }>('SkyCover', {
  create: () => ({ paint: null }),
});
