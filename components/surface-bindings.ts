import type { SurfaceFunction } from '../assets/geometry/material.js';
import type { Resources, Slots } from '../engine/gpu/bindings.js';
import type { Gpu } from '../engine/gpu/gpu.js';

/**
 * What a surface function binds besides its `textures`, such as what a render feature fills.
 * @experimental
 */
export interface SurfaceBindings {
  /** Each is declared in WGSL under its key. */
  readonly slots: Slots;
  /** It is asked whenever the material is drawn with, so keep what it gives. */
  resources(gpu: Gpu): Resources<Slots>;
}

/**
 * By surface function. Set it before the material is first drawn.
 * @experimental
 */
export const surfaceBindings = new WeakMap<SurfaceFunction, SurfaceBindings>();
