import { clamp } from '../../../engine/math/scalar.js';
import { sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { CLIFF_EDGE } from '../patches/pick.js';
import type { StackContext } from './context.js';
import type { Plot } from './plot.js';
import type { Site } from './sites.js';
import { across, along, between, dot, type Frame, frameOf, fromFrame, length, scaled, unit } from './vector.js';

/** The room for one rock, in a frame at its site: x along the face, y up it and z out of it. */
export interface Slot {
  readonly frame: Frame;
  /** The ground's normal over the whole slot. */
  readonly normal: Vec3;
  /** How far the ground's normal moves a point for each metre along z. */
  readonly steepness: number;
  readonly width: number;
  readonly top: number;
  readonly bottom: number;
  /** The z of the ground at the top, at the bottom, and at whichever side falls away more. */
  readonly groundAtTop: number;
  readonly groundAtBottom: number;
  readonly groundAtFlank: number;
  /** How many of the four sides lie on a face. None, if the ground falls away from a flank. */
  readonly sidesOnFace: number;
}

/** Neighbours overlap, so that they read as one mass with joints in it and not as separate stones. */
const SIDE_OVERLAP = 1.2;
const CREST_TRIMS = 4;
/** At full disorder, how far a rock's front and its top can tip, as tangents. */
const FRONT_SHAKE = 0.35;
const TOP_SHAKE = 0.15;
/** A rock leans back by at most this share of what would lay it on the slope. */
const LEAN_OF_SLOPE = 0.85;
const OVERHANG_SINE = -0.1;

/** Square to the beds and joints, then turned part of the way toward the ground, and shaken a little. */
function slotFrame({ geology, style, lean }: StackContext, site: Site, normal: Vec3, random: () => number): Frame {
  // Under an overhang rocks hang upside down, and step in as they go down.
  const hangs = Math.max(normal[1], dot(normal, geology.frame[1])) < OVERHANG_SINE;
  const bedNormal = scaled(geology.frame[1], hangs ? -1 : 1);
  const level = across(normal, bedNormal);
  const facing = dot(level, site.outward) > 0.05 ? unit(level) : site.outward;
  const shaken = (direction: Vec3, amount: number) =>
    along(direction, [random() - 0.5, random() - 0.5, random() - 0.5], 2 * amount * style.disorder);
  const front = unit(shaken(unit(between(facing, site.outward, style.squareness)), FRONT_SHAKE));
  const slant = clamp(LEAN_OF_SLOPE * dot(normal, bedNormal), 0, sinDegrees(lean));
  const up = along(scaled(bedNormal, Math.sqrt(1 - slant * slant)), front, -slant);
  return frameOf(shaken(up, TOP_SHAKE), front);
}

/** Feels the ground round a site. The limits on slants keep a slot finite where ground and beds are nearly parallel. */
export function surveySlot(context: StackContext, ground: Plot, site: Site, random: () => number): Slot {
  const { disorder, ribs } = context.style;
  const bedNormal = context.geology.frame[1];
  const thickness = site.layer.high - site.layer.low;
  const normal = ground.broadNormal(site.point, site.normal, 0.4 * Math.max(site.width, thickness));
  const frame = slotFrame(context, site, normal, random);
  const [, up, front] = frame;
  const squareness = dot(front, site.outward) / length(across(front, bedNormal));
  const width = (SIDE_OVERLAP * site.width) / Math.max(0.7, squareness);
  const halfHeight = thickness / 2 / Math.max(0.6, Math.abs(dot(up, bedNormal)));
  const steepness = Math.max(0.45, dot(normal, front));
  const slant = clamp(dot(normal, up) / steepness, -0.3, 1.4);
  const reach = halfHeight * (0.6 + 1.5 * Math.abs(slant)) + 0.3 * width;

  const feel = (x: number, y: number) => {
    const from = along(site.point, fromFrame(frame, [x, y, 0]), 1);
    const z = ground.burial(from, front, reach);
    const isFound = Number.isFinite(z);
    return {
      y,
      z: isFound ? z : -slant * y,
      isAir: !(z > -Infinity),
      isFace: isFound && ground.cliffAt(along(from, front, z)) >= CLIFF_EDGE / 2,
    };
  };
  let top = feel(0, halfHeight * (1.02 + 1.2 * disorder * random()));
  // A rock at a crest ends there, rather than standing up above it.
  for (let trim = 0; trim < CREST_TRIMS && top.isAir; trim++) top = feel(0, top.y - halfHeight / CREST_TRIMS);
  const bottom = feel(0, -halfHeight * (1.1 + (disorder + ribs) * (0.3 + random())));
  const left = feel(-0.4 * width, 0);
  const right = feel(0.4 * width, 0);
  return {
    frame,
    normal,
    steepness,
    width,
    top: top.y,
    bottom: bottom.y,
    groundAtTop: top.z,
    groundAtBottom: bottom.z,
    groundAtFlank: clamp(Math.min(left.z, right.z), -reach / 2, 0),
    sidesOnFace: left.isAir || right.isAir ? 0 : [top, bottom, left, right].filter(({ isFace }) => isFace).length,
  };
}
