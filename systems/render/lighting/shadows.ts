import { vec3 } from 'gl-matrix';
import type { Box } from '../../../assets/geometry/bounds.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { Preset } from '../quality.js';
import type { Scene } from '../scene/scene.js';
import type { Frustum } from '../view.js';
import { cascadeSpheres, type Sphere, shadowFrustum } from './cascades.js';
import { MAX_CASCADES } from './layout.js';
import type { Directional } from './lights.js';
import { ShadowLayers } from './shadow-layers.js';
import { ShadowMap, type Viewer } from './shadow-map.js';
import type { SunPace } from './sun-pace.js';

interface ShadowFrame {
  readonly sun: Directional | undefined;
  readonly camera: Frustum;
  readonly preset: Pick<Preset, 'shadowSize' | 'cascades' | 'lodPixels' | 'framesPerSunMap'>;
  readonly pace: SunPace;
  readonly time: number;
  /** Whether the previous frame was drawn, and looked much the same. */
  readonly continues: boolean;
}

/** Cascades from this one on take turns, so that only one of them is drawn in a frame. */
const FIRST_SLOW_CASCADE = 2;
/** The order in which cascades are turned to a gliding sun. A step shows most in the finest. */
const SUN_TURNS = [0, 1, 0, 2, 0, 1, 0, 3];

/** The sun's cascaded shadow maps (CSM), for one camera. */
export class Shadows {
  /** Those of the camera, finest first. */
  cascades: readonly ShadowMap[] = [];
  /** It is replaced when its size changes. */
  layers: ShadowLayers;
  readonly #gpu: Gpu;
  readonly #scene: Scene;
  /** The last is for whichever probe is being captured. */
  #sunMaps: readonly ShadowMap[] = [];
  /** Of the scene, when the cascades were last placed. */
  bounds: Box = { min: [0, 0, 0], max: [0, 0, 0] };
  /** Whether some of the scene may lie beyond the cascades. */
  fallsShort = false;
  #turn = 0;

  constructor(gpu: Gpu, scene: Scene) {
    this.#gpu = gpu;
    this.#scene = scene;
    this.layers = new ShadowLayers(gpu, 0);
  }

  get maps(): GPUTextureView {
    return this.layers.texture.part({ dimension: '2d-array' });
  }

  draw({ sun, camera, preset, time, continues, pace }: ShadowFrame): void {
    const before = this.cascades.length;
    this.cascades = [];
    if (this.layers.size !== preset.shadowSize) {
      this.free();
      this.layers = new ShadowLayers(this.#gpu, preset.shadowSize);
    }
    if (!sun?.castShadow) return;
    this.bounds = this.#scene.bounds();
    if (!Number.isFinite(vec3.distance(this.bounds.min, this.bounds.max))) return;
    if (this.#sunMaps.length === 0) {
      const length = MAX_CASCADES + 1;
      const first = this.layers.claim(length);
      this.#sunMaps = Array.from({ length }, (_, index) => new ShadowMap(this.#gpu, this.#scene, first + index));
    }
    const spheres = cascadeSpheres(camera, this.bounds, sun, preset.cascades);
    this.cascades = this.#sunMaps.slice(0, spheres.length);
    this.fallsShort = spheres.every(({ radius }) => 2 * radius < vec3.distance(this.bounds.min, this.bounds.max));
    this.#turn++;
    const pixel = camera.perspective ? (2 * camera.halfHeight) / camera.height : 0;
    const viewer = { origin: camera.origin, errorPerMetre: preset.lodPixels * pixel };
    const turned = SUN_TURNS[(this.#turn / preset.framesPerSunMap) % SUN_TURNS.length];
    for (const [index, layer] of this.cascades.entries()) {
      const held = continues && index < before && layer.frustum?.forward;
      if (held && index !== turned && index >= FIRST_SLOW_CASCADE && (this.#turn + index) % 2 === 0) continue;
      const toSun = held ? vec3.negate([0, 0, 0], held) : undefined;
      const keeps = index !== turned && pace.mayKeep(toSun);
      this.#cover(layer, spheres[index], keeps ? (toSun as vec3) : sun.direction, time, viewer);
    }
  }

  /** The cascades for a probe, which may lie anywhere: its own, then the camera's three widest. Call it after `draw`. */
  drawAround(sphere: Sphere, sun: Directional | undefined, time: number): ShadowMap[] {
    if (!sun || this.cascades.length === 0) return [];
    const own = this.#sunMaps[MAX_CASCADES];
    this.#cover(own, sphere, sun.direction, time);
    return [own, ...this.cascades.slice(-3)];
  }

  free(): void {
    for (const map of this.#sunMaps) map.free();
    this.#sunMaps = [];
    this.#gpu.free(this.layers.texture);
  }

  #cover(map: ShadowMap, sphere: Sphere, toSun: Readonly<vec3>, time: number, viewer?: Viewer): void {
    map.draw(this.layers, shadowFrustum(sphere, toSun, this.bounds, this.layers.size), time, viewer);
  }
}
