import type { CameraFrame } from '../camera-frame.js';
import { lent } from '../lent.js';
import type { ShadowLayers } from '../lighting/shadow-layers.js';
import { Atlas } from './atlas.js';
import type { LampBudget } from './budgets.js';
import { FacePainter } from './face-painter.js';
import { coneSlope, facesOf, LampMap } from './lamp-map.js';
import { LIGHT, LIGHT_KIND } from './layout.js';
import type { LocalLights } from './local-lights.js';
import { facesWithMovers } from './movers.js';
import { type Claim, litPixels, SMALLEST_SIDE, shareAtlas } from './shadow-sizes.js';

const { CHANGE_RECORD } = lent;

/** Twice as many as a view shades. The rest are those that light least of the screen. */
const MOST_LAMPS = 2048;
/** Sizes are chosen again when the camera has gone this far, or a metre's pixels have changed by this share. */
const RESIZE = { metres: 0.5, share: 0.1 } as const;
/** A fitting's bounding sphere has a radius of up to this, and so many times the half diagonal of an area light. */
const FITTING = { metres: 0.7, perSize: 1.25 } as const;
/** A lamp that lights this share of the picture's height may be drawn in every frame, and a smaller one less often. */
const EVERY_FRAME_SHARE = 0.25;
const LONGEST_REST_FRAMES = 20;
/** A frame's budget ends early if its faces take more draw calls than this, on average. */
const DRAWS_PER_FACE = 16;
/** What a lamp's turn is weighted by. */
const URGENCY = { unmapped: 1e6, outdated: 1, other: 0.1, outOfView: 0.05 } as const;

interface Lamp extends Claim {
  pixels: number;
  faces: number;
  /** Its place in the lights' `records`. */
  at: number;
  map: LampMap | undefined;
  /** Whether the light has left its map behind. */
  hasMoved: boolean;
  /** The half size of the largest change among moving casters whose place was not recorded. */
  unplaced: number;
  /** The faces that showed moving casters when they were drawn. */
  moverFaces: number;
  /** The frames for which it has been due. */
  waited: number;
  /** The update of the scene in which it was last drawn. */
  drawnAt: number;
  /** The draw calls that it then took, as a multiple of what its faces are allowed. */
  cost: number;
  urgency: number;
}

const FRESH = {
  side: 0,
  map: undefined,
  hasMoved: false,
  unplaced: 0,
  moverFaces: 0,
  waited: 0,
  drawnAt: -Infinity,
  cost: 0,
  urgency: 0,
};

/** The shadow maps of all lamps, for one camera. A face is kept until its lamp moves, or something that shows in it does. */
export class LampShadows {
  readonly layers: ShadowLayers;
  readonly #budget: LampBudget;
  readonly #frame: CameraFrame;
  readonly #atlas: Atlas;
  readonly #painter: FacePainter;
  /** By `lampKey`. */
  #lamps = new Map<number, Lamp>();
  #planned = { changes: -1, origin: [0, 0, 0], pixelMetres: 0 };
  readonly #box = new Float64Array(6);

  constructor(frame: CameraFrame, budget: LampBudget) {
    const { layers } = frame.shadows;
    this.layers = layers;
    this.#budget = budget;
    this.#frame = frame;
    this.#atlas = new Atlas(layers.claim(budget.layers), budget.layers, layers.size);
    this.#painter = new FacePainter(frame, layers);
    frame.scene.shadowChanges.listeners.add(this.#noteChanges);
  }

  mapOf({ records, entities }: LocalLights, index: number): LampMap | undefined {
    return this.#lamps.get(lampKey(records, entities, index))?.map;
  }

  /** Draws the most urgent faces, up to about `mostFaces`. Returns whether a lamp still waits for its first map. */
  draw(lights: LocalLights, mostFaces: number): boolean {
    if (!this.#isPlanned(lights)) this.#plan(lights);
    const due = this.#dueLamps(lights, mostFaces < Infinity);
    // With time for all, the atlas is packed best from empty.
    if (mostFaces === Infinity) for (const lamp of due) if (lamp.map?.side !== lamp.side) this.#release(lamp);
    const painter = this.#painter;
    painter.drawn = 0;
    const { gpu } = this.#frame;
    const lastDrawCall = gpu.drawCalls + DRAWS_PER_FACE * mostFaces;
    // A lamp that turns out to need nothing has cost a search, so there is a limit on those too.
    for (const lamp of due.slice(0, 2 * mostFaces)) {
      if (painter.drawn + lamp.faces > mostFaces || gpu.drawCalls > lastDrawCall) break;
      this.#refresh(lamp, lights.records);
    }
    return painter.drawn > 0 && due.some(({ map }) => !map);
  }

  free(): void {
    this.#painter.free();
    this.#frame.scene.shadowChanges.listeners.delete(this.#noteChanges);
  }

  readonly #noteChanges = (): void => {
    const { records, count, isFull } = this.#frame.scene.shadowChanges;
    if (count === 0) return;
    const { stride, still, moving } = CHANGE_RECORD;
    for (const lamp of this.#lamps.values()) {
      const { map } = lamp;
      for (let at = 0; map && at < stride * count; at += stride) {
        const isUnplaced = isFull && at === stride * (count - 1);
        if (isUnplaced) lamp.unplaced = Math.max(lamp.unplaced, records[at + moving]);
        map.stale |= map.facesShowing(
          records,
          at,
          Math.max(records[at + still], isUnplaced ? 0 : records[at + moving]),
        );
      }
    }
  };

  #isPlanned({ changes }: LocalLights): boolean {
    const { view } = this.#frame;
    const planned = this.#planned;
    const travelled = Math.hypot(...planned.origin.map((part, axis) => part - view.frustum.origin[axis]));
    const zoomed = Math.abs(planned.pixelMetres / view.pixelMetres(1) - 1);
    return changes === planned.changes && travelled < RESIZE.metres && zoomed < RESIZE.share;
  }

  /** Finds the lamps that cast, and the size that each should have. */
  #plan({ records, entities, casts, count, changes }: LocalLights): void {
    const { view, settings } = this.#frame;
    this.#planned = { changes, origin: [...view.frustum.origin], pixelMetres: view.pixelMetres(1) };
    const found: [key: number, lamp: Lamp][] = [];
    for (let index = 0, at = 0; index < count; index++, at += LIGHT.words) {
      const pixels = casts[index] ? litPixels(records, at, view, settings.exposure) : 0;
      if (pixels === 0) continue;
      const key = lampKey(records, entities, index);
      const lamp = this.#lamps.get(key) ?? { ...FRESH, at, pixels, faces: 0 };
      lamp.at = at;
      lamp.pixels = pixels;
      lamp.faces = facesOf(coneSlope(records, at));
      if (lamp.map?.isFarFrom(records, at)) this.#release(lamp);
      lamp.hasMoved = lamp.map?.serves(records, at) === false;
      found.push([key, lamp]);
    }
    const before = this.#lamps;
    this.#lamps = new Map(found.sort(([, a], [, b]) => b.pixels - a.pixels).slice(0, MOST_LAMPS));
    shareAtlas([...this.#lamps.values()], this.#atlas, this.#budget.largestFace);
    for (const [key, lamp] of before) if (lamp.side === 0 || !this.#lamps.has(key)) this.#release(lamp);
  }

  /** The most urgent first. */
  #dueLamps({ records }: LocalLights, mayRest: boolean): Lamp[] {
    const { view, scene } = this.#frame;
    const due: Lamp[] = [];
    const box = this.#box;
    for (const lamp of this.#lamps.values()) {
      const { map, at } = lamp;
      const isOutdated = lamp.hasMoved || map?.stale || (lamp.unplaced > 0 && lamp.moverFaces);
      if (!isOutdated && lamp.unplaced === 0 && lamp.side === (map?.side ?? 0)) continue;
      for (let axis = 0; axis < 3; axis++) box[axis] = records[at + axis];
      const seen = view.sees(box.fill(records[at + LIGHT.range], 3), 0) ? 1 : URGENCY.outOfView;
      const smallness = (EVERY_FRAME_SHARE * view.frustum.height) / (lamp.pixels * seen);
      const rest = smallness > 1 ? Math.min(smallness * Math.max(lamp.cost, 1), LONGEST_REST_FRAMES) : smallness;
      if (map && mayRest && scene.updates - lamp.drawnAt < rest) continue;
      const need = !map ? URGENCY.unmapped : isOutdated ? URGENCY.outdated : URGENCY.other;
      lamp.urgency = lamp.pixels * ++lamp.waited * seen * need;
      due.push(lamp);
    }
    return due.sort((a, b) => b.urgency - a.urgency);
  }

  #refresh(lamp: Lamp, records: Float64Array): void {
    const { gpu, scene } = this.#frame;
    const map = this.#mapFor(lamp, records);
    lamp.map = map;
    if (map && lamp.unplaced > 0) map.stale |= lamp.moverFaces | facesWithMovers(scene, map, lamp.unplaced);
    lamp.hasMoved = false;
    lamp.unplaced = 0;
    lamp.waited = 0;
    if (!map?.stale) return;
    const { drawCalls } = gpu;
    this.#painter.draw(map, fittingRadius(records, lamp.at));
    lamp.cost = (gpu.drawCalls - drawCalls) / (DRAWS_PER_FACE * lamp.faces);
    lamp.drawnAt = scene.updates;
    lamp.moverFaces = facesWithMovers(scene, map, Infinity);
  }

  /** The lamp's own map, or a new one if it has moved or can have another size. */
  #mapFor(lamp: Lamp, records: Float64Array): LampMap | undefined {
    const { at, faces } = lamp;
    if (lamp.map && (lamp.map.tiles.length !== faces || lamp.map.side > lamp.side)) this.#release(lamp);
    const { map } = lamp;
    for (let { side } = lamp; side >= SMALLEST_SIDE && side > (map?.side ?? 0); side /= 2) {
      const tiles = this.#atlas.take(faces, side);
      if (!tiles) continue;
      this.#release(lamp);
      return new LampMap(records, at, tiles);
    }
    return map && lamp.hasMoved ? new LampMap(records, at, map.tiles) : map;
  }

  #release(lamp: Lamp): void {
    this.#atlas.release(lamp.map?.tiles ?? []);
    lamp.map = undefined;
  }
}

/** One entity may have a point, a spot and an area light. */
function lampKey(records: Float64Array, entities: Uint32Array, index: number): number {
  return 3 * entities[index] + Math.min(records[LIGHT.words * index + LIGHT.kind], LIGHT_KIND.sphere);
}

function fittingRadius(records: Float64Array, at: number): number {
  const isArea = records[at + LIGHT.kind] >= LIGHT_KIND.sphere;
  const size = isArea ? Math.hypot(records[at + LIGHT.first], records[at + LIGHT.second]) : 0;
  return FITTING.metres + FITTING.perSize * size;
}
