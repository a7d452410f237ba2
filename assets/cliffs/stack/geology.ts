import { hash, hashUnit } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { StackStyle } from './style.js';
import { along, bearing, type Frame, frameOf, scaled, UP } from './vector.js';

/** A layer of rock, between two heights along the beds' normal. */
export interface Layer {
  /** A hash that names it. */
  readonly id: number;
  /** The index of the formation that it is part of. */
  readonly formation: number;
  readonly low: number;
  readonly high: number;
}

/** How many beds make a formation, and how many courses make a layer, on average. */
const BEDS_PER_FORMATION = 3.5;
const COURSES_PER_BED = 2;
/** How far a boundary strays from an even spacing, as a share of that spacing. */
export const BOUNDARY_STRAY = 0.33;

/** No layer of a rank is thicker than this, as a multiple of the style's bed thickness. */
export function thickestLayer(rank: number): number {
  if (rank === 0) return BEDS_PER_FORMATION * (1 + 2 * BOUNDARY_STRAY);
  // Only one of three or more parts strays at both ends, and rounding makes such parts at most a sixth too thick.
  return ((7 / 6) * (1 + 2 * BOUNDARY_STRAY)) / (rank === 1 ? 1 : COURSES_PER_BED);
}

/**
 * The rock mass that fills the whole world, before any ground cuts it: formations, each split into beds, each split
 * into courses. Because finer layers share the boundaries of coarser ones, ledges run on from rock to rock.
 */
export class Geology {
  /** y is the beds' normal, and z runs along the strike. The two sets of joints lie across x and z. */
  readonly frame: Frame;
  readonly #seed: number;
  readonly #bedThickness: number;
  readonly #tints: readonly Vec3[];
  readonly #formations = new Map<number, readonly (readonly Layer[])[]>();

  constructor(style: StackStyle, depth: number, seed: number) {
    const normal = along(scaled(UP, cosDegrees(style.dip)), bearing(style.strike + 90), sinDegrees(style.dip));
    this.frame = frameOf(normal, bearing(style.strike));
    this.#seed = hash(seed, 0);
    this.#bedThickness = style.bedThickness * depth;
    this.#tints = style.tints;
  }

  /** The layers of a rank (0 for formations, 1 for beds, 2 for courses) that lie between two heights, and a few beyond. */
  layersBetween(rank: number, low: number, high: number): Layer[] {
    const spacing = this.#bedThickness * BEDS_PER_FORMATION;
    const first = Math.floor(low / spacing - BOUNDARY_STRAY);
    const count = Math.floor(high / spacing + BOUNDARY_STRAY) - first + 1;
    return Array.from({ length: count }, (_, index) => this.#layersOf(first + index)[rank]).flat();
  }

  /** The bed at a height along the beds' normal. */
  layerAt(height: number): Layer {
    const nearest = Math.round(height / (this.#bedThickness * BEDS_PER_FORMATION));
    const beds = [...this.#layersOf(nearest - 1)[1], ...this.#layersOf(nearest)[1]];
    return beds.find(({ high }) => height < high) ?? beds[0];
  }

  /** Mostly the formation's colour, with some of the layer's own. */
  tintOf({ id, formation }: Pick<Layer, 'id' | 'formation'>): Vec3 {
    const pick = (key: number) => this.#tints[Math.floor(hashUnit(this.#seed, key, 1) * this.#tints.length)];
    const [shared, own] = [pick(formation), pick(id)];
    return [mix(shared[0], own[0], 0.4), mix(shared[1], own[1], 0.4), mix(shared[2], own[2], 0.4)];
  }

  #layersOf(index: number): readonly (readonly Layer[])[] {
    const known = this.#formations.get(index);
    if (known) return known;
    const boundary = (at: number) => (at + stray(this.#seed, at)) * this.#bedThickness * BEDS_PER_FORMATION;
    const formation = {
      id: hash(this.#seed, index, 2),
      formation: index,
      low: boundary(index),
      high: boundary(index + 1),
    };
    const beds = split(formation, this.#bedThickness);
    const layers = [[formation], beds, beds.flatMap((layer) => split(layer, this.#bedThickness / COURSES_PER_BED))];
    this.#formations.set(index, layers);
    return layers;
  }
}

export function stray(seed: number, index: number): number {
  return (2 * hashUnit(seed, index) - 1) * BOUNDARY_STRAY;
}

function split(layer: Layer, thickness: number): Layer[] {
  const count = Math.max(1, Math.round((layer.high - layer.low) / thickness));
  const boundary = (at: number) =>
    mix(layer.low, layer.high, (at % count === 0 ? at : at + stray(layer.id, at)) / count);
  return Array.from({ length: count }, (_, at) => ({
    id: hash(layer.id, at, 3),
    formation: layer.formation,
    low: boundary(at),
    high: boundary(at + 1),
  }));
}
