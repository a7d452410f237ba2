import { hash, hashUnit } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { fitRock, type Slot } from './fit.js';
import type { Quarry } from './quarry.js';
import { pointOf, type Rock, RockCover } from './rock.js';
import { findSites, type Site } from './sites.js';
import { FACE_EDGE, grown } from './surface.js';
import { along, cross, unit } from './vector.js';

function cragginess({ seed, depth }: Quarry, [x, y, z]: Vec3): number {
  const scale = 22 * depth;
  return noise2(seed + 11, (x + 0.3 * y) / scale, (z - 0.3 * y) / scale);
}

function bareShare(quarry: Quarry, cover: RockCover, site: Site, lift: number): number {
  const sideways = cross(quarry.geology.frame[1], site.outward);
  const level = unit(
    along(
      sideways,
      site.normal,
      -(sideways[0] * site.normal[0] + sideways[1] * site.normal[1] + sideways[2] * site.normal[2]),
    ),
  );
  const point = along(site.point, site.normal, lift);
  return [-0.33, 0, 0.33].filter((x) => !cover.covers(along(point, level, x * site.width))).length / 3;
}

function strengthOf(quarry: Quarry, site: Site): number {
  const lined = mix(hashUnit(site.bed.id, 5), hashUnit(site.column, 5), quarry.style.ribs);
  return 0.8 * lined + 0.2 * hashUnit(site.id, -5) + 0.3 * cragginess(quarry, site.point);
}

function buttressAt(quarry: Quarry, site: Site): Slot | undefined {
  const { style, depth } = quarry;
  const excess = strengthOf(quarry, site) - mix(0.9, 0.1, style.buttresses * (quarry.overMesh ? 0.6 : 1));
  if (excess < 0) return undefined;
  return { site, role: 'buttress', standOut: depth * (1.6 + 2.5 * excess) };
}

function blockAt(quarry: Quarry, site: Site, cover: RockCover): Slot | undefined {
  const { depth } = quarry;
  const strength = strengthOf(quarry, site);
  if (quarry.overMesh && strength < 0.68) return undefined;
  const standOut = depth * Math.max(0.4, 0.2 + 1.4 * strength);
  return bareShare(quarry, cover, site, 0.2 * standOut) > 0.5 ? { site, role: 'block', standOut } : undefined;
}

function fillerAt(quarry: Quarry, site: Site, cover: RockCover): Slot | undefined {
  const standOut = quarry.depth * mix(0.35, 0.8, hashUnit(site.id, -5));
  return bareShare(quarry, cover, site, 0.1 * quarry.depth) > 0.5 ? { site, role: 'filler', standOut } : undefined;
}

const TIERS = [
  { spacing: 1.6, slotAt: buttressAt },
  { spacing: 1, slotAt: blockAt },
  { spacing: 0.5, slotAt: fillerAt },
];

export function faceRocks(quarry: Quarry, region: Region): { rocks: Rock[]; cover: RockCover } {
  const { surface, geology, style, depth } = quarry;
  const cover = new RockCover(4 * depth);
  const rocks: Rock[] = [];
  for (const [rank, tier] of TIERS.entries()) {
    if (quarry.overMesh && rank === 2) break;
    const jointing = { rank, seed: hash(quarry.seed, rank, 1), spacing: tier.spacing * style.jointSpacing * depth };
    const placed = findSites(surface, grown(region, 10 * depth), geology, jointing).flatMap((site) => {
      if (!(surface.cliffAt(site.point) >= FACE_EDGE)) return [];
      const slot = tier.slotAt(quarry, site, cover);
      return (slot && fitRock(quarry, slot)) ?? [];
    });
    for (const rock of placed) {
      cover.add(rock);
      rocks.push(rock);
    }
  }
  void pointOf;
  return { rocks, cover };
}
