import { hash, hashUnit, seededRandom } from '../../../engine/math/hash.js';
import { noise2 } from '../../../engine/math/noise.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { grownBy } from '../../terrain/regions.js';
import { CLIFF_EDGE } from '../patches/pick.js';
import type { StackContext } from './context.js';
import type { RockCover } from './cover.js';
import { Plot } from './plot.js';
import { isSeated, type Rock } from './rock.js';
import { eachSpot, type Spot } from './spots.js';
import { across, along, bearing, between, cross, frameOf, length, scaled, UP, unit } from './vector.js';

// Lengths are multiples of the depth.
/** How far below a face its scree can lie. */
const RUNOUT = 20;
const FAN_SPACING = 14;
/** Scree is decided for patches this far apart, each of which holds several rocks. */
const PATCH_SPACING = 3;
/** Half of a patch's width, and half of its length down the slope. */
const PATCH_WIDTH = 1.7;
const PATCH_LENGTH = 2.6;
const SMALLEST_BOULDER = 0.45;
const LARGEST_SCREE = 3.2;
/** No rock lies farther from the middle of its patch. */
const PATCH_RADIUS = 7;
export const SCREE_REACH = PATCH_RADIUS + RUNOUT;

const ROCKS_PER_PATCH = 13;
const CLIMB_STEPS = 7;
/** The sine of the gentlest slope that rocks roll down. */
const LEAST_SLOPE = 0.05;
/** The rise, for each metre climbed, under which ground sheds nothing even if it is painted as a cliff. */
const LEAST_SHEDDING_SLOPE = 0.3;

interface Source {
  readonly point: Vec3;
  /** How far the scree has come, as a share of the runout. */
  readonly travel: number;
}

/** Climbs the fall line to the face that would shed rock onto a spot. */
function sourceAbove(ground: Plot, { point: start, normal }: Spot, stride: number): Source | undefined {
  const uphill = unit(across(UP, normal));
  let point = start;
  for (let step = 0; step < CLIMB_STEPS; step++) {
    const ahead = along(point, uphill, stride);
    const rise = ground.burial(ahead, normal, 2 * stride);
    if (!(rise > -Infinity)) return undefined;
    // A wall too high to see the top of is met head on.
    const next = rise < Infinity ? along(ahead, normal, rise) : ground.project(ahead, scaled(uphill, -1), stride);
    if (!next || next[1] < point[1]) return undefined;
    // So is one that is too thin in plan for a step to land on it.
    const wall = rise > stride / 2 && ground.project(along(ahead, normal, rise / 2), scaled(uphill, -1), stride);
    const sheds = next[1] - point[1] > LEAST_SHEDDING_SLOPE * stride;
    if (sheds && ground.cliffAt(wall || next) >= CLIFF_EDGE) return { point: next, travel: step / CLIMB_STEPS };
    point = next;
  }
  return undefined;
}

/** Some stretches of a face shed more. Their scree runs farther, and thins toward its sides: a fan. */
function densityBelow({ seed, depth, style }: StackContext, { point: [x, , z], travel }: Source): number {
  const shedding = smoothstep(-0.25, 0.35, noise2(seed + 1, x / (FAN_SPACING * depth), z / (FAN_SPACING * depth)));
  const left = Math.max(0, 1 - travel / mix(0.25, 1, shedding));
  return style.scree * mix(0.3, 1, shedding) * left * Math.sqrt(left);
}

/** A length from a power law, as measured on real talus: few boulders are large, and those roll farthest. */
function boulderLength(luck: number, travel: number): number {
  const ratio = SMALLEST_BOULDER / LARGEST_SCREE;
  return SMALLEST_BOULDER / Math.sqrt(1 - luck * mix(0.97, 1, Math.min(1, 3 * travel)) * (1 - ratio * ratio));
}

function fallenRock({ forms, depth, geology }: StackContext, { id, point, normal }: Spot, { travel }: Source): Rock {
  const random = seededRandom(id);
  const isRubble = forms.rubble.length > 0 && random() < mix(0.7, 0.2, travel);
  const choices = isRubble ? forms.rubble : forms.boulder;
  const form = choices[Math.floor(random() * choices.length)];
  const longest = isRubble ? mix(1.1, 2.4, random()) : boulderLength(random(), travel);
  const size = scaled(form.size, (depth * longest) / Math.max(...form.size));
  const tumble: Vec3 = [random() - 0.5, 0.5, random() - 0.5];
  return {
    form,
    size,
    frame: frameOf(between(normal, tumble, isRubble ? 0 : 0.5), bearing(360 * random())),
    centre: along(point, normal, 0.15 * size[1]),
    tint: scaled(geology.tintOf({ id, formation: id }), mix(0.8, 1.08, random())),
  };
}

function patchRocks(context: StackContext, patch: Spot): Rock[] {
  const { surface, depth } = context;
  const { point, normal } = patch;
  if (normal[1] <= 0 || length(across(UP, normal)) < LEAST_SLOPE || !(surface.cliffAt(point) < CLIFF_EDGE)) return [];
  const source = sourceAbove(new Plot(surface, point, RUNOUT * depth), patch, (RUNOUT * depth) / CLIMB_STEPS);
  if (!source) return [];
  const ground = new Plot(surface, point, PATCH_RADIUS * depth);
  const uphill = unit(across(UP, normal));
  const count = Math.floor(ROCKS_PER_PATCH * densityBelow(context, source) + hashUnit(patch.id, -3));
  const rocks: Rock[] = [];
  for (let index = 0; index < count; index++) {
    const id = hash(patch.id, index, 1);
    const offset = (key: number, most: number) => (2 * hashUnit(id, key) - 1) * most * depth;
    const above = along(along(point, uphill, offset(-1, PATCH_LENGTH)), cross(uphill, normal), offset(-2, PATCH_WIDTH));
    const landing = ground.project(above, normal, depth);
    if (!landing || !(ground.cliffAt(landing) >= 0)) continue;
    const spot = { id, point: landing, normal: ground.broadNormal(landing, normal, depth / 2) };
    const rock = fallenRock(context, spot, source);
    if (isSeated(rock, ground, spot.normal)) rocks.push(rock);
  }
  return rocks;
}

/** Loose rock on the ground below the faces, from every patch that can reach a region. */
export function screeRocks(context: StackContext, cover: RockCover, region: Region): Rock[] {
  const { surface, depth, seed } = context;
  const scatter = { seed: hash(seed, 0, 2), spacing: PATCH_SPACING * depth };
  const rocks: Rock[] = [];
  surface.eachTriangle(grownBy(region, PATCH_RADIUS * depth), (triangle) =>
    eachSpot(triangle, scatter, (patch) => rocks.push(...patchRocks(context, patch))),
  );
  return rocks.filter(({ centre }) => !cover.covers(centre));
}
