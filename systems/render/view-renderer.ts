import { type RenderSettingsState, VIEWS } from '../../components/render-settings.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';
import { type LightResources, LightUniforms, type SceneLights } from './lighting/light-uniforms.js';
import { bloom } from './passes/bloom.js';
import { lightSurfaces } from './passes/deferred.js';
import { gather } from './passes/denoise.js';
import { drawOpaque } from './passes/gbuffer.js';
import { drawBlended } from './passes/oit.js';
import { findOcclusion } from './passes/ssao.js';
import { traceRays } from './passes/ssr.js';
import { antialias, jitterOf } from './passes/taa.js';
import type { Frame } from './passes/tone-map.js';
import { PRESETS } from './quality.js';
import { NEEDS } from './scene/materials.js';
import type { Scene } from './scene/scene.js';
import { DEPTH, type History, type PassContext, RADIANCE, type Target, Targets } from './targets.js';
import { type Frustum, View, type ViewTiming } from './view.js';

const LAYER: Target = { ...RADIANCE, name: 'layer' };

/** Draws a scene through a frustum. The camera has one of these, and the probes share another. */
export class ViewRenderer {
  readonly #gpu: Gpu;
  readonly #scene: Scene;
  readonly #view: View;
  readonly #light: LightUniforms;
  #targets: Targets | undefined;
  #frames = 0;

  constructor(gpu: Gpu, scene: Scene, label: string) {
    this.#gpu = gpu;
    this.#scene = scene;
    this.#view = new View(gpu, label);
    this.#light = new LightUniforms(gpu);
  }

  /** Only the passes that need no earlier frame, as for a probe's face. */
  drawPlain(frustum: Frustum, sceneLights: SceneLights, time: number): GpuTexture {
    const { context, light } = this.#begin(frustum, sceneLights, { time });
    const radiance = context.targets.get(RADIANCE);
    lightSurfaces(context, radiance, { light });
    drawBlended(context, this.#scene, light, radiance);
    return radiance;
  }

  /** A whole frame. Unless it `continues` the last, nothing of that one is used. */
  draw(frustum: Frustum, sceneLights: SceneLights, time: number, continues: boolean): Frame {
    const { settings } = sceneLights;
    this.#frames = continues ? this.#frames + 1 : 0;
    const jitter = settings.antialias ? jitterOf(this.#frames) : undefined;
    const timing = { time, frame: this.#frames, jitter, continues };
    const { context, light } = this.#begin(frustum, sceneLights, timing, settings.tierSplit);
    const radiance = context.targets.history(RADIANCE);
    const gathered = this.#gather(context, settings, light, radiance);
    lightSurfaces(context, radiance.current, { light, gathered });
    const blendedMotion = drawBlended(context, this.#scene, light, radiance.current);

    // Rays go on reading the whole picture while one layer of it is shown.
    let shown = radiance.current;
    if (settings.view !== 'final') {
      shown = context.targets.get(LAYER);
      lightSurfaces(context, shown, { light, gathered, layer: settings.view });
    }
    if (settings.antialias) shown = antialias(context, shown, settings.view === 'final' ? blendedMotion : undefined);
    const glow = settings.bloom > 0 && settings.view === 'final' ? bloom(context, shown) : undefined;
    const grade = {
      exposure: settings.exposure,
      bloom: settings.bloom,
      contrast: settings.contrast,
      saturation: settings.saturation,
    };
    return {
      radiance: shown,
      depth: context.targets.get(DEPTH),
      glow,
      grade,
      isData: VIEWS.indexOf(settings.view) >= VIEWS.indexOf('coverage'),
    };
  }

  #begin(
    frustum: Frustum,
    sceneLights: SceneLights,
    timing: ViewTiming,
    tierSplit = 0,
  ): { context: PassContext; light: LightResources } {
    const { quality, fullResolutionRays } = sceneLights.settings;
    const rayStride = fullResolutionRays ? 1 : 2;
    let targets = this.#targets;
    if (!(targets?.width === frustum.width && targets.height === frustum.height && targets.rayStride === rayStride)) {
      targets?.free();
      targets = new Targets(this.#gpu, frustum.width, frustum.height, rayStride);
      this.#targets = targets;
    }
    targets.nextFrame(timing.continues ?? false);
    this.#view.update(frustum, timing);
    const context = { gpu: this.#gpu, view: this.#view, targets };
    drawOpaque(context, this.#scene, PRESETS[quality].lodPixels);
    return { context, light: this.#light.upload(this.#view, sceneLights, tierSplit) };
  }

  /** Screen-space reflections and occlusion, where a material in view has a use for them. */
  #gather(
    context: PassContext,
    settings: RenderSettingsState,
    light: LightResources,
    radiance: History,
  ): GPUTextureView | undefined {
    const { raySteps, occlusionSamples } = PRESETS[settings.quality];
    const needs = this.#scene.meshes.needs | this.#scene.instanced.needs;
    let rays: GPUTextureView | undefined;
    if (settings.screenSpace && needs & NEEDS.rays) {
      // With no previous frame, this one stands in for it, so that reflections are there from the first.
      if (!radiance.continues) lightSurfaces(context, radiance.previous, { light });
      const missesLookUp = settings.view === 'final';
      rays = traceRays(context, { light, previous: radiance.previous.view, steps: raySteps, missesLookUp });
    }
    const occlusion =
      settings.ambientOcclusion && needs & NEEDS.occlusion ? findOcclusion(context, occlusionSamples) : undefined;
    return rays || occlusion ? gather(context, rays, occlusion) : undefined;
  }
}
