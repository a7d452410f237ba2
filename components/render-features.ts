// How a plugin draws without importing the renderer. With no renderer, nobody calls its feature.
import { check } from '../engine/check/check.js';
import { is } from '../engine/check/is.js';
import type { Entity } from '../engine/ecs/handle.js';
import { defineResource } from '../engine/ecs/keys.js';
import type { Resources, Slots } from '../engine/gpu/bindings.js';
import type { Gpu } from '../engine/gpu/gpu.js';
import type { Attachment, Constants, DrawCounts, Workgroups } from '../engine/gpu/passes.js';
import type { GpuTexture, TextureFormat, TextureOptions } from '../engine/gpu/texture.js';
import type { Vec3 } from '../engine/math/types.js';
import type { RenderSettingsState } from './render-settings.js';

/**
 * The phases of a frame, in order. `prepare` runs once, and the others once for each camera.
 * @experimental
 */
export const RENDER_PHASES = ['prepare', 'shadows', 'gbuffer', 'lighting', 'blended', 'hdr', 'display'] as const;

/**
 * A part of the frame, in which passes run.
 * @experimental
 */
export type RenderPhase = (typeof RENDER_PHASES)[number];

/**
 * What the renderer can bind for a shader, with the WGSL that reads it. Each of the others brings `view` too.
 * @experimental
 */
export type FrameInput = 'view' | 'depth' | 'gbuffer' | 'lights' | 'color';

/**
 * WGSL, and what it is given. It holds nothing of any device, so make it once.
 * @experimental
 */
export interface Shader<S extends Slots = Slots> {
  /** One `@compute` function, or one `@fragment` function. With no `@vertex` function, that takes a `Pixel` of the screen. */
  readonly wgsl: string;
  /** What errors and profiles call it. Default: the name of its pass. */
  readonly name?: string;
  readonly reads?: readonly FrameInput[];
  /** Its own bindings, from `slot`. Each is declared in WGSL under its key. */
  readonly slots?: S;
  /** As a material's `alphaMode`, or as WebGPU has it. Default: it replaces what is there. */
  readonly blend?: 'blend' | 'additive' | 'premultiplied' | GPUBlendState;
  /** Whether the scene's depth hides it, and whether it writes that depth too. Not in `display`. Default: neither. */
  readonly depth?: 'test' | 'write';
  /** Default: a list of triangles, seen from both sides. */
  readonly primitive?: GPUPrimitiveState;
}

/**
 * How much `frame.draw` draws, and where.
 * @experimental
 */
export interface DrawOptions extends DrawCounts {
  /** Default: the frame's colour. For `gbuffer`, the shader returns `gbufferOutput(...)`, and writes depth. */
  readonly into?: Attachment | readonly Attachment[] | 'gbuffer';
  /** Whether what it draws into is zeroed first. Default: only if the draw replaces every pixel anyway. */
  readonly clear?: boolean;
  readonly constants?: Constants;
}

/**
 * How much `frame.compute` runs.
 * @experimental
 */
export interface ComputeOptions {
  /** A buffer holds the three counts, as for WebGPU's `dispatchWorkgroupsIndirect`. */
  readonly workgroups: Workgroups | GPUBuffer;
  readonly constants?: Constants;
}

/**
 * A texture that each view has one of. It is made when first asked for, and again after a resize.
 * @experimental
 */
export interface RenderTarget {
  readonly name: string;
  readonly format: TextureFormat;
  /** Whether it has one texel for each SSR ray, which is one for four pixels by default. */
  readonly coarse?: boolean;
  /** Whether compute shaders write it. */
  readonly storage?: boolean;
  /** Overrides, given the size that it would have. */
  readonly shape?: (width: number, height: number) => Partial<TextureOptions>;
}

/**
 * A target as it is in this frame, and as it was in the last.
 * @experimental
 */
export interface TargetHistory {
  readonly current: GpuTexture;
  readonly previous: GpuTexture;
  /** Whether `previous` holds the frame just before this one. */
  readonly continues: boolean;
}

/**
 * Where a view is and what it sees. Shaders work in "relative" space: the world's axes, from `origin`.
 * @experimental
 */
export interface Frustum {
  readonly origin: ArrayLike<number> & Iterable<number>;
  readonly right: ArrayLike<number> & Iterable<number>;
  readonly up: ArrayLike<number> & Iterable<number>;
  readonly forward: ArrayLike<number> & Iterable<number>;
  readonly perspective: boolean;
  /** Half the picture's height: in metres, or with perspective, in metres for each metre of distance. */
  readonly halfHeight: number;
  readonly near: number;
  /** With perspective, nothing is too far. */
  readonly far: number;
  /** With perspective, what lies wholly beyond this is culled. */
  readonly reach?: number;
  readonly width: number;
  readonly height: number;
}

/**
 * The parts of the light that a pass can supply.
 * @experimental
 */
export type LightRole = 'sun' | 'clouds' | 'lamps' | 'indirect' | 'air' | 'worldRays';

/**
 * The WGSL functions of one role, which lit shaders are compiled with, and the bindings that they read. Make it once.
 * @experimental
 */
export interface LightPart {
  readonly slots: Slots;
  readonly wgsl: string;
}

/**
 * What a pass draws with: one view of one frame. The object is reused, so keep nothing from it.
 * @experimental
 */
export interface RenderFrame {
  readonly gpu: Gpu;
  readonly settings: Readonly<RenderSettingsState>;
  /** Game seconds. */
  readonly time: number;
  /** Undefined for a probe's face. In `prepare`, it is the camera that the world streams in for. */
  readonly camera: Entity | undefined;
  /** Where the view is in the world. Shaders work relative to it. */
  readonly origin: Vec3;
  readonly frustum: Frustum;
  /** The frame itself, or for a face of a probe, that of the camera which it is drawn for. */
  readonly cameraFrame: RenderFrame;
  /** Whether the frame before was drawn, and looked much the same. */
  readonly continues: boolean;
  /** Whether `settleScene` waits for it, so that work which is spread over frames is to be done at once. */
  readonly isSettling: boolean;
  /** The pixels that the scene is shaded at. */
  readonly width: number;
  readonly height: number;
  /** The picture so far: radiance from the `lighting` pass on, and sRGB after `tone map`. Set it to swap in another. */
  color: GpuTexture;
  target(target: RenderTarget): GpuTexture;
  /** Two textures that swap in each frame. Fill `current`. */
  history(target: RenderTarget): TargetHistory;
  /** The target of that name, if an earlier pass of this frame asked for it. */
  find(name: string): GpuTexture | undefined;
  /** A storage buffer for this view, which starts as zeros, and is made again after a resize, or for another size. */
  storage(name: string, bytes: number): GPUBuffer;
  /** What a pass keeps for this view from frame to frame. It is made at first use, and freed with the view. */
  keep<Kept extends { free(): void }>(Kind: new (frame: this) => Kept): Kept;
  /** Lights the rest of this frame with a part, in place of any that had its role. */
  supply(role: LightRole, part: LightPart, resources: Resources<Slots>): void;
  /** With no `@vertex` function, it covers the target. A shader may read the colour that it draws on. */
  draw<S extends Slots>(shader: Shader<S>, resources?: Resources<S>, options?: DrawOptions): void;
  compute<S extends Slots>(shader: Shader<S>, resources: Resources<S>, options: ComputeOptions): void;
}

/**
 * One step of a frame.
 * @experimental
 */
export interface RenderPass<Frame = RenderFrame> {
  /** What profiles, errors and other passes call it. */
  readonly name: string;
  readonly phase: RenderPhase;
  /** Names of passes in the same phase, as for systems. One that ends in `?` may be absent. */
  readonly before?: readonly string[];
  readonly after?: readonly string[];
  /** Whether it runs for the faces of probes too, which have the phases from `gbuffer` to `blended`. Default: false. */
  readonly probes?: boolean;
  run(frame: Frame): void;
  /** Frees what the feature made, when it is removed. All is freed anyway when the device goes. */
  dispose?(): void;
}

/**
 * Makes what it needs on a device, and returns its passes. It is called again when a lost device is replaced.
 * @experimental
 */
export type RenderFeature = (gpu: Gpu) => readonly RenderPass[];

/**
 * What the `RenderFeatures` resource holds.
 * @experimental
 */
export interface RenderFeatureList {
  /** In the order that they were added. The array is replaced when they change. */
  readonly all: readonly RenderFeature[];
  /** Returns a function that removes it. */
  add(feature: RenderFeature): () => void;
}

function createFeatureList(): RenderFeatureList {
  const list = {
    all: [] as readonly RenderFeature[],
    add(feature: RenderFeature) {
      check('A render feature', feature, is.function);
      list.all = [...list.all, feature];
      return () => {
        list.all = list.all.filter((other) => other !== feature);
      };
    },
  };
  return list;
}

/**
 * What plugins add to the frame. Every world has it.
 * @experimental
 */
export const RenderFeatures = defineResource('RenderFeatures', { create: createFeatureList });
