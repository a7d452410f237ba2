import { hash, hashUnit, seededRandom } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { Quarry } from './quarry.js';
import { isSeated, type Rock, type RockCover } from './rock.js';
import { eachSpot, type Spot } from './sites.js';
import { FACE_EDGE, holds } from './surface.js';
import { areaNormal } from './triangles.js';
import { across, along, bearing, between, frameOf, length, scaled, UP, unit } from './vector.js';

// Lengths are multiples of the depth.
/** How far below a face its scree can lie. */
export const RUNOUT = 18;
const CLIMB_STEPS = 8;
const FAN_SPACING = 14;
const SPOT_SPACING = 1.1;
const SMALLEST = 0.45;
export const LARGEST_SCREE = 3.2;
/** The sine of the gentlest slope that rocks roll down. */
const LEAST_SLOPE = 0.06;

interface Source {
  readonly point: Vec3;
  /** How far the scree has come, as a share of the runout. */
  readonly travel: number;
}

/** Climbs the fall line to the face that would shed rock onto a point. */
function sourceAbove({ surface, depth }: Quarry, start: Vec3, normal: Vec3): Source | undefined {
  const fallLine = across(UP, normal);
  if (normal[1] <= 0 || length(fallLine) < LEAST_SLOPE) return undefined;
  const uphill = unit(fallLine);
  const stride = (RUNOUT * depth) / CLIMB_STEPS;
  let point = start;
  for (let step = 0; step < CLIMB_STEPS; step++) {
    const ahead = along(point, uphill, stride);
    const rise = surface.burial(ahead, normal, 2 * stride);
    if (!Number.isFinite(rise)) return rise > 0 ? { point, travel: step / CLIMB_STEPS } : undefined;
    const next = along(ahead, normal, rise);
    if (next[1] < point[1]) return undefined;
    if (surface.cliffAt(next) >= FACE_EDGE) return { point: next, travel: step / CLIMB_STEPS };
    point = next;
  }
  return undefined;
}

/** Some stretches of a face shed more. Their scree runs farther, and thins toward its sides: a fan. */
function densityBelow({ seed, depth, style }: Quarry, { point, travel }: Source): number {
  const shedding = smoothstep(
    -0.3,
    0.4,
    noise2(seed + 23, point[0] / (FAN_SPACING * depth), point[2] / (FAN_SPACING * depth)),
  );
  const left = Math.max(0, 1 - travel / mix(0.25, 1, shedding));
  return style.scree * mix(0.4, 1, shedding) * left * left;
}

function fallenRock(quarry: Quarry, { id, point, normal }: Spot, { travel }: Source): Rock {
  const { forms, depth } = quarry;
  const random = seededRandom(id);
  const isRubble = forms.rubble.length > 0 && random() < mix(0.85, 0.3, travel);
  const choices = isRubble ? forms.rubble : forms.boulder;
  const form = choices[Math.floor(random() * choices.length)];
  // Few boulders are large, and those roll farthest.
  const luck = random() * mix(0.96, 1, travel);
  const longest = isRubble
    ? mix(1.1, 2.2, random())
    : SMALLEST / Math.sqrt(1 - luck * (1 - (SMALLEST / LARGEST_SCREE) ** 2));
  const size = scaled(form.size, (depth * longest) / Math.max(...form.size));
  const tumble: Vec3 = [random() - 0.5, 0.5, random() - 0.5];
  const frame = frameOf(between(normal, tumble, isRubble ? 0 : 0.5), bearing(360 * random()));
  const tint = scaled(quarry.geology.tintOf({ id, formation: id }), mix(0.92, 1.1, random()));
  return { form, frame, size, tint, centre: along(point, normal, 0.15 * size[1]) };
}

/** Loose rock on the ground below the faces. */
export function screeRocks(quarry: Quarry, region: Region, cover: RockCover): Rock[] {
  const { surface, depth } = quarry;
  const scatter = { seed: hash(quarry.seed, 0, 2), spacing: SPOT_SPACING * depth };
  const rocks: Rock[] = [];
  surface.eachTriangle(region, (triangle) => {
    const centre = between(triangle[0], between(triangle[1], triangle[2], 0.5), 2 / 3);
    const cliff = surface.cliffAt(centre);
    if (!(cliff >= 0 && cliff < FACE_EDGE)) return;
    const source = sourceAbove(quarry, centre, unit(areaNormal(triangle)));
    if (!source) return;
    const density = densityBelow(quarry, source);
    eachSpot(triangle, scatter, (spot) => {
      if (hashUnit(spot.id, -3) >= density || !holds(region, spot.point) || surface.cliffAt(spot.point) < 0) return;
      const rock = fallenRock(quarry, spot, source);
      if (!cover.covers(along(spot.point, spot.normal, rock.size[1] / 2)) && isSeated(rock, surface, spot.normal))
        rocks.push(rock);
    });
  });
  return rocks;
}
