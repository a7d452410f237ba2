import { clamp } from '../../../engine/math/scalar.js';
import type { Trip } from '../planning/trip.js';
import { BODY } from './bodies.js';
import { FULL_IMPATIENCE_SECONDS, MOST_IMPATIENCE_SECONDS } from './right-of-way.js';

/** Getting this share of its radius nearer to the goal counts as progress. */
const PROGRESS_RADII = 0.3;
const STALL_SECONDS = 0.4;
/** Only an agent that has stalled for this long grows more than fully impatient. */
const STUCK_SECONDS = 15;
const CALMING_RATE = 0.5;

/** Keeps count of how long an agent has been held up. */
export function watchProgress(trip: Trip, bodies: Float64Array, at: number): void {
  const seconds = bodies[at + BODY.seconds];
  trip.stalledSeconds += seconds;
  if (bodies[at + BODY.toGo] < trip.leastToGo - PROGRESS_RADII * bodies[at + BODY.radius]) {
    // A new route is not itself progress.
    if (trip.leastToGo < Infinity) trip.stalledSeconds = 0;
    trip.leastToGo = bodies[at + BODY.toGo];
  }
  const { impatience, stalledSeconds } = trip;
  if (impatience === 0 && stalledSeconds <= STALL_SECONDS) return;
  // Calming down in mid-squeeze would jam a corridor all over again.
  const calming = trip.squeezing ? 0 : CALMING_RATE * seconds;
  const change = stalledSeconds > STALL_SECONDS ? seconds : -calming;
  const isStuck = stalledSeconds > STUCK_SECONDS;
  const most = isStuck
    ? MOST_IMPATIENCE_SECONDS
    : Math.max(FULL_IMPATIENCE_SECONDS, trip.girth < 1 ? impatience - seconds : 0);
  // Those before a blocked way queue.
  trip.impatience = trip.blocked ? 0 : clamp(impatience + change, 0, most);
}
