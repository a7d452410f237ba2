import type { CameraFrame } from '../camera-frame.js';
import { lent } from '../lent.js';
import type { ShadowLayers } from '../lighting/shadow-layers.js';
import type { ShadowMap } from '../lighting/shadow-map.js';
import type { SunPace } from '../lighting/sun-pace.js';
import type { Frustum } from '../view.js';
import { SUN_BUDGETS } from './budgets.js';
import { holds, horizonFrustum, regionAround } from './horizon-frustum.js';

/** A map is drawn at most once in so many frames: while the sun glides, once it has been set, and for anything else. */
const PAUSE_FRAMES = { gliding: 96, sun: 4, other: 16 } as const;

/** The cached shadow maps that lie beyond a camera's cascades. A scene that the cascades hold has none. */
export class Horizon {
  readonly #frame: CameraFrame;
  #layers: ShadowLayers | undefined;
  #maps: ShadowMap[] = [];
  /** How many of them were in use in the frame before. */
  #used = 0;
  #turn = 0;

  constructor(frame: CameraFrame) {
    this.#frame = frame;
  }

  /** Brings the maps up to date, and adds them to the camera's cascades. */
  draw(pace: SunPace): void {
    const { gpu, scene, shadows, continues, time } = this.#frame;
    const { layers } = shadows;
    if (layers !== this.#layers) this.free();
    this.#layers = layers;
    const frustums = this.#frustums();
    this.#turn++;
    for (const [index, frustum] of frustums.entries()) {
      this.#maps[index] ??= new lent.ShadowMap(gpu, scene, layers.claim(1));
      const map = this.#maps[index];
      const sunIsStill = [0, 1, 2].every((axis) => frustum.forward[axis] === map.frustum?.forward[axis]);
      const [x, y, z] = Array.from(map.frustum?.forward ?? []);
      const pause = pace.mayKeep([-x, -y, -z]) ? 'gliding' : sunIsStill ? 'other' : 'sun';
      const isItsTurn = (this.#turn + 2 * index + 1) % PAUSE_FRAMES[pause] === 0;
      if (isItsTurn || !continues || index >= this.#used) map.draw(layers, frustum, time);
    }
    this.#used = frustums.length;
    shadows.cascades = [...shadows.cascades, ...this.#maps.slice(0, this.#used)];
  }

  free(): void {
    for (const map of this.#maps.splice(0)) map.free();
    this.#used = 0;
  }

  #frustums(): Frustum[] {
    const { shadows, settings, view } = this.#frame;
    const { cascades, bounds } = shadows;
    const widest = cascades.at(-1)?.frustum;
    if (!widest || holds(widest, bounds)) return [];
    // The wide cascades may be a frame behind the sun.
    const finest = cascades[0].frustum as Frustum;
    const centre = (view.frustum.perspective ? view.frustum : widest).origin;
    const frustums: Frustum[] = [];
    for (const reach of SUN_BUDGETS[settings.quality].horizons) {
      const region = reach > widest.halfHeight && regionAround(centre, reach, bounds);
      if (!region) continue;
      frustums.push(horizonFrustum(finest, region, bounds));
      if ([0, 2].every((axis) => region.min[axis] === bounds.min[axis] && region.max[axis] === bounds.max[axis])) break;
    }
    return frustums;
  }
}
