import { seededRandom } from '../../../engine/math/hash.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import { sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { RockForm, Role } from './form.js';
import type { Quarry } from './quarry.js';
import { isSeated, pointOf, type Rock } from './rock.js';
import type { Site } from './sites.js';
import type { StackSurface } from './surface.js';
import { across, along, between, dot, type Frame, frameOf, fromFrame, length, scaled, unit } from './vector.js';

export interface Slot {
  readonly site: Site;
  readonly role: Role;
  /** How far the rock's brow should stand out of the ground, along the ground's normal. */
  readonly standOut: number;
}

const FORMS_TRIED = 4;

/** The ground's normal over a rock's whole footprint, rather than at one triangle. */
function broadNormal(surface: StackSurface, { point, normal }: Site, radius: number): Vec3 {
  const [x, , z] = frameOf(normal, Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]);
  const rise = (axis: Vec3, side: number) =>
    clamp(surface.burial(along(point, axis, side * radius), normal, radius), -radius, radius) || 0;
  const slope = (axis: Vec3) => (rise(axis, 1) - rise(axis, -1)) / (2 * radius);
  return unit(along(along(normal, x, -slope(x)), z, -slope(z)));
}

/** Square to the beds and joints, then turned part of the way toward the ground, and shaken a little. */
function slotFrame(quarry: Quarry, site: Site, normal: Vec3, random: () => number): Frame {
  const { geology, style } = quarry;
  const bedNormal = geology.frame[1];
  const level = across(normal, bedNormal);
  const facing = length(level) > 0.05 ? unit(level) : site.outward;
  const shake = (amount: number): Vec3 =>
    scaled([random() - 0.5, random() - 0.5, random() - 0.5], amount * style.disorder);
  const front = along(unit(between(facing, site.outward, style.squareness)), shake(0.7), 1);
  const slant = clamp(0.85 * dot(normal, bedNormal), 0, sinDegrees(quarry.lean));
  const up = along(scaled(bedNormal, Math.sqrt(1 - slant * slant)), unit(front), -slant);
  return frameOf(along(up, shake(0.3), 1), front);
}

const mismatch = (ratio: number): number => Math.max(ratio, 1 / ratio) - 1;

/** Sets a rock into its slot, or gives up where the ground would not hold one of that size. */
export function fitRock(quarry: Quarry, { site, role, standOut: wanted }: Slot): Rock | undefined {
  const { surface, style, depth } = quarry;
  const bedNormal = quarry.geology.frame[1];
  const random = seededRandom(site.id);
  const thickness = site.bed.high - site.bed.low;
  const normal = broadNormal(surface, site, 0.4 * Math.max(site.width, thickness));
  const frame = slotFrame(quarry, site, normal, random);
  const [sideways, up, front] = frame;
  const width =
    (1.2 * site.width) / Math.max(0.7, Math.abs(dot(front, site.outward)) / length(across(front, bedNormal)));
  const half = thickness / 2 / Math.max(0.6, dot(up, bedNormal));
  const steepness = Math.max(0.45, dot(normal, front));
  const slant = clamp(dot(normal, up) / steepness, -0.3, 1.4);
  const reach = half * (0.6 + 1.5 * Math.abs(slant)) + 0.3 * width;
  const groundAt = (x: number, y: number) => surface.burial(along(along(site.point, sideways, x), up, y), front, reach);
  const isFace = (x: number, y: number, z: number) =>
    Number.isFinite(z) && surface.cliffAt(along(site.point, fromFrame(frame, [x, y, z]), 1)) >= 0.25;

  // A rock at a crest ends there.
  let topY = half * (1.02 + 1.2 * style.disorder * random());
  let top = groundAt(0, topY);
  for (let trim = 0; trim < 4 && !(top > -Infinity); trim++) {
    topY -= half / 4;
    top = groundAt(0, topY);
  }
  const bottomY = -half * (1.1 + 2 * style.disorder * random());
  const bottom = groundAt(0, bottomY);
  const left = groundAt(-0.4 * width, 0);
  const right = groundAt(0.4 * width, 0);
  const height = topY - bottomY;
  if (role !== 'filler') {
    const onFace =
      Number(isFace(0, topY, top)) +
      Number(isFace(0, bottomY, bottom)) +
      Number(isFace(-0.4 * width, 0, left)) +
      Number(isFace(0.4 * width, 0, right));
    if (onFace < (role === 'buttress' ? 3 : 2) || !(left > -Infinity && right > -Infinity)) return undefined;
  }
  const groundTop = Number.isFinite(top) ? top : -slant * topY;
  const groundBottom = Number.isFinite(bottom) ? bottom : -slant * bottomY;
  const run = groundBottom - groundTop;
  const standOut = clamp(0.55 * run * steepness, wanted, 1.7 * wanted);
  const brow = Math.max(groundTop + standOut / steepness, 0.4 * wanted - (slant * height) / 4);
  const flank = Math.max(-reach / 2, Math.min(left || 0, right || 0));
  const back = Math.min(groundTop + Math.min(0, flank), groundBottom) - 0.12 * Math.min(width, height) - 0.3 * standOut;

  const choices = quarry.forms[role];
  let best: { form: RockForm; cost: number; deep: number } | undefined;
  for (let trial = 0; trial < FORMS_TRIED; trial++) {
    const form = choices[Math.floor(random() * choices.length)];
    const deep = (brow - back) / Math.max(0.35, form.brow + 0.5);
    const foot = back + deep * (form.foot + 0.5);
    const cost =
      mismatch((width / height) * (form.size[1] / form.size[0])) +
      0.3 * mismatch((width / deep) * (form.size[2] / form.size[0])) +
      (2 * Math.abs(foot - groundBottom - 0.4 * standOut)) / height;
    if (!best || cost < best.cost) best = { form, cost, deep };
  }
  if (!best) return undefined;
  const { form, deep } = best;
  // On a slope, a rock goes on down until the ground takes its foot, so that it does not perch.
  const overhang = back + deep * (form.foot + 0.5) - groundBottom;
  const drop = run > 0.25 * height ? clamp((overhang * height) / run, 0, 0.5 * height) : 0;
  const swell = 1 / Math.max(0.6, form.fill);
  const light = 1 + 0.08 * (random() - 0.5);
  const rock: Rock = {
    form,
    frame,
    centre: along(site.point, fromFrame(frame, [0, (topY + bottomY - drop) / 2, back + deep / 2]), 1),
    size: [width * mix(1, swell, 0.8), (height + drop) * mix(1, swell, 0.3), deep],
    tint: scaled(quarry.geology.tintOf(site.bed), light),
  };
  const clearance = 1.5 * standOut + 0.8 * depth;
  for (const x of [-0.4, 0.4]) {
    if (surface.burial(pointOf(rock, [x, 0.4, form.brow]), normal, clearance) === -Infinity && role !== 'filler')
      return undefined;
  }
  return isSeated(rock, surface, normal) ? rock : undefined;
}
