import { type EntityHandle, Footprint, Ground, River, Road, Transform, type Vec2, type Vec3, type World } from 'scarp';
import type { GroundEdits } from './ground-edits.js';

export const SPLINE_KINDS = ['road', 'river', 'plot'] as const;
export type SplineKind = (typeof SPLINE_KINDS)[number];

/** One that has been drawn. It has its entity only while it has enough points. */
export interface Spline {
  readonly kind: SplineKind;
  readonly width: number;
  points: readonly Vec2[];
  entity?: EntityHandle;
}

/** The roads, rivers and plots that are drawn in a scene, a click at a time. Each click is undone as a stroke is. */
export class Splines {
  readonly all: Spline[] = [];
  /** The one that the next click goes on with. */
  open: Spline | undefined;
  /** The point that the next click moves. */
  picked: { readonly spline: Spline; readonly index: number } | undefined;
  readonly #world: World;
  readonly #edits: GroundEdits;

  constructor(world: World, edits: GroundEdits) {
    this.#world = world;
    this.#edits = edits;
  }

  /** A click on the ground. One within `reach` metres of a point is on it. */
  click([x, , z]: Vec3, reach: number, style: Pick<Spline, 'kind' | 'width'>): void {
    const isNear = (point: Vec2): boolean => Math.hypot(point[0] - x, point[1] - z) <= reach;
    const { open, picked } = this;
    if (picked) {
      this.#change(picked.spline, picked.spline.points.with(picked.index, [x, z]));
      this.finish();
    } else if (open?.points.slice(-1).some(isNear)) {
      this.finish();
    } else if (open) {
      this.#change(open, [...open.points, [x, z]]);
    } else {
      const spline = this.all.find(({ points }) => points.some(isNear));
      if (spline) this.picked = { spline, index: spline.points.findIndex(isNear) };
      else this.#begin({ ...style, points: [] }, [x, z]);
    }
  }

  finish(): void {
    this.open = undefined;
    this.picked = undefined;
  }

  removePicked(): void {
    if (this.picked) this.#change(this.picked.spline, this.picked.spline.points.toSpliced(this.picked.index, 1));
    this.picked = undefined;
  }

  #begin(spline: Spline, point: Vec2): void {
    this.all.push(spline);
    this.open = spline;
    this.#change(spline, [point]);
  }

  #change(spline: Spline, points: readonly Vec2[]): void {
    let other = points;
    const swap = (): void => {
      [spline.points, other] = [other, spline.points];
      this.picked = undefined;
      this.#show(spline);
    };
    swap();
    this.#edits.record(swap);
  }

  /** An entity that stays keeps what the inspector has set on it. */
  #show(spline: Spline): void {
    const world = this.#world;
    const { kind, width, points } = spline;
    if (points.length < (kind === 'plot' ? 3 : 2)) {
      if (spline.entity?.alive) world.despawn(spline.entity);
      return;
    }
    if (!spline.entity?.alive) {
      const shape = kind === 'plot' ? Footprint() : (kind === 'road' ? Road : River)({ width });
      spline.entity = world.handle(world.spawn(Transform({ position: [0, this.#meanHeight(points), 0] }), shape));
    }
    if (kind === 'plot') world.set(spline.entity, Footprint, { outline: points });
    else world.set(spline.entity, (kind === 'road' ? Road : River) as typeof Road, { points });
  }

  #meanHeight(points: readonly Vec2[]): number {
    const heights = points.map(([x, z]) => this.#world.resource(Ground).heightAt(x, z)).filter(Number.isFinite);
    return heights.reduce((sum, height) => sum + height / heights.length, 0);
  }
}
