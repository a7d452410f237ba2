// Which layers lie where. Like a rule's weight, it depends only on the point.
import { unknownKey } from '../../engine/check/spelling.js';
import type { Region } from '../../engine/math/types.js';
import type { BiomeInputs, Habitat, Weigh } from '../biomes/habitat.js';
import { type MarkedArea, NearestPoint, outlineWeight, piecesNear } from '../biomes/outlines.js';
import { type PaintTiles, painted, paintWeight } from '../biomes/paint.js';
import type { BiomeSettings } from '../biomes/schema.js';
import { type GroundLayer, layersOf } from './schema.js';

/** A mark that fades over less than this is drawn from its distance, and any other from its weight. */
const SOFT_FEATHER_METRES = 2;

const UNDERLAP = 2;

export const isCrisp = ({ feather }: MarkedArea): boolean => feather < SOFT_FEATHER_METRES;

type WeightAt = (x: number, z: number) => number;

const nearest = new NearestPoint();

/** The crisp mark that a point is deepest in, or nearest to, among some pieces. */
export function nearestMark(pieces: readonly MarkedArea[], x: number, z: number): MarkedArea | undefined {
  let found: MarkedArea | undefined;
  let least = Infinity;
  for (const piece of pieces) {
    const { beyond } = nearest.measure(piece, x, z);
    if (beyond >= least) continue;
    least = beyond;
    found = piece;
  }
  return found;
}

/** The ground layers of one region, by their rules, paint and marks. It serves a chunk layer or a worker as `Biomes.groundAt` serves a game. */
export class GroundCover {
  /** From the lowest up. */
  readonly names: readonly string[];
  readonly #layers: readonly GroundLayer[];
  readonly #habitat: Habitat;
  readonly #rules: readonly (Weigh | undefined)[];
  /** For each layer, what has been laid on by hand. */
  readonly #laid: readonly (readonly WeightAt[])[];
  readonly #crispNear: (x: number, z: number) => readonly MarkedArea[];
  readonly #weights: Float32Array;
  readonly #laidWeights: Float32Array;
  readonly #ruledWeights: Float32Array;

  /** The habitat is that of the same inputs and region. */
  constructor(habitat: Habitat, { settings, paint = {}, marks = [] }: BiomeInputs, region: Region) {
    this.#layers = layersOf(settings);
    this.names = this.#layers.map(({ name }) => name);
    this.#habitat = habitat;
    this.#rules = this.#layers.map(({ where }, at) => (at === 0 ? () => 1 : where && habitat.compile(where)));
    const { bedLayers } = habitat;
    this.#laid = this.names.map((name) => {
      const soft = marks.filter((mark) => mark.layer === name && !isCrisp(mark));
      return [
        ...(Object.hasOwn(paint, name) ? [paintWeight(paint[name])] : []),
        ...(soft.length > 0 ? [outlineWeight(soft, region)] : []),
        ...(bedLayers.includes(name) ? [() => habitat.bedWeight(name)] : []),
      ];
    });
    this.#crispNear = piecesNear(marks.filter(isCrisp), region);
    this.#weights = new Float32Array(this.names.length);
    this.#laidWeights = this.#weights.slice();
    this.#ruledWeights = this.#weights.slice();
  }

  /**
   * Each layer's weight at a point, before any lies over another or slides off a slope, and without crisp marks. The
   * array is used again. Null where there is no ground.
   */
  weightsAt(x: number, z: number): Float32Array | null {
    if (!this.#habitat.moveTo(x, z)) return null;
    const weights = this.#weights;
    const laid = this.#laidWeights;
    let over = 0;
    for (let layer = weights.length - 1; layer >= 0; layer--) {
      laid[layer] = 0;
      for (const weightAt of this.#laid[layer]) laid[layer] = Math.max(laid[layer], weightAt(x, z));
      // It runs on under the edge of what gives way to it, or a third layer would show between them.
      weights[layer] = Math.min(laid[layer] * (1 + UNDERLAP * over), 1);
      this.#ruledWeights[layer] = this.#rules[layer]?.() ?? 0;
      over = Math.max(over, laid[layer], this.#ruledWeights[layer]);
    }
    // What is laid on by hand shows, so it takes away the layers that rules put above it.
    let left = 1;
    for (let layer = 0; layer < weights.length; layer++) {
      weights[layer] = Math.max(weights[layer], left * this.#ruledWeights[layer]);
      left *= 1 - laid[layer];
    }
    return weights;
  }

  /** The name of the layer that is on top at a point. Null where there is no ground, or if there are no layers. */
  layerAt(x: number, z: number): string | null {
    const weights = this.weightsAt(x, z);
    if (!weights) return null;
    const mark = nearestMark(this.#crispNear(x, z), x, z);
    if (mark && nearest.measure(mark, x, z).beyond <= mark.feather / 2 && weights.length > 0) return mark.layer;
    const { slope } = this.#habitat;
    return (
      this.#layers.findLast(({ steepest }, at) => at === 0 || (weights[at] >= 0.5 && slope <= steepest))?.name ?? null
    );
  }
}

type Paint = Readonly<Record<string, PaintTiles>>;

/** Where one ground layer has been painted, the paint of the others gives way. */
export function withLayerPainted({ ground }: BiomeSettings, paint: Paint, name: string, region: Region): Paint {
  if (!Object.hasOwn(ground, name) || Object.keys(paint[name]).length === 0) return paint;
  const laidAt = paintWeight(paint[name]);
  const yielded = Object.entries(paint).map(([other, tiles]) => {
    if (other === name || !Object.hasOwn(ground, other) || Object.keys(tiles).length === 0) return [other, tiles];
    return [other, painted(tiles, region, (weight, x, z) => Math.min(weight, 1 - laidAt(x, z)))];
  });
  return Object.fromEntries(yielded);
}

export function faultOfMark({ ground }: BiomeSettings, { layer, points, radii }: MarkedArea): string | undefined {
  if (radii && radii.length !== points.length)
    return `A GroundMark has ${points.length} points and ${radii.length} radii. Give one for each.`;
  return faultOfLayerName('GroundMark', layer, Object.keys(ground));
}

export function faultOfLayerName(component: string, layer: string, names: readonly string[]): string | undefined {
  if (names.length === 0 || names.includes(layer)) return undefined;
  return `A ${component} names a layer: ${unknownKey('biome.ground', layer, names)}`;
}
