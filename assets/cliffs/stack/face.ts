import { hash } from '../../../engine/math/hash.js';
import type { Region } from '../../../engine/math/types.js';
import { grownBy } from '../../terrain/regions.js';
import { CLIFF_EDGE } from '../patches/pick.js';
import type { StackContext } from './context.js';
import type { RockCover } from './cover.js';
import { fitRock, type Order } from './fit.js';
import { thickestLayer } from './geology.js';
import { Plot } from './plot.js';
import type { Rock } from './rock.js';
import { findSites, type Site, WIDEST_BLOCK } from './sites.js';
import type { StackStyle } from './style.js';
import { TIERS } from './tiers.js';
import { across, along, cross, unit } from './vector.js';

/** How far to each side of a site the ground is tested for cover, as a share of its width. */
const COVER_TEST_SPREAD = 0.33;
/** A rock with a grain is split rather than widened past this. */
const MOST_GRAIN_STRETCH = 1.25;
/** A rock that is narrower than this share of its height looks like a crystal. Columns are meant to. */
const SLIMMEST = 0.28;
/** In rock without ribs. With them, joints run on through every layer. */
const MISSING_JOINT_CHANCE = 0.5;

/** The sizes that bound a tier, in metres. */
interface TierBounds {
  readonly spacing: number;
  /** No rock of the tier reaches, or looks, farther from its site in plan. */
  readonly radius: number;
  /** No site tests for cover farther away. */
  readonly coverReach: number;
  /** No site is larger, by `sizeOf`. */
  readonly largest: number;
}

export function tierBounds(style: StackStyle, depth: number): TierBounds[] {
  return TIERS.map((tier, rank) => {
    const spacing = tier.spacing * style.jointSpacing * depth;
    const widest = WIDEST_BLOCK * spacing;
    const thickest = thickestLayer(rank) * style.bedThickness * depth;
    return {
      spacing,
      radius: 0.65 * Math.max(widest, thickest) + 3 * depth,
      coverReach: COVER_TEST_SPREAD * widest + depth,
      largest: Math.sqrt(widest * thickest),
    };
  });
}

/** The side of a square with the area of the site's face. It is known before any rock is fitted. */
function sizeOf({ width, layer }: Site): number {
  return Math.sqrt(width * (layer.high - layer.low));
}

function sidewaysAt({ geology }: StackContext, { outward, normal }: Site) {
  return unit(across(cross(geology.frame[1], outward), normal));
}

function isMostlyBare(context: StackContext, site: Site, cover: RockCover, order: Order): boolean {
  const point = along(site.point, site.normal, Math.min(0.2 * order.standOut, context.depth));
  const sideways = sidewaysAt(context, site);
  const isBare = (side: number) => !cover.covers(along(point, sideways, side * COVER_TEST_SPREAD * site.width));
  return isBare(0) ? isBare(-1) || isBare(1) : isBare(-1) && isBare(1);
}

function halvesOf(context: StackContext, ground: Plot, site: Site): Site[] {
  const sideways = cross(context.geology.frame[1], site.outward);
  return [-1, 1].flatMap((side) => {
    const point = ground.project(along(site.point, sideways, (side * site.width) / 4), site.outward, site.width / 2);
    if (!point || ground.cliffAt(point) < CLIFF_EDGE) return [];
    return { ...site, point, id: hash(site.id, side), width: site.width / 2 };
  });
}

/** One rock, or two of half the width where the face curves too much for one. */
function rocksAt(context: StackContext, ground: Plot, site: Site, order: Order): Rock[] {
  const { grain, forms } = context;
  const isTooWide =
    grain !== undefined && forms[order.role].every(({ size }) => site.width > MOST_GRAIN_STRETCH * grain * size[0]);
  const isSliver = (width: number) => grain === undefined && width < SLIMMEST * (site.layer.high - site.layer.low);
  if (isSliver(site.width)) return [];
  const whole = isTooWide ? undefined : fitRock(context, ground, site, order);
  if (whole) return [whole];
  if (isSliver(site.width / 2)) return [];
  return halvesOf(context, ground, site).flatMap((half) => fitRock(context, ground, half, order) ?? []);
}

interface FaceRequest {
  /** The ground on which the rocks, and so the cover, must be complete. */
  readonly region: Region;
  readonly minSize: number;
  /** Set when more will be placed in the gaps afterwards, so that even rocks under `minSize` matter. */
  readonly coverEverything: boolean;
}

/** How far beyond a region each tier's sites must be found: far enough to settle all that the next tier tests. */
export function tierMargins(bounds: readonly TierBounds[]): number[] {
  const margins: number[] = [];
  let tested = 0;
  for (const { radius, coverReach } of bounds.toReversed()) {
    margins.unshift(tested + radius);
    tested += radius + coverReach;
  }
  return margins;
}

/**
 * Places the tiers from the largest down, and adds them to the cover. A rock depends on the ground and on larger tiers,
 * never on its own tier, so the order of the sites decides nothing.
 */
export function faceRocks(
  context: StackContext,
  cover: RockCover,
  { region, minSize, coverEverything }: FaceRequest,
): Rock[] {
  const { surface, geology, style, depth } = context;
  const bounds = tierBounds(style, depth)
    .slice(0, context.overMesh ? -1 : undefined)
    .filter(({ largest }) => coverEverything || largest >= minSize);
  const margins = tierMargins(bounds);
  return bounds.flatMap(({ spacing, radius }, rank) => {
    const coversOthers = coverEverything || rank < bounds.length - 1;
    const jointing = {
      rank,
      spacing,
      missingChance: MISSING_JOINT_CHANCE * (1 - style.ribs),
      seed: hash(context.seed, rank, 1),
    };
    const placed: Rock[] = [];
    const wanted: Rock[] = [];
    for (const site of findSites(surface, grownBy(region, margins[rank]), geology, jointing)) {
      const isWanted = sizeOf(site) >= minSize;
      if (!((isWanted || coversOthers) && surface.cliffAt(site.point) >= CLIFF_EDGE)) continue;
      const order = TIERS[rank].order(context, site);
      if (!order || (rank > 0 && !isMostlyBare(context, site, cover, order))) continue;
      const rocks = rocksAt(context, new Plot(surface, site.point, radius), site, order);
      placed.push(...rocks);
      if (isWanted) wanted.push(...rocks);
    }
    if (coversOthers) for (const rock of placed) cover.add(rock);
    return wanted;
  });
}
