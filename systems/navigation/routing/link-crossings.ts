import { holds } from '../../../assets/terrain/regions.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { Place } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { crossingsOf, type Join } from './joins.js';

/** Where a surface's links land, for agents of one radius. */
export class LinkCrossings {
  readonly #byLink = new Map<number, Join[]>();
  #byFloor = new Map<number, Join[]>();

  /** Those that start on a floor. */
  off(floor: number): readonly Join[] {
    return this.#byFloor.get(floor) ?? [];
  }

  /** Lands again the links that have an end in a region that has changed. Returns where their crossings started and start. */
  update(surface: Surface, radius: number, changes: readonly Region[]): Place[] {
    const isNear = ([x, , z]: Vec3): boolean => changes.some((region) => holds(region, x, z));
    const ids = [...new Set([...this.#byLink.keys(), ...surface.links.keys()])].sort((one, other) => one - other);
    const starts: Place[] = [];
    this.#byFloor = new Map();
    for (const id of ids) {
      const link = surface.links.get(id);
      let joins = this.#byLink.get(id);
      if (!link || !joins || isNear(link.from) || isNear(link.to)) {
        const fresh = crossingsOf(surface, id, radius);
        for (const { from } of [...(joins ?? []), ...fresh]) starts.push(from);
        joins = fresh;
      }
      if (link) this.#byLink.set(id, joins);
      else this.#byLink.delete(id);
      for (const join of joins) {
        const off = this.#byFloor.get(join.from.floor);
        if (off) off.push(join);
        else this.#byFloor.set(join.from.floor, [join]);
      }
    }
    return starts;
  }
}
