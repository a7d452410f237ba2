import { seededRandom } from '../../../engine/math/hash.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import type { Vec2, Vec3 } from '../../../engine/math/types.js';
import type { StackContext } from './context.js';
import type { RockForm, Role } from './form.js';
import type { Plot } from './plot.js';
import { isSeated, pointOf, type Rock } from './rock.js';
import type { Site } from './sites.js';
import { type Slot, surveySlot } from './slot.js';
import { along, fromFrame, scaled } from './vector.js';

export interface Order {
  readonly role: Role;
  /** How far the rock's brow should stand out of the ground, in metres along the ground's normal. */
  readonly standOut: number;
  /** How many of its four sides must lie on a face. */
  readonly sidesOnFace: number;
}

const FORMS_TRIED = 5;
/** On a slope a rock stands out farther than ordered, up to this factor, to show more of an upright front. */
const SLOPE_STAND_OUT = 1.7;
/** How much lighter or darker a rock is than its layer. More makes a wall of separate stones. */
const LIGHT_STRAY = 0.04;
/** A round rock that is lower than this share of its width ends in spikes. */
const ROUND_ROCK_SLIMMEST = 0.27;
/** Columns that are drawn out farther than this into the slope look like planks, so smaller rocks take their place. */
const MOST_GRAIN_LENGTHENING = 3.2;

/** The z of a rock's brow and back, in its slot. */
interface Span {
  readonly brow: number;
  readonly back: number;
  readonly standOut: number;
}

function spanOf({ roundness }: StackContext, slot: Slot, order: Order): Span {
  const { groundAtTop, groundAtBottom, groundAtFlank, steepness } = slot;
  const run = groundAtBottom - groundAtTop;
  const wanted = order.standOut * mix(1, 0.7, roundness);
  const standOut = clamp(0.55 * run * steepness, wanted, SLOPE_STAND_OUT * wanted);
  const root = 0.12 * Math.min(slot.width, slot.top - slot.bottom) + mix(0.3, 1.5, roundness) * standOut;
  return {
    standOut,
    // The second term keeps a rock in sight where the ground bulges between its top and its bottom.
    brow: Math.max(groundAtTop + standOut / steepness, 0.4 * order.standOut - Math.max(0, run) / 4),
    back: Math.min(groundAtTop + groundAtFlank, groundAtBottom) - root,
  };
}

const lengthOf = (form: RockForm, { brow, back }: Span): number => (brow - back) / Math.max(0.35, form.brow + 0.5);
const footOf = (form: RockForm, span: Span): number => span.back + lengthOf(form, span) * (form.foot + 0.5);
const mismatch = (ratio: number): number => Math.max(ratio, 1 / ratio) - 1;

/** How badly a form suits a slot: how far it must be stretched, and how far its foot lands from the ground. */
function misfit({ grain }: StackContext, form: RockForm, slot: Slot, span: Span): number {
  const height = slot.top - slot.bottom;
  const scale = slot.width / form.size[0];
  const stretch = mismatch(scale / (grain ?? height / form.size[1]));
  const squash = mismatch((scale * form.size[2]) / lengthOf(form, span));
  const footGap = Math.abs(footOf(form, span) - slot.groundAtBottom - 0.4 * span.standOut);
  return stretch + 0.3 * squash + (2 * footGap) / height;
}

/**
 * How much wider and higher than its slot a rock is. Cut corners need a little. Round rocks side by side are cobbles,
 * so they are drawn out along the beds or the joints until they sink into one another and only their fronts show.
 */
function swellOf({ roundness, style }: StackContext, { fill }: RockForm): Vec2 {
  const corners = 1 / Math.max(0.6, fill);
  return [
    mix(1, corners, 0.8) * (1 + roundness * mix(0.7, 0.25, style.ribs)),
    mix(1, corners, 0.3) * (1 + roundness * mix(0.15, 0.8, style.ribs)),
  ];
}

/** Whether the ground falls away under a front corner, which would leave the rock jutting like a plank. */
function juts(rock: Rock, ground: Plot, slot: Slot, clearance: number): boolean {
  const { brow, foot } = rock.form;
  const corners: Vec3[] = [
    [-0.45, 0.4, brow],
    [0.45, 0.4, brow],
    [-0.4, -0.45, foot],
    [0.4, -0.45, foot],
  ];
  return corners.some((corner) => ground.burial(pointOf(rock, corner), slot.normal, clearance) === -Infinity);
}

/** Sets a rock into the ground at a site, or gives up where the ground would not hold one of that size. */
export function fitRock(context: StackContext, ground: Plot, site: Site, order: Order): Rock | undefined {
  const random = seededRandom(site.id);
  const slot = surveySlot(context, ground, site, random);
  if (slot.sidesOnFace < order.sidesOnFace) return undefined;
  const span = spanOf(context, slot, order);
  const choices = context.forms[order.role];
  const { form } = Array.from({ length: FORMS_TRIED }, () => choices[Math.floor(random() * choices.length)])
    .map((form) => ({ form, cost: misfit(context, form, slot, span) }))
    .reduce((best, trial) => (trial.cost < best.cost ? trial : best));

  // On a slope, a rock goes on down until the ground takes its foot, so that it does not perch.
  const height = slot.top - slot.bottom;
  const run = slot.groundAtBottom - slot.groundAtTop;
  const overhang = footOf(form, span) - slot.groundAtBottom;
  const drop = run > 0.25 * height ? height * clamp(overhang / run, 0, 0.5) : 0;
  const [widening, heightening] = swellOf(context, form);
  const width = slot.width * widening;
  const length = lengthOf(form, span);
  const longest = MOST_GRAIN_LENGTHENING * (context.grain ?? Infinity) * form.size[2];
  if (length > longest && order.role !== 'filler') return undefined;
  const rock: Rock = {
    form,
    frame: slot.frame,
    centre: along(
      site.point,
      fromFrame(slot.frame, [0, (slot.top + slot.bottom - drop) / 2, span.back + length / 2]),
      1,
    ),
    size: [width, Math.max((height + drop) * heightening, ROUND_ROCK_SLIMMEST * context.roundness * width), length],
    tint: scaled(context.geology.tintOf(site.layer), 1 + LIGHT_STRAY * (2 * random() - 1)),
  };
  if (juts(rock, ground, slot, 1.5 * span.standOut + context.depth)) return undefined;
  return isSeated(rock, ground, slot.normal) ? rock : undefined;
}
