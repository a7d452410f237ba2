import type { GrowingBuffer as Buffer } from '../../../engine/gpu/growing-buffer.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { Frustum, View } from '../view.js';
import type { LampShadows } from './lamp-shadows.js';
import { CLUSTER_CUTS, LAMP_SHADOW, LIGHT, SLICES } from './layout.js';
import type { LocalLights } from './local-lights.js';

const { BUFFER, GrowingBuffer, clamp, withRoom } = lent;

/** With more than this in view, the nearest are kept. */
const MAX_LIGHTS_IN_VIEW = 1024;

/** Covers the picture's jitter, as a share of its width. */
const MARGIN = 0.01;

/** Of the shaders' `Lamp`. */
const LAMP_WORDS = LIGHT.words + LAMP_SHADOW.words;

/**
 * Sorts lights into the clusters of a view. Each column, row and slice of the frustum has a mask of the lights that
 * touch it, so a light costs a few dozen writes however many clusters it fills.
 */
export class Clusters {
  readonly lights: Buffer;
  /** The number of words in each mask, and then the masks. */
  readonly masks: Buffer;
  #words = 0;
  #records = new Float32Array(0);
  #masks = new Uint32Array(0);
  readonly #box = new Float64Array(6);

  constructor({ gpu }: Frame) {
    this.lights = new GrowingBuffer(gpu, 'lights', BUFFER.storage);
    this.masks = new GrowingBuffer(gpu, 'cluster masks', BUFFER.storage);
  }

  fill(view: View, all: LocalLights, shadows?: LampShadows): void {
    const seen = this.#inView(view, all);
    this.#words = Math.ceil(seen.length / 32);
    const maskLength = 1 + 3 * CLUSTER_CUTS * this.#words;
    this.#masks = withRoom(this.#masks, maskLength).fill(0);
    this.#masks[0] = this.#words;
    this.#records = withRoom(this.#records, LAMP_WORDS * seen.length).fill(0);
    const words = new Uint32Array(this.#records.buffer);
    const { origin } = view.frustum;
    for (let light = 0; light < seen.length; light++) {
      for (let word = 0; word < LIGHT.words; word++) {
        this.#records[LAMP_WORDS * light + word] = all.records[seen[light] + word] - (word < 3 ? origin[word] : 0);
      }
      const map = shadows?.mapOf(all, seen[light] / LIGHT.words);
      map?.write(this.#records, words, LAMP_WORDS * light + LIGHT.words, origin);
      this.#mark(light, view.frustum);
    }
    this.lights.upload(this.#records, LAMP_WORDS * seen.length);
    this.masks.upload(this.#masks, maskLength);
  }

  free(): void {
    this.lights.free();
    this.masks.free();
  }

  /** Where in `records` the lights that reach into the view lie. */
  #inView(view: View, { records, count }: LocalLights): number[] {
    const seen: number[] = [];
    const box = this.#box;
    for (let at = 0; at < LIGHT.words * count; at += LIGHT.words) {
      for (let axis = 0; axis < 3; axis++) box[axis] = records[at + axis];
      if (records[at + LIGHT.range] > 0 && view.sees(box.fill(records[at + LIGHT.range], 3), 0)) seen.push(at);
    }
    if (seen.length <= MAX_LIGHTS_IN_VIEW) return seen;
    return seen.sort((a, b) => view.distanceTo(records, a) - view.distanceTo(records, b)).slice(0, MAX_LIGHTS_IN_VIEW);
  }

  #mark(light: number, { right, up, forward, perspective, halfHeight, near, width, height }: Frustum): void {
    const records = this.#records;
    const at = LAMP_WORDS * light;
    const range = records[at + LIGHT.range];
    const along = (axis: Frustum['up']): number =>
      axis[0] * records[at] + axis[1] * records[at + 1] + axis[2] * records[at + 2];
    const nearest = Math.max(along(forward) - range, near);
    const farthest = Math.max(along(forward) + range, near);
    const across = (cut: number, centre: number, halfSpan: number): void => {
      const low = (centre - range) / (perspective ? (centre < range ? nearest : farthest) : 1);
      const high = (centre + range) / (perspective ? (centre > -range ? nearest : farthest) : 1);
      const toCut = (offset: number, margin: number): number => CLUSTER_CUTS * (offset / (2 * halfSpan) + 0.5 + margin);
      this.#markRun(light, cut, toCut(low, -MARGIN), toCut(high, MARGIN));
    };
    across(0, along(right), (halfHeight * width) / height);
    across(1, -along(up), halfHeight);
    this.#markRun(light, 2, sliceAt(nearest), sliceAt(farthest));
  }

  #markRun(light: number, axis: number, from: number, to: number): void {
    const last = clamp(Math.floor(to), 0, CLUSTER_CUTS - 1);
    for (let cut = clamp(Math.floor(from), 0, CLUSTER_CUTS - 1); cut <= last; cut++) {
      this.#masks[1 + (axis * CLUSTER_CUTS + cut) * this.#words + (light >> 5)] |= 1 << (light & 31);
    }
  }
}

function sliceAt(distance: number): number {
  return Math.log2(distance / SLICES.firstMetres) * SLICES.perDoubling;
}
