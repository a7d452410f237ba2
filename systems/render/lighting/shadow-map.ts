import { vec3 } from 'gl-matrix';
import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { type Casters, smallestCaster } from '../scene/culling.js';
import { drawLists, SHADOW } from '../scene/pipelines.js';
import type { Scene } from '../scene/scene.js';
import { DEPTH } from '../targets.js';
import { type Frustum, View } from '../view.js';
import type { ShadowLayers } from './shadow-layers.js';

/** How far a LOD may stray in a shadow map. */
const LOD_TEXELS = 1;

/** The camera that a map is drawn for. */
export interface Viewer {
  readonly origin: Readonly<vec3>;
  /** How far its levels of detail may stray, for each metre of distance. */
  readonly errorPerMetre: number;
}

/**
 * One layer of the shadow maps. It is drawn again only when its frustum changes, or something large enough to show in it
 * does. What has never moved is cached, so that a walking figure does not cost the landscape's triangles.
 */
export class ShadowMap {
  readonly index: number;
  /** What it was last drawn through. */
  frustum: Frustum | undefined;
  readonly #gpu: Gpu;
  readonly #scene: Scene;
  readonly #views: Record<Casters, View>;
  /** Whether a change shows in it since it was drawn. */
  readonly #stale: Record<Casters, boolean> = { still: false, moving: false };
  #cache: GpuTexture | undefined;
  #cacheIsCurrent = false;

  constructor(gpu: Gpu, scene: Scene, index: number) {
    this.#gpu = gpu;
    this.#scene = scene;
    this.index = index;
    this.#views = { still: new View(gpu, 'still shadows'), moving: new View(gpu, 'moving shadows') };
    scene.shadowChanges.listeners.add(this.#noteChanges);
  }

  readonly #noteChanges = (): void => {
    if (!this.frustum) return;
    const { shadowChanges } = this.#scene;
    this.#stale.still ||= shadowChanges.showIn(this.#views.still, 'still');
    this.#stale.moving ||= shadowChanges.showIn(this.#views.still, 'moving');
  };

  free(): void {
    this.#gpu.free(this.#cache);
    this.#scene.shadowChanges.listeners.delete(this.#noteChanges);
    for (const view of Object.values(this.#views)) this.#scene.free(view);
  }

  draw(layers: ShadowLayers, frustum: Frustum, time: number, viewer?: Viewer): void {
    if (this.frustum && isSame(frustum, this.frustum) && !this.#stale.still) {
      if (!this.#stale.moving) return;
    } else {
      this.#cacheIsCurrent = false;
    }
    this.frustum = frustum;
    Object.assign(this.#stale, { still: false, moving: false });
    if (viewer) {
      const seenFrom = [...vec3.subtract([0, 0, 0], viewer.origin, frustum.origin), viewer.errorPerMetre];
      for (const { uniforms } of Object.values(this.#views)) uniforms.set({ seenFrom });
    }
    const layer = layers.layer(this.index);
    if (this.#scene.shadowChanges.largestMover < smallestCaster(frustum)) {
      this.#drawCasters('still', layer, time);
      return;
    }

    const maps = layers.texture;
    const { width, height } = maps;
    const usage = TEXTURE.attachment | TEXTURE.copySource;
    this.#cache ??= this.#gpu.texture('still shadows', { width, height, format: DEPTH.format, usage });
    if (!this.#cacheIsCurrent) this.#drawCasters('still', this.#cache.view, time);
    this.#cacheIsCurrent = true;
    const target = { texture: maps.handle, origin: [0, 0, this.index] };
    this.#gpu.encoder.copyTextureToTexture({ texture: this.#cache.handle }, target, [width, height]);
    this.#drawCasters('moving', layer, time);
  }

  #drawCasters(casters: Casters, target: GPUTextureView, time: number): void {
    const gpu = this.#gpu;
    const view = this.#views[casters];
    view.update(this.frustum as Frustum, { time });
    const { lists } = this.#scene.cull(view, casters, LOD_TEXELS);
    const depthLoadOp = casters === 'still' ? 'clear' : 'load';
    const pass = gpu.renderPass('shadows', {
      colorAttachments: [],
      depthStencilAttachment: { view: target, depthClearValue: 0, depthLoadOp, depthStoreOp: 'store' },
    });
    drawLists(gpu, pass, SHADOW, lists);
  }
}

function isSame(a: Frustum, b: Frustum): boolean {
  const sameSize = a.halfHeight === b.halfHeight && a.width === b.width && a.near === b.near && a.far === b.far;
  return sameSize && vec3.exactEquals(a.origin, b.origin) && vec3.exactEquals(a.forward, b.forward);
}
