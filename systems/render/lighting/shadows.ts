import { vec3 } from 'gl-matrix';
import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { Texture } from '../../../engine/gpu/texture.js';
import { smallestCaster } from '../scene/drawables.js';
import { Painter } from '../scene/pipelines.js';
import type { Bounds, Scene } from '../scene/scene.js';
import type { Preset } from '../settings.js';
import { DEPTH } from '../targets.js';
import { type Lens, View } from '../view.js';
import { type Ball, cascadeBalls, shadowLens } from './cascades.js';
import { MAX_CASCADES } from './layout.js';
import type { Directional } from './lights.js';

/** One layer of the shadow maps. */
export interface Cascade {
  readonly layer: number;
  readonly view: View;
  /** Whether the layer holds nothing, an older scene, or the present one. */
  state: 'empty' | 'stale' | 'fresh';
}

export interface ShadowFrame {
  readonly sun: Directional | undefined;
  readonly camera: Lens;
  readonly preset: Preset;
  readonly time: number;
  /** Whether the previous frame was drawn, and looked much the same. */
  readonly continues: boolean;
}

/** Cascades from this one on take turns, so that only one of them is drawn in a frame. */
const FIRST_SLOW_CASCADE = 2;
/** How far an instance's level of detail may stray in a shadow map. */
const DETAIL_TEXELS = 1;

/** The sun's shadow maps. A cascade is drawn again only when it has moved, or something large enough to show in it has. */
export class Shadows {
  /** Those of the camera, finest first. */
  cascades: readonly Cascade[] = [];
  readonly #gpu: Gpu;
  readonly #scene: Scene;
  /** The last is for whichever probe is being captured. */
  readonly #layers: readonly Cascade[];
  #maps: Texture;
  #bounds: Bounds = { low: [], high: [] };
  #turn = 0;

  constructor(gpu: Gpu, scene: Scene) {
    this.#gpu = gpu;
    this.#scene = scene;
    this.#layers = Array.from({ length: MAX_CASCADES + 1 }, (_, layer) => {
      return { layer, view: new View(gpu, `shadow cascade ${layer}`), state: 'empty' };
    });
    this.#maps = this.#allocate(1);
  }

  get maps(): GPUTextureView {
    return this.#maps.part({ dimension: '2d-array' });
  }

  /** Call it in every frame, drawn or not. */
  noteChanges(): void {
    for (const cascade of this.#layers) {
      if (cascade.state === 'fresh' && this.#scene.largestChange >= smallestCaster(cascade.view.lens))
        cascade.state = 'stale';
    }
  }

  draw({ sun, camera, preset, time, continues }: ShadowFrame): void {
    this.cascades = [];
    if (!sun?.castShadow) return;
    this.#bounds = this.#scene.bounds();
    if (!Number.isFinite(vec3.distance(this.#bounds.low, this.#bounds.high))) return;
    if (this.#maps.width !== preset.shadowSize) {
      this.#gpu.free(this.#maps);
      this.#maps = this.#allocate(preset.shadowSize);
    }
    const balls = cascadeBalls(camera, this.#bounds, sun, preset.cascades);
    this.cascades = this.#layers.slice(0, balls.length);
    this.#turn++;
    for (const cascade of this.cascades) {
      const { layer, state } = cascade;
      const waits = continues && state !== 'empty' && layer >= FIRST_SLOW_CASCADE && (this.#turn + layer) % 2 === 0;
      if (!waits) this.#cover(cascade, balls[layer], sun, time);
    }
  }

  /** The cascades for a probe, which may lie anywhere: its own, then the camera's widest. Call it after `draw`. */
  drawAround(ball: Ball, { sun, time }: ShadowFrame): Cascade[] {
    if (!sun || this.cascades.length === 0) return [];
    const own = this.#layers[MAX_CASCADES];
    this.#cover(own, ball, sun, time);
    return [own, ...this.cascades.slice(-1)];
  }

  #cover(cascade: Cascade, ball: Ball, sun: Directional, time: number): void {
    const { view, layer } = cascade;
    const lens = shadowLens(ball, sun.direction, this.#bounds, this.#maps.width);
    if (cascade.state === 'fresh' && isSame(lens, view.lens)) return;
    cascade.state = 'fresh';
    view.aim(lens, { time });
    const gpu = this.#gpu;
    const scene = this.#scene;
    scene.meshes.cull(view, 'shadow');
    scene.instanced.select(view, 'shadow');
    scene.instanced.cull(view, { detailPixels: DETAIL_TEXELS });
    const target = this.#maps.part({ dimension: '2d', layer, layerCount: 1 });
    const pass = gpu.renderPass('shadows', {
      colorAttachments: [],
      depthStencilAttachment: { view: target, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'store' },
    });
    scene.draw(new Painter(gpu, pass, 'shadow'), view);
  }

  #allocate(size: number): Texture {
    for (const cascade of this.#layers) cascade.state = 'empty';
    const usage = TEXTURE.sampled | TEXTURE.attachment;
    const layers = this.#layers.length;
    return this.#gpu.texture('shadow maps', { width: size, height: size, format: DEPTH.format, layers, usage });
  }
}

function isSame(a: Lens, b: Lens): boolean {
  const sameSize = a.halfHeight === b.halfHeight && a.near === b.near;
  return sameSize && vec3.exactEquals(a.origin, b.origin) && vec3.exactEquals(a.forward, b.forward);
}
