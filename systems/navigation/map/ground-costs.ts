import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import { clamp } from '../../../engine/math/scalar.js';
import { tanDegrees } from '../../../engine/math/trig.js';
import type { NavGrid } from '../grid/nav-grid.js';

/** What a cell of plain, level ground holds. */
const PLAIN_COST = 8;
const MOST_WEIGHT = 30;
/** A type of ground is its cover times this, plus its grade of slope. Type 0 is blocked. */
const GRADES = 8;
const STEEPEST_GRADED_DEGREES = 60;
const MOST_LAYERS = 24;

/** Types of ground, where it is level. Those of ground layers follow. */
export const GROUND = { land: GRADES, road: 2 * GRADES, shallows: 3 * GRADES, layers: 4 * GRADES } as const;

/** What a metre of each type of ground costs, where one of plain ground costs 1. From 1/8 to 30, in steps of 1/8. */
export interface GroundCosts {
  /** Default: 0.5. */
  readonly road?: number;
  /** Water that can be waded. Default: 2. */
  readonly shallows?: number;
  /** By the name of one of the biome's ground layers. Default: 1. */
  readonly layers?: Readonly<Record<string, number>>;
  /** The cost is multiplied by 1 plus this times the ground's rise per metre. Default: 0. */
  readonly slope?: number;
  /** With `grid`, in place of the others: the cost, from 1 to 255, that each value of its cells stands for. Default: itself. */
  readonly cells?: Readonly<Record<number, number>>;
}

const weight = is.number({ min: 1 / PLAIN_COST, max: MOST_WEIGHT });
export const isTerrainCosts = is.object<Omit<GroundCosts, 'cells'>>({
  road: weight,
  shallows: weight,
  layers: is.record(weight),
  slope: is.number({ min: 0, max: MOST_WEIGHT }),
});
export const isGridCosts = is.object<Pick<GroundCosts, 'cells'>>({
  cells: is.record(is.integer({ min: 1, max: 255 })),
});

interface CostOptions {
  readonly grid?: NavGrid;
  readonly maxSlope: number;
  readonly costs?: GroundCosts;
  readonly kinds?: Readonly<Record<string, GroundCosts>>;
}

/** How types of ground become costs. With one kind of agent, cells hold its costs. With more, they hold types. */
export class CostModel {
  /** The first is the nameless default. */
  readonly kinds: readonly string[];
  /** The ground layers that some kind has a cost for. */
  readonly layers: readonly string[];
  readonly weighsSlope: boolean;
  /** By type, or by the value in the game's own grid: what a cell holds. */
  readonly stored: Uint8Array;
  /** By kind, and then by what a cell holds: its cost. Empty if those are the same. */
  readonly tables: readonly Uint8Array[];
  readonly plainCost: number;
  readonly #gradesPerRise: number;

  constructor({ grid, maxSlope, costs = {}, kinds = {} }: CostOptions) {
    const all = [{}, ...Object.values(kinds)].map((own: GroundCosts) => ({
      ...costs,
      ...own,
      layers: { ...costs.layers, ...own.layers },
      cells: { ...costs.cells, ...own.cells },
    }));
    this.kinds = ['', ...Object.keys(kinds)];
    this.layers = [...new Set(all.flatMap(({ layers }) => Object.keys(layers)))];
    if (this.layers.length > MOST_LAYERS) {
      throw new ScarpError(
        'limit',
        `navigation(): at most ${MOST_LAYERS} ground layers have costs, not ${this.layers.length}.`,
      );
    }
    this.weighsSlope = all.some(({ slope = 0 }) => slope > 0);
    this.#gradesPerRise = (GRADES - 1) / tanDegrees(clamp(maxSlope, 1, STEEPEST_GRADED_DEGREES));
    const tableOf = (costOf: (type: number) => number): Uint8Array =>
      new Uint8Array(256).map((_, type) => type && costOf(type));
    const tables = all.map((own) => tableOf((type) => (grid ? (own.cells[type] ?? type) : this.#costOf(own, type))));
    [this.stored, this.tables] = all.length === 1 ? [tables[0], []] : [tableOf((type) => type), tables];
    this.plainCost = grid ? tables[0][grid.lowestCost] : PLAIN_COST;
  }

  /** From a rise per metre. */
  gradeOf(rise: number): number {
    return Math.min(GRADES - 1, Math.round(rise * this.#gradesPerRise));
  }

  typeOfLayer(name: string | null): number {
    const index = name === null ? -1 : this.layers.indexOf(name);
    return index < 0 ? GROUND.land : GROUND.layers + GRADES * index;
  }

  #costOf({ road = 0.5, shallows = 2, layers = {}, slope = 0 }: GroundCosts, type: number): number {
    const covers = [
      1,
      1,
      road,
      shallows,
      ...this.layers.map((name) => (Object.hasOwn(layers, name) ? layers[name] : 1)),
    ];
    const cost = (covers[Math.floor(type / GRADES)] ?? 1) * (1 + (slope * (type % GRADES)) / this.#gradesPerRise);
    return clamp(Math.round(PLAIN_COST * cost), 1, 255);
  }
}

/** A type of ground with another cover, on the same slope. What is blocked stays so. */
export function withCover(type: number, cover: number): number {
  return type && cover + (type % GRADES);
}

/** By grade: makes a type of ground at least that steep. */
export const STEEPEN = Array.from(
  { length: GRADES },
  (_, grade) =>
    (type: number): number =>
      type && Math.max(type, type - (type % GRADES) + grade),
);
