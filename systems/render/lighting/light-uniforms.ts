import { mat4, vec3 } from 'gl-matrix';
import type { RenderSettingsState } from '../../../components/render-settings.js';
import type { Resources } from '../../../engine/gpu/bindings.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { linearSampler } from '../../../engine/gpu/stock.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { Uniforms, type UniformsOf } from '../../../engine/gpu/uniforms.js';
import { clipMatrix, type Frustum, type View } from '../view.js';
import { type LIGHT_SLOTS, LIGHTING } from './layout.js';
import type { Directional } from './lights.js';
import type { ShadowMap } from './shadow-map.js';
import type { Volume } from './volumes.js';

/** All the light that a picture is drawn in. */
export interface SceneLights {
  readonly settings: RenderSettingsState;
  readonly directionals: readonly Directional[];
  readonly cascades: readonly ShadowMap[];
  readonly shadowMaps: GPUTextureView;
  readonly probeRanks: readonly (readonly Volume[])[];
  readonly environment: GpuTexture;
  readonly background: GPUTextureView;
  readonly reflectance: GPUTextureView;
  readonly showsSunDisc: boolean;
  /** Whether it is a probe's face. */
  readonly isCapture?: boolean;
}

export type LightResources = Resources<typeof LIGHT_SLOTS> & { readonly background: GPUTextureView };

/** The disc's radiance for each lux. The true figure, some 15,000, would flood the bloom. */
const SUN_DISC_GAIN = 60;
/** Rounding must not put a wall that lies on a box's side outside the box. */
const SMALLEST_BLEND_METRES = 0.02;

const frame = new Float64Array(16);

/** Puts `SceneLights` on the GPU, relative to one view. */
export class LightUniforms {
  readonly #gpu: Gpu;
  readonly #uniforms: UniformsOf<typeof LIGHTING>;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#uniforms = new Uniforms(gpu, LIGHTING);
  }

  upload(view: View, sceneLights: SceneLights, isCamera: boolean): LightResources {
    const { settings, directionals, cascades, environment, shadowMaps, reflectance, background } = sceneLights;
    const { origin } = view.frustum;
    const uniforms = this.#uniforms;
    for (const [index, { direction, color }] of directionals.entries()) {
      uniforms.set({ directions: direction, colors: color }, index);
    }
    for (const [index, cascade] of cascades.entries()) {
      const frustum = cascade.frustum as Frustum;
      const { halfHeight, width, height, near, far } = frustum;
      const texelMetres = (2 * halfHeight) / height;
      const measures = [texelMetres, cascade.index, (texelMetres * width) / height, far - near];
      uniforms.set({ shadowClips: clipMatrix(frustum, origin), cascades: measures }, index);
    }
    this.#setProbes(sceneLights, origin);
    const sun = sceneLights.showsSunDisc ? directionals.at(0) : undefined;
    const fogDepth = Math.min((settings.fogBase - origin[1]) / settings.fogHeight, 20);
    uniforms.set({
      directionalCount: directionals.length,
      cascadeCount: cascades.length,
      sunDisc: vec3.scale([0, 0, 0], sun?.color ?? [0, 0, 0], SUN_DISC_GAIN),
      fogDensity: settings.fog * Math.exp(Math.max(fogDepth, -60)),
      fogHeight: Math.min(settings.fogHeight, 1e30),
      fogTint: settings.fogTint,
      skyReflects: settings.sky,
      splitPixels: isCamera ? settings.tierSplit * view.frustum.width : 0,
      tracesRays: isCamera,
      roughestLevel: environment.levels - 1,
      exposure: settings.exposure,
    });
    const gpu = this.#gpu;
    return {
      lighting: uniforms.upload(),
      environment: environment.part({ dimension: 'cube-array' }),
      trilinear: linearSampler(gpu),
      shadowSampler: gpu.sampler({ compare: 'greater-equal', magFilter: 'linear', minFilter: 'linear' }),
      shadowMaps,
      reflectance,
      background,
    };
  }

  free(): void {
    this.#gpu.free(this.#uniforms.buffer);
  }

  #setProbes({ probeRanks, isCapture, settings }: SceneLights, origin: Readonly<vec3>): void {
    let probeCount = 0;
    let rankEnds = 0;
    for (const rank of probeRanks) {
      for (const { values, inverse, capturedFrom, eye, cube } of rank) {
        const probe = {
          probeFrames: mat4.translate(frame, inverse, origin),
          probeBoxes: [
            ...values.size.map((side) => Math.abs(side) / 2 + 1e-3),
            Math.max(values.blend, SMALLEST_BLEND_METRES),
          ],
          probeCubes: [...vec3.subtract([0, 0, 0], capturedFrom ?? eye, origin), capturedFrom ? cube : -1],
        };
        this.#uniforms.set(probe, probeCount++);
      }
      rankEnds |= 1 << (probeCount - 1);
    }
    this.#uniforms.set({ probeCount, rankEnds, diffuseProbes: isCapture && settings.bouncedLight ? 0 : probeCount });
  }
}
