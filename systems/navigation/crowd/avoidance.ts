// Agents step aside from a collision that they see coming, never close a gap faster than it allows, and are pushed
// apart where they overlap all the same. One that stays held up first leans on whoever should give way, and at last
// turns sideways to squeeze past those who stand or come the other way, so no gap can deadlock.
import { hashUnit } from '../../../engine/math/hash.js';
import { BODY, CONTACT } from './bodies.js';
import { MOST_NEIGHBOURS, type Neighbours } from './neighbours.js';
import { firmness, precedenceOf, SQUEEZE_FROM_SECONDS, stands } from './right-of-way.js';

const HORIZON_SECONDS = 1.5;
const QUICKEST_SIDESTEP_SECONDS = 0.2;
/** Agents aim to pass at this many times the distance at which they would touch. */
const PASSING_ROOM = 1.15;
/** Two that would miss by less than this keep to the same hand. Left to rounding, they could mirror each other. */
const HEAD_ON_RADII = 0.02;
/** The least time in which an agent closes the gap to another. */
const HEADWAY_SECONDS = 0.25;
/** Each of two takes its whole stride to close its half of a gap. */
const HEADWAY_STRIDES = 2;
/** The share of its pace at which an impatient agent leans on one that should give way, and on any other. */
const LEAN_SHARE = 0.5;
const NUDGE_SHARE = 0.03;
/** With this much impatience, one that walks leans in full, and one that has arrived makes room. */
export const FULL_LEAN_SECONDS = 1;
/** The share of a mate's speed at which one that has arrived makes room. Below 1, so that the move dies out. */
const MAKING_ROOM_SHARE = 0.98;
const SLOWEST_MAKING_ROOM_METRES_A_SECOND = 0.01;
const LOOSENING_SECONDS = 0.5;
/** The share of its pace at which one that squeezes past makes for its own side. */
const SIDLING_SHARE = 0.5;
/** The share of their distance that two agents keep whatever presses on them, and the share of that of a squeeze. */
const CORE_SHARE = 0.8;
const SQUEEZED_CORE_SHARE = 0.9;
/** A stride this long can end deep in another agent, though it began clear of all. */
const LONG_STRIDE_SECONDS = 0.1;
const TRUSTED_SECONDS = 0.5;
/** The share of its pace at which an agent backs away from an impatient one that has the right of way. */
const BACKING_SHARE = 0.3;
/** The share of an overlap that one tick undoes, and how it is split with one who has the right of way. */
const STIFFNESS = 0.6;
const YIELDING_SHARE = 0.8;

/** Fills in the wishes and pushes of the first bodies. It reads only what they began with, so the order does not matter. */
export function avoid(bodies: Float64Array, count: number, steered: number, neighbours: Neighbours): void {
  const { sorted, counts, lists } = neighbours;
  for (let slot = 0; slot < count; slot++) {
    if (sorted[slot] >= steered) continue;
    const at = sorted[slot] * BODY.size;
    const first = MOST_NEIGHBOURS * slot;
    const end = first + counts[slot];
    bodies[at + BODY.wishX] = bodies[at + BODY.wayX] * bodies[at + BODY.pace];
    bodies[at + BODY.wishZ] = bodies[at + BODY.wayZ] * bodies[at + BODY.pace];
    bodies[at + BODY.pushX] = 0;
    bodies[at + BODY.pushZ] = 0;
    bodies[at + BODY.girth] = 1;
    bodies[at + BODY.contacts] = 0;
    // Stepping aside for ever, as into a wall, would be a deadlock of its own.
    if (end > first && bodies[at + BODY.pace] > 0 && bodies[at + BODY.impatience] < SQUEEZE_FROM_SECONDS) {
      let stepped = false;
      for (let i = first; i < end; i++) stepped = stepAside(bodies, at, lists[i] * BODY.size) || stepped;
      if (stepped) keepToPace(bodies, at);
    }
    // The nearest goes last, so that it has the last word.
    for (let i = end - 1; i >= first; i--) keepApart(bodies, at, lists[i] * BODY.size);
    const isPressed = bodies[at + BODY.pushX] !== 0 || bodies[at + BODY.pushZ] !== 0;
    if (!isPressed && bodies[at + BODY.seconds] < LONG_STRIDE_SECONDS) continue;
    // In a press, giving way to one leads into the next, and those behind add up their weight.
    for (let i = (isPressed ? 2 : 1) * (end - first) - 1; i >= 0; i--)
      keepCoresApart(bodies, at, lists[first + (i % (end - first))] * BODY.size);
  }
}

/** Returns whether it did. */
function stepAside(bodies: Float64Array, at: number, other: number): boolean {
  const runX = bodies[other + BODY.x] - bodies[at + BODY.x];
  const runZ = bodies[other + BODY.z] - bodies[at + BODY.z];
  const wayX = bodies[at + BODY.wayX];
  const wayZ = bodies[at + BODY.wayZ];
  const ahead = runX * wayX + runZ * wayZ;
  const closingX = wayX * bodies[at + BODY.pace] - bodies[other + BODY.velocityX];
  const closingZ = wayZ * bodies[at + BODY.pace] - bodies[other + BODY.velocityZ];
  const squaredClosing = closingX * closingX + closingZ * closingZ;
  const seconds = (runX * closingX + runZ * closingZ) / squaredClosing;
  const perClosing = 1 / Math.sqrt(squaredClosing);
  // How far to one side the other will pass. Both agents get the same figure, so they choose opposite sides.
  const miss = (runZ * closingX - runX * closingZ) * perClosing;
  const lacking = PASSING_ROOM * (bodies[at + BODY.radius] + bodies[other + BODY.radius]) - Math.abs(miss);
  // One test that mostly fails, in place of several that the processor cannot predict in a large crowd.
  const inTheWay = +(ahead > 0) & +(ahead <= bodies[at + BODY.toGo]) & +(lacking > 0);
  if ((inTheWay & +(seconds > 0) & +(seconds < HORIZON_SECONDS)) === 0) return false;
  const side = miss < -HEAD_ON_RADII * bodies[at + BODY.radius] ? -1 : 1;
  const sidestep = ((side * lacking) / Math.max(seconds, QUICKEST_SIDESTEP_SECONDS)) * perClosing;
  bodies[at + BODY.wishX] += closingZ * sidestep;
  bodies[at + BODY.wishZ] -= closingX * sidestep;
  return true;
}

function keepToPace(bodies: Float64Array, at: number): void {
  const wishX = bodies[at + BODY.wishX];
  const wishZ = bodies[at + BODY.wishZ];
  const scale = Math.min(1, bodies[at + BODY.pace] / Math.sqrt(wishX * wishX + wishZ * wishZ));
  bodies[at + BODY.wishX] = wishX * scale;
  bodies[at + BODY.wishZ] = wishZ * scale;
}

function keepApart(bodies: Float64Array, at: number, other: number): void {
  const runX = bodies[other + BODY.x] - bodies[at + BODY.x];
  const runZ = bodies[other + BODY.z] - bodies[at + BODY.z];
  if (runX === 0 && runZ === 0) {
    breakTie(bodies, at, other);
    return;
  }
  const distance = Math.sqrt(runX * runX + runZ * runZ);
  const towardX = runX / distance;
  const towardZ = runZ / distance;
  const touching = bodies[at + BODY.radius] + bodies[other + BODY.radius];
  const mates = bodies[at + BODY.goalKey] === bodies[other + BODY.goalKey];
  const firm = firmness(bodies, at, other);
  const gap = distance - touching * firm;
  if (distance < PASSING_ROOM * touching) {
    if (stands(bodies, other)) bodies[at + BODY.contacts] |= mates ? CONTACT.mate : 0;
    else if (firm < 1) bodies[at + BODY.contacts] |= CONTACT.oncoming;
    if (firm < 1) sidle(bodies, at, other, firm);
    if (mates && stands(bodies, at)) makeRoom(bodies, at, other);
  }
  const closing = bodies[at + BODY.wishX] * towardX + bodies[at + BODY.wishZ] * towardZ;
  const headway = Math.max(HEADWAY_SECONDS, HEADWAY_STRIDES * bodies[at + BODY.seconds]);
  if (gap >= 0 && closing * headway <= gap) return;

  const precedence = precedenceOf(bodies, at, other);
  const leaving = bodies[other + BODY.velocityX] * towardX + bodies[other + BODY.velocityZ] * towardZ;
  const lean =
    Math.min(1, bodies[at + BODY.impatience] / FULL_LEAN_SECONDS) * (precedence > 0 ? LEAN_SHARE : NUDGE_SHARE);
  const backs = precedence < 0 && gap < 0 && firm === 1 && bodies[other + BODY.impatience] > 0;
  const allowed = backs
    ? -BACKING_SHARE * bodies[at + BODY.pace]
    : Math.max(0, gap) / headway + Math.max(0, leaving) + lean * bodies[at + BODY.pace];
  // Of two that have arrived, the one ahead makes room in its turn.
  if (closing > allowed && !(mates && stands(bodies, at) && stands(bodies, other))) {
    bodies[at + BODY.wishX] -= (closing - allowed) * towardX;
    bodies[at + BODY.wishZ] -= (closing - allowed) * towardZ;
  }
  if (gap >= 0) return;
  const push = gap * STIFFNESS * (0.5 - precedence * (YIELDING_SHARE - 0.5));
  bodies[at + BODY.pushX] += push * towardX;
  bodies[at + BODY.pushZ] += push * towardZ;
}

/** However hard it is pressed, an agent neither walks nor is pushed into the core of another. */
function keepCoresApart(bodies: Float64Array, at: number, other: number): void {
  const runX = bodies[other + BODY.x] - bodies[at + BODY.x];
  const runZ = bodies[other + BODY.z] - bodies[at + BODY.z];
  const squared = runX * runX + runZ * runZ;
  const touching = bodies[at + BODY.radius] + bodies[other + BODY.radius];
  const seconds = bodies[at + BODY.seconds];
  // Both are times the distance, which most pairs then need no root for.
  const approach = bodies[at + BODY.wishX] * runX + bodies[at + BODY.wishZ] * runZ;
  const clear = squared - HEADWAY_STRIDES * seconds * Math.max(0, approach);
  if (squared === 0 || (clear > 0 && clear * clear > touching * touching * squared)) return;
  const distance = Math.sqrt(squared);
  const room = Math.max(
    0,
    distance - touching * Math.min(CORE_SHARE, SQUEEZED_CORE_SHARE * firmness(bodies, at, other)),
  );
  const towardX = runX / distance;
  const towardZ = runZ / distance;
  // The longer the stride, the less the other can be trusted to keep going.
  const trust = Math.max(0, 1 - seconds / TRUSTED_SECONDS);
  const leaving =
    trust * Math.max(0, bodies[other + BODY.velocityX] * towardX + bodies[other + BODY.velocityZ] * towardZ);
  const closing = bodies[at + BODY.wishX] * towardX + bodies[at + BODY.wishZ] * towardZ;
  const tooFast = Math.max(0, closing - leaving - room / Math.max(HEADWAY_SECONDS, HEADWAY_STRIDES * seconds));
  bodies[at + BODY.wishX] -= tooFast * towardX;
  bodies[at + BODY.wishZ] -= tooFast * towardZ;
  const present = bodies[at + BODY.velocityX] * towardX + bodies[at + BODY.velocityZ] * towardZ;
  const walked = Math.max(0, Math.max(present * trust, closing - tooFast) - leaving) * seconds;
  const tooFar = Math.max(0, bodies[at + BODY.pushX] * towardX + bodies[at + BODY.pushZ] * towardZ + walked - room / 2);
  bodies[at + BODY.pushX] -= tooFar * towardX;
  bodies[at + BODY.pushZ] -= tooFar * towardZ;
}

/** Of two that squeeze past each other, each makes for the side that it is on, or for its right hand if they are in line. */
function sidle(bodies: Float64Array, at: number, other: number, firm: number): void {
  bodies[at + BODY.girth] = Math.min(bodies[at + BODY.girth], firm);
  const runX = bodies[other + BODY.x] - bodies[at + BODY.x];
  const runZ = bodies[other + BODY.z] - bodies[at + BODY.z];
  const wayX = bodies[at + BODY.wayX];
  const wayZ = bodies[at + BODY.wayZ];
  if (runX * wayX + runZ * wayZ <= 0) return;
  const side = runX * wayZ - runZ * wayX < -HEAD_ON_RADII * bodies[at + BODY.radius] ? -1 : 1;
  const speed = side * SIDLING_SHARE * (1 - firm) * bodies[at + BODY.pace];
  bodies[at + BODY.wishX] -= wayZ * speed;
  bodies[at + BODY.wishZ] += wayX * speed;
}

/** One that has arrived steps away from a mate that leans on it or is making room itself, and so passes the move on. */
function makeRoom(bodies: Float64Array, at: number, other: number): void {
  if (Math.min(bodies[at + BODY.impatience], bodies[other + BODY.impatience]) < FULL_LEAN_SECONDS) return;
  const runX = bodies[at + BODY.x] - bodies[other + BODY.x];
  const runZ = bodies[at + BODY.z] - bodies[other + BODY.z];
  const distance = Math.sqrt(runX * runX + runZ * runZ);
  const perMetre = 1 / distance;
  const overlap = Math.max(0, bodies[at + BODY.radius] + bodies[other + BODY.radius] - distance);
  const approach = (bodies[other + BODY.velocityX] * runX + bodies[other + BODY.velocityZ] * runZ) * perMetre;
  // Pushes alone would take a minute to loosen a long, packed corridor.
  const coming = approach + (stands(bodies, other) ? overlap / LOOSENING_SECONDS : 0);
  const leaving = (bodies[at + BODY.wishX] * runX + bodies[at + BODY.wishZ] * runZ) * perMetre;
  const lacking = MAKING_ROOM_SHARE * coming - leaving;
  if (coming < SLOWEST_MAKING_ROOM_METRES_A_SECOND || lacking <= 0) return;
  bodies[at + BODY.wishX] += lacking * runX * perMetre;
  bodies[at + BODY.wishZ] += lacking * runZ * perMetre;
}

/** Two agents on the very same spot move off in opposite directions. */
function breakTie(bodies: Float64Array, at: number, other: number): void {
  const push = Math.sign(bodies[at + BODY.entity] - bodies[other + BODY.entity]) * bodies[at + BODY.radius];
  const pair = bodies[at + BODY.entity] + bodies[other + BODY.entity];
  bodies[at + BODY.pushX] += push * (hashUnit(pair, 0) - 0.5);
  bodies[at + BODY.pushZ] += push * (hashUnit(pair, 1) - 0.5);
}
