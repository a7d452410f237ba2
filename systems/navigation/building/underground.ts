import { extentOf, type HeightField } from '../../../assets/terrain/height-field.js';
import { contains, grownBy, holds, intersectionOf, overlaps } from '../../../assets/terrain/regions.js';
import type { Region } from '../../../engine/math/types.js';
import type { NavigationSettings } from '../options.js';
import type { Surface } from '../surface/surface.js';
import type { Solid } from './solid.js';
import type { TileContents } from './tile-contents.js';
import { FLUSH_METRES } from './treads.js';

/** Solids whose bounds are this near may be stepped between, and a link's end this near may join one. */
const TOUCH_METRES = 0.5;
const LINK_METRES = 1.5;

interface Cover {
  /** Infinity where there is no terrain. */
  readonly lowest: number;
  readonly hasVoid: boolean;
}

/** Tells caves from what is buried. It goes by bounds, so it errs towards caves. */
export class Underground {
  readonly #surface: Surface;
  readonly #contents: TileContents;
  readonly #settings: NavigationSettings;
  readonly #entered = new Map<Solid, boolean>();
  readonly #covers = new Map<Solid, Cover>();

  constructor(surface: Surface, contents: TileContents, settings: NavigationSettings) {
    this.#surface = surface;
    this.#contents = contents;
    this.#settings = settings;
  }

  /** After a change to solids or links, or to the ground in a region. */
  outdate(region?: Region): void {
    this.#entered.clear();
    if (!region) return;
    const field = this.#surface.base.ground?.overview;
    for (const [solid, { lowest, hasVoid }] of this.#covers) {
      if (!overlaps(solid.region, region)) continue;
      // Reading all the ground over a wide one again would make each stroke of a brush slow.
      const part = field && this.#contents.wide.has(solid) && coverIn(field, intersectionOf(solid.region, region));
      if (part) this.#covers.set(solid, { lowest: Math.min(lowest, part.lowest), hasVoid: hasVoid || part.hasVoid });
      else this.#covers.delete(solid);
    }
  }

  forget(solid: Solid): void {
    this.#covers.delete(solid);
  }

  /** Whether there may be a way under the terrain to any of some solids. A grid with no terrain hides nothing. */
  hasCave(solids: Iterable<Solid>): boolean {
    return !this.#surface.base.ground || [...solids].some((solid) => this.#isEntered(solid));
  }

  /** Whether a solid is nowhere above the ground, and nothing leads to it. */
  isBuried(solid: Solid): boolean {
    const { grid, stepHeight } = this.#settings;
    const samples = this.#surface.base.ground?.grid;
    if (!samples) {
      if (!grid || solid.top > FLUSH_METRES) return false;
      const standsBelow = (other: Solid): boolean => other !== solid && other.top < -FLUSH_METRES;
      return !this.#touching(solid).some(standsBelow) && (solid.top >= -FLUSH_METRES || !this.#isLinked(solid));
    }
    const juts = ({ region }: Solid): boolean => !grid && !contains(grownBy(extentOf(samples), TOUCH_METRES), region);
    const { lowest } = this.#coverOf(solid);
    if (lowest === Infinity || solid.top > lowest + (juts(solid) ? -stepHeight : FLUSH_METRES)) return false;
    if (juts(solid) && this.#touching(solid).some((other) => other !== solid && juts(other))) return false;
    return !this.#isEntered(solid);
  }

  /** Whether it, or any solid that it is joined to, rises into a void or has a link's end. */
  #isEntered(solid: Solid): boolean {
    const known = this.#entered.get(solid);
    if (known !== undefined) return known;
    const joined = new Set([solid]);
    let isEntered = false;
    for (const one of joined) {
      const { lowest, hasVoid } = this.#coverOf(one);
      const isMouth = hasVoid && one.top > lowest - this.#settings.headroom;
      isEntered = this.#entered.get(one) === true || isMouth || this.#isLinked(one);
      if (isEntered) break;
      for (const other of this.#touching(one)) joined.add(other);
    }
    for (const one of joined) this.#entered.set(one, isEntered);
    return isEntered;
  }

  #touching({ region, bottom, top }: Solid): Solid[] {
    const near = this.#contents.solidsIn(grownBy(region, TOUCH_METRES));
    return near.filter((other) => other.bottom <= top + TOUCH_METRES && other.top >= bottom - TOUCH_METRES);
  }

  /** An end that is on the terrain, or over it, leads to nothing under it. */
  #isLinked({ region, bottom, top }: Solid): boolean {
    const { links, base } = this.#surface;
    const near = grownBy(region, LINK_METRES);
    for (const { from, to } of links.values()) {
      for (const [x, y, z] of [from, to]) {
        if (!holds(near, x, z) || y < bottom - LINK_METRES || y > top + LINK_METRES) continue;
        if (y < base.heightAt(x, z, Infinity) - LINK_METRES) return true;
      }
    }
    return false;
  }

  #coverOf(solid: Solid): Cover {
    const known = this.#covers.get(solid);
    const { ground } = this.#surface.base;
    if (known || !ground?.grid) return known ?? { lowest: Infinity, hasVoid: false };
    const region = grownBy(solid.region, Math.max(...ground.grid.cellSize));
    const whole = this.#contents.wide.has(solid) ? ground.overview : ground.field;
    // Pages that have not loaded may have a void.
    if (!whole && !ground.isLoaded(region)) return { lowest: -Infinity, hasVoid: true };
    const cover = whole ? coverIn(whole, region) : coverIn(ground.read(region));
    this.#covers.set(solid, cover);
    return cover;
  }
}

function coverIn(field: HeightField | null, region?: Region): Cover {
  let [lowest, hasVoid] = [Infinity, false];
  if (!field) return { lowest, hasVoid };
  const { heights, width, height, cellSize } = field;
  const { minX, minZ, maxX, maxZ } = region ?? extentOf(field);
  const [left, right] = [Math.max(0, Math.ceil(minX / cellSize[0])), Math.min(width - 1, maxX / cellSize[0])];
  const last = Math.min(height - 1, maxZ / cellSize[1]);
  for (let row = Math.max(0, Math.ceil(minZ / cellSize[1])); row <= last; row++) {
    for (let column = left; column <= right; column++) {
      const sample = heights[row * width + column];
      if (sample < lowest) lowest = sample;
      else if (Number.isNaN(sample)) hasVoid = true;
    }
  }
  return { lowest, hasVoid };
}
