import type { MarkedArea } from '../../assets/biomes/outlines.js';
import type { BiomeSettings } from '../../assets/biomes/schema.js';
import { faultOfLayerName } from '../../assets/ground/cover.js';
import { SHAPE_DEFAULTS } from '../../assets/terrain/shaping/plans.js';
import { type GroundFeature, POINT, type Shaping } from '../../assets/terrain/shaping/shaping.js';
import type { Vec2 } from '../../engine/math/types.js';

const FEATHER_METRES = { road: 0.5, plot: 1.2 };
/** Wheels wear a road of the default layer so deeply, if it is at most so wide. */
const RUTS = { depth: 0.7, mostMetres: 5.5 };
const COMPONENTS = { road: 'Road', river: 'River', plot: 'Footprint' };

function markOf({ kind, points: values, layer }: GroundFeature): MarkedArea {
  const points = Array.from(
    { length: values.length / POINT.stride },
    (_, at): Vec2 => [values[at * POINT.stride + POINT.x], values[at * POINT.stride + POINT.z]],
  );
  const radius = values[POINT.halfWidth];
  const isWorn = layer === SHAPE_DEFAULTS.road.layer && 2 * radius <= RUTS.mostMetres;
  const filled = kind === 'plot';
  const feather = FEATHER_METRES[filled ? 'plot' : 'road'];
  return { layer: layer as string, points, filled, radius, feather, ruts: isWorn ? RUTS.depth : 0 };
}

/** Follows the ground's roads and plots as marks. River beds are too many for that, and `GroundCover` finds them itself. */
export class ShapeMarks {
  #features: readonly GroundFeature[] | undefined;
  #marks = new Map<number, MarkedArea>();
  #checked: BiomeSettings['ground'] | undefined;
  readonly #refused = new Set<string>();

  isBehind(shaping: Shaping | undefined): boolean {
    return shaping?.features !== this.#features;
  }

  /** Returns the marks that have come or gone. */
  update(shaping: Shaping | undefined): MarkedArea[] {
    if (!this.isBehind(shaping)) return [];
    this.#checked = undefined;
    this.#features = shaping?.features;
    const before = this.#marks;
    const paved = this.#features?.filter(({ kind, layer }) => kind !== 'river' && layer !== null) ?? [];
    const after = new Map(paved.map((feature) => [feature.key, before.get(feature.key) ?? markOf(feature)]));
    this.#marks = after;
    return [...before, ...after].flatMap(([key, mark]) => (before.has(key) && after.has(key) ? [] : [mark]));
  }

  /** Those that a biome has the layers for. */
  marksFor({ ground }: BiomeSettings): MarkedArea[] {
    return [...this.#marks.values()].filter(({ layer }) => Object.hasOwn(ground, layer));
  }

  /** Why a layer that was asked for by name is not drawn. Each is given once. A biome need not have the default ones. */
  takeFault({ ground }: BiomeSettings): string | undefined {
    if (ground === this.#checked) return undefined;
    this.#checked = ground;
    const names = Object.keys(ground);
    const isUnknown = ({ kind, layer, found }: GroundFeature): boolean =>
      !found &&
      layer !== null &&
      layer !== SHAPE_DEFAULTS[kind].layer &&
      !names.includes(layer) &&
      !this.#refused.has(layer);
    const feature = names.length > 0 ? this.#features?.find(isUnknown) : undefined;
    if (!feature) return undefined;
    this.#refused.add(feature.layer as string);
    return faultOfLayerName(COMPONENTS[feature.kind], feature.layer as string, names);
  }
}
